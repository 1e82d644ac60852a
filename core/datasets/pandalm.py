"""PandaLM's test set: pairs of responses judged by three people and two models, with no truth."""

import json
from collections.abc import Mapping
from typing import Any

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.failures import UNUSABLE
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study

_CREDIT = "PandaLM's test set, labelled by three people and two models, by Wang et al. (2023), Apache-2.0 licence."
_PAIRS = "data/testset-v1.json"
_PEOPLE = ("annotator1", "annotator2", "annotator3")
# Model -> its file, and the prefix of its fields.
_MODELS = {
    "GPT-3.5": ("data/gpt-3.5-turbo-testset-v1.json", "gpt"),
    "PandaLM-7B": ("data/pandalm-7b-testset-v1.json", "pandalm"),
}
_CHOICES = {"1": "Response 1", "2": "Response 2", "0": "Tie", "Tie": "Tie"}


def _judgment(step_row: int, judge: str, verdict: object, reason: object = "") -> dict[str, Any]:
    choice = _CHOICES.get(str(verdict), "")
    failure = "" if choice else UNUSABLE
    return {"step_row": step_row, "judge": judge, "choice": choice, "failure": failure, "explanation": _text(reason)}


def _text(value: object) -> str:
    """Some responses are JSON booleans."""
    return value.strip() if isinstance(value, str) else json.dumps(value)


def _read(files: Mapping[str, Source]) -> Study:
    pairs = files[_PAIRS].records
    trees = [
        {
            "tree": str(pair["idx"]),
            "context": f"{_text(pair['instruction'])}\n\n{_text(pair['input'])}".strip(),
            "metadata": metadata_text({field: pair[field] for field in ("cmp_key", "motivation_app")}),
        }
        for pair in pairs
    ]
    steps = [
        {
            "tree": str(pair["idx"]),
            "claim": "\n\n".join(f"Response {n}: {_text(pair[f'response{n}'])}" for n in "12").strip(),
        }
        for pair in pairs
    ]
    judgments = [_judgment(row, person, pair[person]) for row, pair in enumerate(pairs) for person in _PEOPLE]
    row_of = {pair["idx"]: row for row, pair in enumerate(pairs)}
    for model, (path, prefix) in _MODELS.items():
        for reply in files[path].records:
            judgments.append(
                _judgment(row_of[reply["idx"]], model, reply[f"{prefix}_result"], reply[f"{prefix}_reason"])
            )
    judges = dict.fromkeys(_PEOPLE, "person") | dict.fromkeys(_MODELS, "model")
    better = Criterion(scale=Categories(tuple(dict.fromkeys(_CHOICES.values()))), question="Which response is better?")
    about = About("pandalm-3871806", credit=_CREDIT, criteria=(better,))
    return Study("pandalm", trees, steps, judgments, judges, about)


DATASET = Dataset(
    name="pandalm",
    rank=4,
    title="PandaLM",
    shows="With no truth to go by, could a model take the place of one of three people?",
    size="999 pairs, three people and two models",
    credit="Wang et al. (2023)",
    licence="Apache-2.0",
    page="judges",
    url=f"{GITHUB}/WeOpenML/PandaLM/3871806e72b4832f815ecafd24d3503c73403f48",
    checksums={
        _PAIRS: "cc154f9067c7382d7ea86f8f246511a5e1ac87e1fddd845c5938d789505b07a4",
        _MODELS["GPT-3.5"][0]: "4c00aa7b3eeae504050a037422ba6f5b0a2ee041680f47bb77b8a4b549b128e3",
        _MODELS["PandaLM-7B"][0]: "9a40b62a7bb2aa87ca77eb8bfcb51539b5a62f974ce91678d30e834d65ed0a7e",
    },
    read=_read,
)
