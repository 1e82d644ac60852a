"""Inspect's evaluation logs: `.eval`, which is a zip file with a member for each sample, and `.json`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.errors import VoirdireError, as_damage
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.archives import member_source, opened
from voirdire.core.formats.files.limits import require_at_most
from voirdire.core.formats.files.nested import cell_text
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.evaluation_logs import log_contents
from voirdire.core.formats.readers.logs import Log, Sample, Score, Total
from voirdire.core.formats.table import Table
from voirdire.core.judgments.failures import NOT_ASKED, SERVER
from voirdire.core.panels.questions import LETTERS

_NEWEST_VERSION = 2
# The second is all that a log has while its evaluation runs.
_HEADERS = ("header.json", "_journal/start.json")
_ATTACHED = "attachment://"
_MOST_RECITED = 20_000_000
_STATED_ANSWER = re.compile(r"(?is).*(?:answer(?: is)?\W+|\s\(?(?=(?-i:[A-Z])\W*$))((?:[a-z]\b[, ]*)+)")
# A sample with one of these fields has no score, whatever a scorer gave it.
_VOIDED_BY = {
    "error": Score(failure=SERVER, why="ended in an error"),
    "invalidation": Score(failure=NOT_ASKED, why="had been invalidated"),
}


def _is_log(source: Source) -> bool:
    if source.kind == "zip":
        return bool(set(_HEADERS) & set(opened(source).namelist()))
    document = source.json_values()[0] if source.mentions("eval", "task", "model") else None
    spec = document.get("eval") if isinstance(document, dict) else None
    return isinstance(spec, dict) and {"task", "model"} <= spec.keys()


def _parts(source: Source) -> tuple[dict[str, Any], Iterable[dict[str, Any]]]:
    """The header, and the samples one at a time, since their transcripts can be large."""
    if source.kind != "zip":
        return source.json_values()[0], source.json_values()[0].get("samples") or []
    archive = opened(source)
    names = dict.fromkeys(archive.namelist())
    header = member_source(source, archive, next(filter(names.__contains__, _HEADERS), _HEADERS[0])).json_values()[0]
    own = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
    return header, (member_source(source, archive, name).json_values()[0] for name in own)


@dataclass
class _Texts:
    """Reads a log's texts, and counts what citing an attachment again adds to them, before that takes any memory."""

    file: str
    recited: int = 0

    def of(self, record: Mapping[str, Any]) -> Callable[[Any], str]:
        """What gives the text of a message in the sample `record`, or of a list of messages or of their parts."""
        attachments, cited = record.get("attachments") or {}, set()

        def text(content: Any) -> str:
            if isinstance(content, list):
                return "\n\n".join(filter(None, map(text, content)))
            if isinstance(content, dict):
                return text(content.get("content") or content.get("text"))
            if not (content or "").startswith(_ATTACHED):
                return content or ""
            attached: str = attachments.get(content.removeprefix(_ATTACHED), content)
            self.recited += len(attached) * (content in cited)
            cited.add(content)
            require_at_most(self.file, self.recited, _MOST_RECITED, "characters of attachments that are cited again")
            return attached

        return text


def _graders(spec: Mapping[str, Any]) -> dict[str, list[str]]:
    """The models behind each scorer, by the name of its scores: Inspect calls a scorer's second use `scorer1`."""
    graders, uses = {}, Counter[str]()
    for scorer in spec.get("scorers") or []:
        name, options = scorer["name"].rpartition("/")[2], scorer.get("options") or {}
        role = options.get("model_role", "grader" if name.startswith("model_graded") else None)
        role = role.get("name") if isinstance(role, dict) else role
        models = options.get("model") or (spec.get("model_roles") or {}).get(role) or []
        graders[scorer.get("score_name") or f"{name}{uses[name] or ''}"] = [
            str(model.get("model") if isinstance(model, dict) else model)
            for model in (models if isinstance(models, list) else [models])
        ]
        uses[name] += 1
    return graders


def _judges(samples: list[Sample], graders: Mapping[str, list[str]]) -> dict[str, str]:
    """Where a grading model is known, its name says more than the number of a scorer's use."""
    scores = [(name, score.value) for sample in samples for name, score in sample.scores.items()]
    # A scorer of several parts gives one NaN for them all, which is no further part.
    in_parts, names = {name.partition(" ")[0] for name, _ in scores if " " in name}, dict[str, str]()
    scorers = dict.fromkeys(name for name, value in scores if value or name not in in_parts)
    for scorer in sorted(scorers, key=lambda scorer: scorer != "choice"):
        base, _, part = scorer.partition(" ")
        models = graders.get(base, [])
        if vote := re.fullmatch(r"vote ([0-9]+)", part):
            models, part = (own, "") if (own := models[int(vote[1]) - 1 :][:1]) else ([], part)
        name = f"{base.rstrip('0123456789')} ({', '.join(models)}) {part}".strip() if models else scorer
        names[scorer] = scorer if name in names.values() else name
    return names


def _positions(text: str, choices: list[str]) -> list[int]:
    """Of the choices that `text` names: by their letters, as in "A, C", or by their words."""
    letters, words = re.sub(r"[\s,]", "", text), [choice.casefold() for choice in choices]
    are_letters = set(letters.upper()) <= set(LETTERS[: len(choices)])
    if text.casefold() in words and not (are_letters and letters.isupper() and len(letters) == 1):
        return [words.index(text.casefold())]
    return sorted({LETTERS.index(letter) for letter in letters.upper()}) if are_letters else []


def _picked(answer: str, output: str, choices: list[str]) -> list[int]:
    """A scorer's `answer` is in the sample's own order of choices, even where the model saw them shuffled."""
    stated = _STATED_ANSWER.match(output[-200:])
    named = [n for n, choice in enumerate(choices) if f" {_words(choice)} " in f" {_words(output[-200:])} "]
    return _positions(answer, choices) or _positions(stated[1] if stated else "", choices) or named * (len(named) == 1)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _scores(
    scorer: str, score: Mapping[str, Any], text: Callable[[Any], str], picked: list[int]
) -> Iterator[tuple[str, Score]]:
    """One for each part of the `score`, and for each vote of a panel of graders."""
    given = score["value"]
    values = given if isinstance(given, dict) else dict(enumerate(given, 1)) if isinstance(given, list) else {"": given}
    panel = (score.get("metadata") or {}).get("panel")
    votes = panel.get("votes", []) if isinstance(panel, dict) and "" in values else []
    for part, value in (values | {f"vote {number}": vote for number, vote in enumerate(votes, 1)}).items():
        found = Score(cell_text(value), text(score.get("explanation")), text(score.get("answer")), picked)
        # Older versions gave an I where the grader gave nothing. An edit leaves that explanation standing.
        is_ungraded = value == "I" and found.explanation.startswith("Grade not found") and not score.get("history")
        if is_ungraded or found.value.lower().lstrip("-") in ("nan", "inf"):
            found = replace(found, value="")
        if score.get("reason") == "excluded":
            found = replace(found, failure=NOT_ASKED, why="had been excluded")
        yield f"{scorer} {part}".strip(), found


def _sample(record: Mapping[str, Any], text: Callable[[Any], str], only_scorer: str) -> Sample:
    output, choices = record.get("output") or {}, [str(choice) for choice in record.get("choices") or []]
    targets = [str(one) for one in (record["target"] if isinstance(record["target"], list) else [record["target"]])]
    said = text(output.get("completion") or [choice["message"] for choice in (output.get("choices") or [])[:1]])
    given = record.get("scores") or ({only_scorer: record["score"]} if record.get("score") else {})
    void = next((score for cause, score in _VOIDED_BY.items() if record.get(cause)), None)
    scores = dict[str, Score]()
    for scorer, score in given.items():
        # A blank answer, unlike none, is the scorer's word that there was no answer to find.
        picked = _picked(text(score.get("answer")), said, choices) if choices and score.get("answer") != "" else []
        scores |= {name: void or part for name, part in _scores(scorer, score, text, picked)}
    return Sample(
        id=cell_text(record["id"]),
        input=text(record["input"]),
        output=said,
        epoch=int(record.get("epoch", 1)),
        targets=targets,
        choices=choices,
        right=sorted({position for target in targets for position in _positions(target, choices)}),
        scores=scores,
        metadata=dict(record.get("metadata") or {}),
        tokens=int((output.get("usage") or {}).get("total_tokens") or 0),
        unscored=void or Sample.unscored,
    )


def _totals(results: Mapping[str, Any]) -> Iterator[Total]:
    for score in results.get("scores") or []:
        scorer = " ".join(dict.fromkeys([score.get("scorer") or score["name"], score["name"]]))
        for name, metric in (score.get("metrics") or {}).items():
            # With parameters, such as a cluster, a metric is another statistic.
            statistic = name + "".join(f" with {key}" for key, value in (metric.get("params") or {}).items() if value)
            if cell_text(metric["value"]):
                yield Total(scorer, statistic, float(metric["value"]), score.get("reducer") or "mean")


def _log(source: Source) -> Log:
    with as_damage(f"{source.name} cannot be read as an Inspect log"):
        header, records = _parts(source)
        if int(header.get("version", _NEWEST_VERSION)) > _NEWEST_VERSION:
            raise VoirdireError(f"{source.name} is an Inspect log of version {header['version']}, which is too new.")
        spec, results, status = header["eval"], header.get("results") or {}, header.get("status", "started")
        if "scorer" in results:  # version 1 had one
            results = results | {"scores": [results["scorer"] | {"metrics": results.get("metrics")}]}
        texts, only_scorer = _Texts(source.name), (results.get("scores") or [{"name": "score"}])[0]["name"]
        samples = [_sample(record, texts.of(record), only_scorer) for record in records]
        samples.sort(key=lambda sample: (sample.epoch, sample.id.zfill(20)))
        judges = _judges(samples, _graders(spec))
        unfinished = f"The evaluation in {source.name} did not finish: its status is “{status}”."
        totals, size = list(_totals(results)), int(results.get("total_samples") or 0)
        warnings = [unfinished] * (status != "success")
        return Log(source.name, str(spec["task"]), str(spec["model"]), samples, judges, totals, size, warnings)


def _read(files: Files) -> AnsweredSet | Table:
    return log_contents([_log(source) for source in list(filter(_is_log, files.sources)) or files.sources], files)


READER = Reader(
    "inspect", "Inspect log", lambda files: any(map(_is_log, files.sources)), _read, decisions=("read_as", "epochs")
)
