"""A study as lossless JSON.

Each format's fields are spelled out here, apart from the data model, so that a new column cannot make a written file
unreadable. To store one, add a format: its fields, and one function that lifts a document to it from the last.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

from voirdire.core.errors import VoirdireError, as_damage
from voirdire.core.formats.files.source import MOST_LEVELS
from voirdire.core.frames import records
from voirdire.core.studies.about import About
from voirdire.core.studies.integrity import check_study
from voirdire.core.studies.schema import JUDGMENT_KEY, UNRECORDED_ARRIVAL
from voirdire.core.studies.structure import levels
from voirdire.core.studies.study import Study

STUDY_FORMAT = 3
_MARK = "voirdire_study"
_TABLES = ("trees", "steps", "judgments", "retired", "tags")

Document = dict[str, Any]

_RATING_1 = "judge credence explanation contaminated contamination_note forced_choice"
_FIELDS_1 = {
    "about": "id origin credit min_judgments budget warnings",
    "plans": "study date fingerprint depth min_judgments panel excluded_judges drop_contaminated step_rule tree_rule "
    "percentile threshold seen_trees",
    "trees": "tree truth source link",
    "steps": "tree depth step parent rebuts claim evidence rebuttal rebuttal_known rebuttal_explanation "
    "expert_credence expert_note",
    "judgments": f"step_row {_RATING_1}",
    "retired": f"tree depth step seen {_RATING_1}",
    "tags": "tree depth reason note author",
}


def _added_in_2() -> dict[str, dict[str, Any]]:
    """The fields that format 2 adds, each with its value in a study of format 1."""
    rating = {"choice": "", "variant": "", "failure": "", "tokens": None, "arrived": UNRECORDED_ARRIVAL}
    return {
        "about": {"measure": "credence", "categories": [], "scale": [], "identities": {}},
        "plans": {"study_id": "", "frozen_at": None, "where": [], "withdrawn": ""},
        "trees": {"category": "", "context": "", "metadata": ""},
        "steps": {"step_truth": None, "position": 0, "metadata": ""},
        "judgments": rating,
        "retired": rating,
        "tags": {},
    }


def _upgrade_to_2(document: Document) -> Document:
    added = _added_in_2()
    lifted = {part: [row | added[part] for row in document[part]] for part in ("plans", *_TABLES)}
    return document | lifted | {"about": document["about"] | added["about"]}


def _upgrade_to_3(document: Document) -> Document:
    """With no table of truths, a study takes them from the columns that held them."""
    about = dict(document["about"])
    scale = {"measure": about.pop("measure"), "labels": about.pop("categories"), "ends": about.pop("scale") or [0, 100]}
    plans = [plan | {"criterion": ""} for plan in document["plans"]]
    return document | {"about": about | {"criteria": [{"scale": scale}]}, "plans": plans, "truths": None}


_FIELDS_2 = {part: [*names.split(), *_added_in_2()[part]] for part, names in _FIELDS_1.items()}
_GONE_IN_3 = ("measure", "categories", "scale", "truth", "category", "expert_credence", "step_truth")
_ADDED_IN_3 = {
    "about": "criteria variants group",
    **dict.fromkeys(("plans", "judgments", "retired"), "criterion"),
    "truths": "tree depth step criterion source credence choice",
}
FIELDS: Mapping[int, Mapping[str, list[str]]] = {
    1: {part: names.split() for part, names in _FIELDS_1.items()},
    2: _FIELDS_2,
    3: {
        part: [name for name in _FIELDS_2.get(part, []) if name not in _GONE_IN_3] + _ADDED_IN_3.get(part, "").split()
        for part in _FIELDS_2 | _ADDED_IN_3
    },
}
_UPGRADES: Mapping[int, Callable[[Document], Document]] = {2: _upgrade_to_2, 3: _upgrade_to_3}


def is_study_json(document: Any) -> bool:
    """Whether a parsed JSON `document` is a study file, of any format."""
    return isinstance(document, dict) and _MARK in document


def write_study_json(study: Study) -> bytes:
    """`study` in the newest format, one row to a line, so that the file can be read and compared."""
    fields, about = FIELDS[STUDY_FORMAT], study.about.to_dict()
    head = {
        _MARK: STUDY_FORMAT,
        "name": study.name,
        "about": {name: about[name] for name in fields["about"]},
        "judges": dict(study.judges),
        "plans": [{name: plan[name] for name in fields["plans"]} for plan in study.plans],
    }
    parts = [f'"{key}": {json.dumps(value)}' for key, value in head.items()]
    for table in (*_TABLES, "truths"):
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
    if type(version) is not int or version not in FIELDS:
        raise ValueError("its format is not a known number")
    if not set(document["about"]) <= set(FIELDS[version]["about"]):
        raise ValueError("its description has unknown fields")
    for part in FIELDS[version].keys() - {"about"}:
        expected = set(FIELDS[version][part])
        if any(row.keys() != expected for row in document[part]):
            raise ValueError(f"a row of its {part} has missing or unknown fields")
    for later in range(version + 1, STUDY_FORMAT + 1):
        document = _UPGRADES[later](document)
    return document


def _study(document: Document, name: str | None) -> Study:
    study = Study(
        name=name or str(document["name"]),
        about=About.from_dict(document["about"]),
        judges=dict(document["judges"]),
        plans=tuple(document["plans"]),
        **{table: document[table] for table in (*_TABLES, "truths")},
    )
    check_study(study)
    if study.judgments.duplicated(JUDGMENT_KEY).any():
        raise ValueError("a judge rates one step twice")
    if (levels(study.parent_rows) > MOST_LEVELS).any():
        raise ValueError("parents are nested too deeply")
    return study
