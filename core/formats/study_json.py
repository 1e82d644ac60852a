"""A study as lossless JSON.

Each format's fields are spelled out here, apart from the data model, so that a new column cannot make a written file
unreadable. To store one, add a format: its fields, and one function that lifts a document to it from the last.
"""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model

from voirdire.core.errors import VoirdireError, as_damage
from voirdire.core.formats.files.limits import MOST_LEVELS
from voirdire.core.frames import records
from voirdire.core.studies.about import About
from voirdire.core.studies.integrity import check_study
from voirdire.core.studies.schema import JUDGMENT_KEY, TABLES, UNRECORDED_ARRIVAL
from voirdire.core.studies.structure import levels
from voirdire.core.studies.study import Study
from voirdire.core.studies.truths import OF_STEPS, OF_TREES

STUDY_FORMAT = 3
_MARK = "voirdire_study"
_TYPES = {"str": str, "int64": int, "bool": bool, "float64": float | None, "Int64": int | None, "boolean": bool | None}

Document = dict[str, Any]

_RATING = "judge credence explanation contaminated contamination_note forced_choice"
# Format -> part -> the fields that the format adds to it.
_ADDED: Mapping[int, Mapping[str, str]] = {
    1: {
        "about": "id origin credit min_judgments budget warnings",
        "plans": "study date fingerprint depth min_judgments panel excluded_judges drop_contaminated step_rule "
        "tree_rule percentile threshold seen_trees",
        "trees": "tree truth source link",
        "steps": "tree depth step parent rebuts claim evidence rebuttal rebuttal_known rebuttal_explanation "
        "expert_credence expert_note",
        "judgments": f"step_row {_RATING}",
        "retired": f"tree depth step seen {_RATING}",
        "tags": "tree depth reason note author",
    },
    2: {
        "about": "measure categories scale identities",
        "plans": "study_id frozen_at where withdrawn",
        "trees": "category context metadata",
        "steps": "step_truth position metadata",
        **dict.fromkeys(("judgments", "retired"), "choice variant failure tokens arrived"),
    },
    3: {
        "about": "criteria variants group truths_by prices price_per samples headers",
        "plans": "criterion good",
        **dict.fromkeys(("judgments", "retired"), "criterion"),
        "truths": "tree depth step criterion source credence choice",
    },
}
_REMOVED = {3: ("measure", "categories", "scale", "truth", "category", "expert_credence", "step_truth")}


def _upgrade_to_2(document: Document) -> Document:
    added: Document = {part: {"arrived": UNRECORDED_ARRIVAL} for part in ("judgments", "retired")}
    added["plans"] = {"study_id": "", "frozen_at": None, "where": [], "withdrawn": ""}
    lifted = {part: [row | added[part] for row in document[part]] for part in added}
    return document | lifted | {"about": document["about"] | {"measure": "credence", "categories": [], "scale": []}}


def _upgrade_to_3(document: Document) -> Document:
    """With no table of truths, a study takes them from the columns that held them."""
    about = dict(document["about"])
    scale = {"measure": about.pop("measure"), "labels": about.pop("categories"), "ends": about.pop("scale") or [0, 100]}
    plans = [plan | {"criterion": "", "good": None} for plan in document["plans"]]
    return document | {"about": about | {"criteria": [{"scale": scale}]}, "plans": plans, "truths": None}


_UPGRADES: Mapping[int, Callable[[Document], Document]] = {2: _upgrade_to_2, 3: _upgrade_to_3}


def fields_of(version: int) -> dict[str, list[str]]:
    """The fields of each part of a study file in the format `version`."""
    fields: dict[str, list[str]] = {}
    for each in range(1, version + 1):
        fields |= {part: fields.get(part, []) + names.split() for part, names in _ADDED[each].items()}
        fields = {part: [n for n in names if n not in _REMOVED.get(each, ())] for part, names in fields.items()}
    return fields


@cache
def _model(version: int) -> type[BaseModel]:
    """The description and the plans only have their keys checked here, and their values once they are lifted."""
    parts: dict[str, Any] = {"name": str, "judges": dict[str, str]}
    for part, names in fields_of(version).items():
        columns = {**OF_TREES, **OF_STEPS, **TABLES.get(part, {})}
        types: Any = {name: _TYPES[columns[name][0]] if part in TABLES else Any for name in names}
        row: Any = create_model(part, __config__=ConfigDict(extra="forbid"), **types)
        parts[part] = row if part == "about" else list[row]
    return create_model("study", **parts)


def is_study_json(document: Any) -> bool:
    """Whether a parsed JSON `document` is a study file, of any format."""
    return isinstance(document, dict) and _MARK in document


def write_study_json(study: Study) -> bytes:
    """`study` in the newest format, one row to a line, so that the file can be read and compared."""
    fields, about = fields_of(STUDY_FORMAT), study.about.to_dict()
    head = {
        _MARK: STUDY_FORMAT,
        "name": study.name,
        "about": {name: about[name] for name in fields["about"]},
        "judges": dict(study.judges),
        "plans": [{name: plan[name] for name in fields["plans"]} for plan in study.plans],
    }
    parts = [f'"{key}": {json.dumps(value)}' for key, value in head.items()]
    for table in [part for part in fields if part in TABLES]:
        rows = ",\n".join(json.dumps(row, ensure_ascii=False) for row in records(getattr(study, table)[fields[table]]))
        parts.append(f'"{table}": [\n{rows}\n]')
    return ("{\n" + ",\n".join(parts) + "\n}\n").encode()


def read_study_json(document: Document, file_name: str, name: str | None) -> Study:
    """The study in a parsed `document`. `file_name` is for messages; `name`, if given, replaces the study's own."""
    version = document[_MARK]
    if type(version) is int and version > STUDY_FORMAT:
        raise VoirdireError(f"{file_name} is in format {version}, from a newer Voirdire. Upgrade to open it.")
    with as_damage(f"{file_name} is a damaged study file"):
        return _study(_upgraded(document, version), name)


def _upgraded(document: Document, version: Any) -> Document:
    if type(version) is not int or version not in _ADDED:
        raise ValueError("its format is not a known number")
    document = _model(version).model_validate(document).model_dump()
    for later in range(version + 1, STUDY_FORMAT + 1):
        document = _UPGRADES[later](document)
    return document


def _study(document: Document, name: str | None) -> Study:
    study = Study(
        name=name or document["name"],
        about=About.from_dict(document["about"]),
        judges=document["judges"],
        plans=tuple(document["plans"]),
        **{table: document[table] for table in TABLES},
    )
    check_study(study)
    if study.judgments.duplicated(JUDGMENT_KEY).any():
        raise ValueError("a judge rates one step twice")
    if (levels(study.parent_rows) > MOST_LEVELS).any():
        raise ValueError("parents are nested too deeply")
    return study
