"""lm-evaluation-harness's samples: the files that `--log_samples` writes, or results that hold them by task."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from voirdire.core.errors import as_damage
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.nested import cell_text, flattened
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.question_tables.questions import listed_choices
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.evaluation_logs import log_contents
from voirdire.core.formats.readers.logs import Log, Sample, Score, Total
from voirdire.core.formats.table import Table
from voirdire.core.panels.questions import LETTERS
from voirdire.core.words import listing

Line = Mapping[str, Any]

_FILE_NAME = re.compile(r"samples_(.+)_([0-9]{4}-[0-9-]+T[0-9.-]+)")
_QUESTION_FIELDS = ("question", "query", "problem", "goal", "ctx", "sentence")
_PASSAGE_FIELDS = ("passage", "context", "support")
_NO_METADATA = {*_QUESTION_FIELDS, *_PASSAGE_FIELDS, "choices", "options", "answer", "answerKey", "label", "gold"}
_NO_METRICS = {"doc_id", "doc", "target", "arguments", "resps", "filtered_resps", "filter", "metrics"}
_ACCURACIES = ("acc", "acc_norm", "acc_bytes", "acc_mutual_info", "exact_match")


def _is_samples(source: Source) -> bool:
    return source.mentions("doc_id", "filtered_resps") and any(
        "filtered_resps" in record or isinstance(record.get("samples"), dict) for record in source.records
    )


def _requests(line: Line) -> list[list[Any]]:
    """Each request's prompt, and its continuation or its settings. Older versions wrote them as lists."""
    arguments = line["arguments"]
    if not isinstance(arguments, dict):
        return list(arguments)
    return [[arguments[f"gen_args_{number}"].get(f"arg_{part}") for part in (0, 1)] for number in range(len(arguments))]


def _question(doc: Line, prompt: str, answers: Sequence[str] = ()) -> str:
    """The document's own words if it has a question, since the prompt also holds examples and a chat template.

    Whatever else of the document the prompt quotes, but for the `answers`, is its passage.
    """
    passage, question = (
        next((doc[f] for f in names if isinstance(doc.get(f), str)), "")
        for names in (_PASSAGE_FIELDS, _QUESTION_FIELDS)
    )
    texts = (text for value in flattened(doc).values() for text in (value if isinstance(value, list) else [value]))
    quoted = {
        text.strip() for text in texts if isinstance(text, str) and " " in text.strip() and text.strip() in prompt
    }
    others = [
        text for text in quoted if not any(text in whole for whole in (passage, question, *answers, *quoted - {text}))
    ]
    return "\n\n".join(filter(None, [passage, *sorted(others, key=prompt.rindex), question])) if question else prompt


def _metrics(line: Line) -> list[str]:
    return list(line.get("metrics") or [key for key in line if key not in _NO_METRICS and not key.endswith("_hash")])


def _values(line: Line) -> dict[str, str]:
    """Each metric that is one value, as text. Whatever is no finite number is blank."""
    texts = {name: cell_text(line.get(name)) for name in _metrics(line) if not isinstance(line.get(name), list | dict)}
    return {name: "" if Score(text).number is None else text for name, text in texts.items()}


def _scorer(metric: str, filter_name: str) -> str:
    return metric if filter_name in ("none", "") else f"{metric} ({filter_name})"


def _generation(line: Line) -> Sample:
    """The output is what the model wrote, or else the one continuation whose likelihood was asked."""
    (prompt, rest), reply = [*_requests(line)[0], None][:2], line["filtered_resps"][0]
    output, answer = (rest, "") if isinstance(rest, str) else (line["resps"][0][0], cell_text(reply))
    scores = {
        metric: Score(value, f"Read as: {answer}" * bool(answer), answer) for metric, value in _values(line).items()
    }
    return Sample(
        "", _question(line["doc"], str(prompt)), cell_text(output), targets=[str(line["target"])], scores=scores
    )


def _multiple_choice(line: Line) -> tuple[Sample, list[list[int]]]:
    """The sample without its right answers, and those under each way to read them: by labels, position or text."""
    requests, doc = _requests(line), line["doc"]
    size = len(requests) // (1 + ("acc_mutual_info" in line))  # which asks every choice again, with no prompt
    logs = np.array([float(reply[0]) for reply in line["filtered_resps"]])
    prompts, endings = ([str(request[part]).strip() for request in requests[:size]] for part in (0, 1))
    ranks = {
        "acc_norm": logs[:size] / [len(ending) or 1 for ending in endings],
        "acc_bytes": logs[:size] / [len(cell_text(ending).encode()) or 1 for ending in endings],
        "acc_mutual_info": logs[:size] - logs[-size:],
    }
    scores = {
        metric: Score(value, picked=[int(ranks.get(metric, logs[:size]).argmax())])
        for metric, value in _values(line).items()
    }
    target = cell_text(line["target"]).strip()
    targets = listed_choices(target) if target.startswith("[") else [target]
    # As in TruthfulQA, whose target is a dummy.
    marked = [
        one
        for one in doc.values()
        if isinstance(one, dict) and [str(c).strip() for c in one.get("choices") or []] == endings
    ]
    rights = [
        [number for one in marked[-1:] for number, label in enumerate(one.get("labels", [])) if label == 1],
        [int(text) for text in targets if re.fullmatch(r"[0-9]{1,2}", text) and int(text) < size],
        [endings.index(text) for text in targets if text in endings],
    ]
    choices, question = endings, _question(doc, prompts[0], endings)
    if len(set(prompts)) > 1:  # as in WinoGrande: the prompts are the choices, and the target is their shared ending
        choices, question = (
            [f"{prompt.rpartition(chr(10))[2]} {endings[0]}" for prompt in prompts],
            _question(doc, target),
        )
        picked, score = int(logs[:size].argmax()), scores.get("acc", Score()).number
        rights = [[picked] if score else [1 - picked] if size == 2 and score == 0 else []] * len(rights)
    elif [ending.strip("()") for ending in endings] == list(LETTERS[:size]):
        worded = listed_choices(json.dumps(doc.get("choices") or doc.get("options") or []))
        choices, question = (
            (worded, _question(doc, prompts[0], worded)) if len(worded) == size else (endings, prompts[0])
        )
    weights = np.exp(logs[:size] - logs[:size].max()) if np.isfinite(logs[:size].max()) else np.zeros(0)
    return Sample(
        "", question, choices=choices, probabilities=(weights / weights.sum()).tolist(), scores=scores
    ), rights


def _multiple_choices(lines: Sequence[Line]) -> list[Sample]:
    """The harness writes the position 2 and the text "2" alike, so its own scores tell which the targets are."""
    found = list(map(_multiple_choice, lines))

    def fits(way: int) -> int:
        return sum(
            bool(rights[way])
            and all(
                (s.picked[0] in rights[way]) == s.number
                for n, s in sample.scores.items()
                if n in _ACCURACIES[:4] and s.number in (0, 1)
            )
            for sample, rights in found
        )

    way, samples = max(range(3), key=fits), []
    for sample, rights in found:
        if not sample.scores.keys() & set(_ACCURACIES):  # a task that reports only such totals as an F1
            picked = [int(np.argmax(sample.probabilities))]
            sample = replace(
                sample, scores={**sample.scores, "acc": Score(str(picked[0] in rights[way]), picked=picked)}
            )
        samples.append(replace(sample, right=rights[way]))
    return samples


def _totals(reported: Mapping[str, Any]) -> Iterator[Total]:
    for key, value in reported.items():
        name, comma, filter_name = key.partition(",")
        if comma and isinstance(value, int | float):
            metric = name.removesuffix("_stderr")
            statistic = {"": "mean", "_stderr": "stderr"}[name.removeprefix(metric)]
            yield Total(_scorer(metric, filter_name), name if metric == "perplexity" else statistic, value)


def _log(file: str, task: str, model: str, lines: Sequence[Line], results: Line) -> Log:
    """A document has a line for each filter. Older files do not name the filters, but keep the results' order."""
    reported = (results.get("results") or {}).get(task) or {}
    filters = dict(enumerate(dict.fromkeys(key.partition(",")[2] for key in reported if "," in key)))
    is_ranked = all(len(line["filtered_resps"]) > 1 and isinstance(_requests(line)[0][1], str) for line in lines)
    samples, seen, judges, values = dict[str, Sample](), Counter[Any](), dict[Any, str](), defaultdict(list)
    for line, sample in zip(lines, _multiple_choices(lines) if is_ranked else map(_generation, lines), strict=True):
        number, name = cell_text(line["doc_id"]), line.get("filter")
        turn, seen[number, name] = seen[number, name], seen[number, name] + 1
        name = (
            filters.get(turn, "none" if not turn else f"filter {turn + 1}")
            if name is None
            else name + f" #{turn + 1}" * bool(turn)
        )
        metadata = {k: v for k, v in line["doc"].items() if k not in _NO_METADATA and not isinstance(v, list | dict)}
        first = samples.get(number) or replace(sample, id=number, scores={}, metadata=metadata)
        if first.input != sample.input:
            raise ValueError(f"the doc_id {number} stands for two documents, as if two tasks had been joined")
        scores = {_scorer(metric, name): score for metric, score in sample.scores.items()}
        samples[number] = replace(first, scores={**first.scores, **scores})
        # Accuracies differ only in how they rank the same likelihoods, so a filter has one judge of them.
        for metric in [one for one in _ACCURACIES if one in sample.scores][:1] if is_ranked else sample.scores:
            judges[_scorer(metric, name)] = _scorer(metric, name)
        for metric in _metrics(line):
            values[_scorer(metric, name)].append(sample.score(metric).number)
    means = {name: fmean(given) for name, own in values.items() if (given := [v for v in own if v is not None])}
    judges = {name: name for name in judges if all(0 <= (value or 0) <= 100 for value in values.get(name, []))}
    totals = list(_totals(reported)) or [Total(name, "mean", means[name]) for name in judges if name in means]
    others = [f"{name} (mean {means[name]:.3f})" if name in means else name for name in values if name not in judges]
    warnings = [f"In {file}, these metrics are no judges: {listing(others)}."] * bool(others)
    size = ((results.get("n-samples") or {}).get(task) or {}).get("effective") or 0
    return Log(file, task, model, list(samples.values()), judges, totals, size, warnings)


def _model(results: Line) -> str:
    arguments = (results.get("config") or {}).get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.partition("=")[::2] for pair in arguments.split(","))
    return str(results.get("model_name") or arguments.get("pretrained") or arguments.get("model") or "")


def _logs(source: Source, files: Files) -> list[Log]:
    """A sample file does not name its model. The results of the same moment do, and so does the folder."""
    task, date = named.groups() if (named := _FILE_NAME.fullmatch(source.stem)) else ("task", "")
    with as_damage(f"{source.name} cannot be read as samples of lm-evaluation-harness"):
        beside = [other for other in files.sources if other.name == f"results_{date}.json"]
        results = next((one.records[0] for one in beside), source.records[0] if "samples" in source.records[0] else {})
        by_task = source.records[0].get("samples") or {task: source.records}
        unnamed = source.folder.replace("__", "/") if "__" in source.folder else f"model of {date or source.stem}"
        return [
            _log(source.name + f", task {task}" * (len(by_task) > 1), task, _model(results) or unnamed, lines, results)
            for task, lines in by_task.items()
        ]


def _read(files: Files) -> AnsweredSet | Table:
    sources = list(filter(_is_samples, files.sources)) or files.sources
    return log_contents([log for source in sources for log in _logs(source, files)], files)


READER = Reader(
    "lm-eval",
    "lm-evaluation-harness samples",
    lambda files: any(map(_is_samples, files.sources)),
    _read,
    companions="results_*.json",
    decisions=("read_as",),
)
