"""The sample files that lm-evaluation-harness writes with `--log_samples`: `samples_TASK_DATE.jsonl`."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.nested import cell_text
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.question_tables.questions import listed_choices
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.evaluation_logs import Log, Sample, Score, log_contents
from voirdire.core.formats.table import Table
from voirdire.core.panels.questions import LETTERS

_FILE_NAME = re.compile(r"samples_(.+)_([0-9]{4}-[0-9-]+T[0-9.-]+)")
_QUESTION_FIELDS = ("question", "query", "problem", "goal", "ctx", "sentence")
_PASSAGE_FIELDS = ("passage", "context", "support")
_NO_METADATA = {*_QUESTION_FIELDS, *_PASSAGE_FIELDS, "choices", "options", "answer", "answerKey", "label", "gold"}


def _is_samples(source: Source) -> bool:
    return source.mentions("doc_id", "filtered_resps") and any("filtered_resps" in record for record in source.records)


def _model(source: Source, date: str, files: Files) -> str:
    """A sample file does not name its model. The results of the same moment do, and so does the folder."""
    for other in files.sources:
        if other.name == f"results_{date}.json" and (name := other.json_values()[0].get("model_name")):
            return str(name)
    return source.folder.replace("__", "/") if "__" in source.folder else f"model of {date or source.stem}"


def _requests(record: Mapping[str, Any]) -> list[list[Any]]:
    """Each request's prompt, and its continuation or its settings. Older versions wrote them as lists."""
    arguments = record["arguments"]
    if not isinstance(arguments, dict):
        return list(arguments)
    return [[arguments[f"gen_args_{number}"].get(f"arg_{part}") for part in (0, 1)] for number in range(len(arguments))]


def _question(record: Mapping[str, Any], prompt: str) -> str:
    """The document's own words if it has them, since the prompt also holds examples and a chat template."""
    doc = record["doc"]
    parts = [
        next((doc[f] for f in fields if isinstance(doc.get(f), str)), "")
        for fields in (_PASSAGE_FIELDS, _QUESTION_FIELDS)
    ]
    return "\n\n".join(filter(None, parts)) if parts[1] else prompt


def _metadata(record: Mapping[str, Any]) -> dict[str, Any]:
    fields = record["doc"].items()
    return {key: value for key, value in fields if key not in _NO_METADATA and not isinstance(value, list | dict)}


def _multiple_choice(record: Mapping[str, Any]) -> tuple[Sample, dict[str, list[int]]]:
    """The sample without its right answers, and those under each way to read the target."""
    requests = _requests(record)
    if "acc_mutual_info" in record:  # every choice is asked again, with no prompt
        requests = requests[: len(requests) // 2]
    likelihoods = np.array([float(reply[0]) for reply in record["filtered_resps"][: len(requests)]])
    weights, picked = np.exp(likelihoods - likelihoods.max()), int(likelihoods.argmax())
    prompts, endings = ([str(request[part]).strip() for request in requests] for part in (0, 1))
    target = str(record["target"]).strip()
    targets = listed_choices(target) if target.startswith("[") else [target]
    rights = {
        "position": [int(text) for text in targets if re.fullmatch(r"[0-9]{1,2}", text) and int(text) < len(endings)],
        "text": [endings.index(text) for text in targets if text in endings],
    }
    choices, question = endings, _question(record, prompts[0])
    if len(set(prompts)) > 1:  # as in WinoGrande: the prompts are the choices, and the target is their shared ending
        choices, question = (
            [f"{prompt.rpartition(chr(10))[2]} {endings[0]}" for prompt in prompts],
            _question(record, target),
        )
        known = [picked] if record.get("acc") else [1 - picked] if len(prompts) == 2 and "acc" in record else []
        rights = dict.fromkeys(rights, known)
    elif [ending.strip("()") for ending in endings] == list(LETTERS[: len(endings)]):
        worded = listed_choices(json.dumps(record["doc"].get("choices") or record["doc"].get("options") or []))
        choices, question = (worded, question) if len(worded) == len(endings) else (endings, prompts[0])
    probabilities = (weights / weights.sum()).tolist()
    sample = Sample(str(record["doc_id"]), question, choices=choices, picked=[picked], probabilities=probabilities)
    return replace(sample, metadata=_metadata(record)), rights


def _multiple_choices(records: Sequence[Mapping[str, Any]]) -> list[Sample]:
    """The harness writes the position 2 and the text "2" alike, so its own `acc` tells which the targets are."""
    found = [_multiple_choice(record) for record in records]

    def fits(way: str) -> int:
        return sum(
            bool(rights[way]) and ("acc" not in record or (sample.picked[0] in rights[way]) == bool(record["acc"]))
            for record, (sample, rights) in zip(records, found, strict=True)
        )

    way = max(("position", "text"), key=fits)
    return [replace(sample, right=rights[way]) for sample, rights in found]


def _generations(records: Sequence[Mapping[str, Any]]) -> list[Sample]:
    """A document has a line for each filter. Each filter's metric is a scorer."""
    lines = defaultdict(list)
    for record in records:
        lines[str(record["doc_id"])].append(record)
    samples = []
    for number, own in lines.items():
        scores = {}
        for line in own:
            answer, suffix = cell_text(line["filtered_resps"][0]), line.get("filter", "none")
            for metric in line.get("metrics") or [key for key in ("exact_match", "acc", "f1") if key in line]:
                if isinstance(line[metric], int | float):
                    name = metric if suffix == "none" else f"{metric} ({suffix})"
                    scores[name] = Score(cell_text(line[metric]), f"Read as: {answer}", answer)
        first = own[0]
        question, output = _question(first, str(_requests(first)[0][0])), cell_text(first["resps"][0][0])
        samples.append(
            Sample(number, question, output, targets=[str(first["target"])], scores=scores, metadata=_metadata(first))
        )
    return samples


def _log(source: Source, files: Files) -> Log:
    named = _FILE_NAME.fullmatch(source.stem)
    try:
        records = source.records
        is_ranked = all(len(r["filtered_resps"]) > 1 and isinstance(r["filtered_resps"][0], list) for r in records)
        samples = _multiple_choices(records) if is_ranked else _generations(records)
        return Log(
            source.name, named[1] if named else "task", _model(source, named[2] if named else "", files), samples
        )
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise VoirdireError(f"{source.name} cannot be read as samples of lm-evaluation-harness: {cause}.") from error


def _read(files: Files) -> AnsweredSet | Table:
    sources = list(filter(_is_samples, files.sources)) or files.sources
    return log_contents([_log(source, files) for source in sources], files)


READER = Reader(
    "lm-eval",
    "lm-evaluation-harness samples",
    lambda files: any(map(_is_samples, files.sources)),
    _read,
    companions="results_*.json",
    decisions=("read_as",),
)
