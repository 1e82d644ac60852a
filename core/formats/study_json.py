"""A study as lossless JSON."""

import json
from dataclasses import asdict
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.source import MOST_LEVELS
from voirdire.core.trees.frozen_plans import Plan
from voirdire.core.trees.structure import levels
from voirdire.core.trees.study import JUDGE_KINDS, STEP_KEY, TABLES, About, Study, records

STUDY_FORMAT = 1
_MARK = "voirdire_study"


def is_study_json(document: Any) -> bool:
    return isinstance(document, dict) and _MARK in document


def write_study_json(study: Study) -> bytes:
    """One row to a line, so that the file can be read and compared."""
    head = {_MARK: STUDY_FORMAT, "name": study.name, "about": asdict(study.about), "judges": dict(study.judges)}
    parts = [f'"{key}": {json.dumps(value)}' for key, value in {**head, "plans": study.plans}.items()]
    for table in TABLES:
        rows = ",\n".join(json.dumps(row, ensure_ascii=False) for row in records(getattr(study, table)))
        parts.append(f'"{table}": [\n{rows}\n]')
    return ("{\n" + ",\n".join(parts) + "\n}\n").encode()


def read_study_json(document: dict[str, Any], file_name: str, name: str | None) -> Study:
    if document[_MARK] != STUDY_FORMAT:
        raise VoirdireError(f"{file_name} is in format {document[_MARK]}, from a newer Voirdire. Upgrade to open it.")
    try:
        for table, schema in TABLES.items():
            if any(set(row) != set(schema) for row in document[table]):
                raise ValueError(f"a row of its {table} has missing or unknown fields")
        study = Study(
            name=name or str(document["name"]),
            about=About(**document["about"]),
            judges=dict(document["judges"]),
            plans=tuple(asdict(Plan(**plan)) for plan in document["plans"]),
            **{table: document[table] for table in TABLES},
        )
        _check(study)
    except (KeyError, TypeError, ValueError, OverflowError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise VoirdireError(f"{file_name} is a damaged study file: {cause}.") from error
    return study


def _check(study: Study) -> None:
    trees, steps, judgments, about = study.trees, study.steps, study.judgments, study.about
    if trees["tree"].duplicated().any() or steps.duplicated(STEP_KEY).any():
        raise ValueError("a tree or a step occurs twice")
    level = levels(study.parent_rows)
    faults = {
        "a step belongs to no tree": (study.tree_of_step < 0).any(),
        "a parent is missing": ((study.parent_rows < 0) & ((steps["parent"] != "") | steps["rebuts"])).any(),
        "parents are circular or nested too deeply": ((level < 0) | (level > MOST_LEVELS)).any(),
        "a judgment belongs to no step": not judgments["step_row"].between(0, len(steps) - 1).all(),
        "a judgment has an unknown judge": not judgments["judge"].isin(list(study.judges)).all(),
        "a judge rates one step twice": judgments.duplicated(["step_row", "judge"]).any(),
        "a credence is outside 0 to 100": not all(
            t["credence"].between(0, 100).all() for t in (judgments, study.retired)
        ),
        "a judge is of an unknown kind": not set(study.judges.values()) <= set(JUDGE_KINDS),
        "its description has a field of the wrong type": any(
            type(value) is not type(getattr(About(), key)) for key, value in asdict(about).items()
        ),
    }
    for fault, present in faults.items():
        if present:
            raise ValueError(fault)
