"""Inspect's evaluation logs: `.eval`, which is a zip file with a member for each sample, and `.json`."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.archives import member_source, opened
from voirdire.core.formats.files.nested import cell_text
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.evaluation_logs import Log, Sample, Score, log_contents
from voirdire.core.formats.table import Table
from voirdire.core.panels.questions import LETTERS

_NEWEST_VERSION = 2
# The second is all that a log has while its evaluation runs.
_HEADERS = ("header.json", "_journal/start.json")
_ATTACHED = "attachment://"


def _is_log(source: Source) -> bool:
    if source.kind == "zip":
        return bool(set(_HEADERS) & set(opened(source).namelist()))
    if not source.mentions("eval", "task", "model", "version"):
        return False
    document = source.json_values()[0]
    return isinstance(document, dict) and isinstance(document.get("eval"), dict) and "version" in document


def _parts(source: Source) -> tuple[dict[str, Any], Iterable[dict[str, Any]]]:
    """The header, and the samples one at a time, since their transcripts can be large."""
    if source.kind != "zip":
        return source.json_values()[0], source.json_values()[0].get("samples") or []
    archive = opened(source)
    names = dict.fromkeys(archive.namelist())
    header = member_source(source, archive, next(name for name in _HEADERS if name in names)).json_values()[0]
    own = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
    return header, (member_source(source, archive, name).json_values()[0] for name in own)


def _text(content: Any, attachments: Mapping[str, str]) -> str:
    """Of a text, a message, or a list of messages or of their parts."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, (_text(part, attachments) for part in content)))
    if isinstance(content, dict):
        return _text(content.get("content") or content.get("text"), attachments)
    text = content or ""
    return attachments.get(text.removeprefix(_ATTACHED), text) if text.startswith(_ATTACHED) else text


def _judge_names(header: Mapping[str, Any]) -> dict[str, str]:
    """Inspect calls a scorer's second use `scorer1`. Where each use names its grading model, that says more."""
    names, uses = {}, Counter[str]()
    for scorer in header["eval"].get("scorers") or []:
        name, model = scorer["name"].rpartition("/")[2], (scorer.get("options") or {}).get("model")
        model = model.get("model") if isinstance(model, dict) else model
        if isinstance(model, str):
            names[f"{name}{uses[name] or ''}"] = f"{name} ({model})"
        uses[name] += 1
    return names if len(set(names.values())) == len(names) else {}


def _scores(record: Mapping[str, Any], names: Mapping[str, str]) -> Iterator[tuple[str, Score]]:
    for scorer, score in (record.get("scores") or {}).items():
        values = score["value"] if isinstance(score["value"], dict) else {"": score["value"]}
        said = [_text(score.get(field), record.get("attachments") or {}) for field in ("explanation", "answer")]
        for part, value in values.items():
            is_unscored = isinstance(value, float) and math.isnan(value)
            yield f"{names.get(scorer, scorer)} {part}".strip(), Score("" if is_unscored else cell_text(value), *said)


def _positions(texts: Iterable[str], choices: list[str]) -> list[int]:
    """Of the choices that `texts` name by their letters, as in "A, C", or by their words."""
    found = []
    for text in texts:
        letters = re.sub(r"[\s,]", "", text)
        if letters and set(letters) <= set(LETTERS[: len(choices)]):
            found += [LETTERS.index(letter) for letter in letters]
        elif text in choices:
            found.append(choices.index(text))
    return sorted(set(found))


def _sample(record: Mapping[str, Any], names: Mapping[str, str]) -> Sample:
    attachments, output = record.get("attachments") or {}, record.get("output") or {}
    targets = record["target"] if isinstance(record["target"], list) else [record["target"]]
    choices, scores = record.get("choices") or [], dict(_scores(record, names))
    # The scorer's answer is in the sample's own order of choices, even where the model saw them shuffled.
    by_name = sorted(scores, key=lambda name: name != "choice")
    picked = next(filter(None, (_positions([scores[name].answer], choices) for name in by_name[:1])), [])
    if choices and not scores and not record.get("error"):
        raise ValueError("its samples have not been scored")
    messages = [choice["message"] for choice in (output.get("choices") or [])[:1]]
    return Sample(
        id=str(record["id"]),
        input=_text(record["input"], attachments),
        output=_text(output.get("completion") or messages, attachments),
        epoch=int(record["epoch"]),
        targets=[str(target) for target in targets],
        choices=choices,
        right=_positions(targets, choices),
        picked=picked,
        scores=scores,
        metadata=dict(record.get("metadata") or {}),
        tokens=int((output.get("usage") or {}).get("total_tokens") or 0),
        failed=bool(record.get("error")),
    )


def _log(source: Source) -> Log:
    try:
        header, records = _parts(source)
        if int(header["version"]) > _NEWEST_VERSION:
            raise VoirdireError(f"{source.name} is an Inspect log of version {header['version']}, which is too new.")
        names, status = _judge_names(header), header.get("status", "started")
        samples = [_sample(record, names) for record in records]
        samples.sort(key=lambda sample: (sample.epoch, sample.id.zfill(20)))
        unfinished = [f"The evaluation in {source.name} did not finish: its status is “{status}”."] * (
            status != "success"
        )
        return Log(source.name, str(header["eval"]["task"]), str(header["eval"]["model"]), samples, unfinished)
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, StopIteration) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise VoirdireError(f"{source.name} cannot be read as an Inspect log: {cause}.") from error


def _read(files: Files) -> AnsweredSet | Table:
    return log_contents([_log(source) for source in list(filter(_is_log, files.sources)) or files.sources], files)


READER = Reader(
    "inspect", "Inspect log", lambda files: any(map(_is_log, files.sources)), _read, decisions=("read_as", "epochs")
)
