"""What must hold of a study that comes from a file or from the workspace."""

import json
from dataclasses import asdict, fields

import numpy as np
import pandas as pd

from voirdire.core.judgments.failures import FAILURES
from voirdire.core.studies.plan import Plan
from voirdire.core.studies.step_view import StepView
from voirdire.core.studies.structure import levels
from voirdire.core.studies.study import JUDGE_KINDS, MEASURES, STEP_KEY, About, Study

_PLAN_FIELDS = {field.name for field in fields(Plan)}


def check_study(study: Study) -> None:
    """Raise a ValueError that names the first fault of `study`, in words that can follow "It is damaged:"."""
    trees, steps, judgments, about = study.trees, study.steps, study.judgments, study.about
    if trees["tree"].duplicated().any() or steps.duplicated(STEP_KEY).any():
        raise ValueError("a tree or a step occurs twice")
    ratings = (judgments, study.retired)
    faults = {
        "a step belongs to no tree": (study.tree_of_step < 0).any(),
        "a parent is missing": ((study.parent_rows < 0) & ((steps["parent"] != "") | steps["rebuts"])).any(),
        "parents are circular": (levels(study.parent_rows) < 0).any(),
        "a judgment belongs to no step": not judgments["step_row"].between(0, len(steps) - 1).all(),
        "a judgment has an unknown judge": (study.judge_of_judgment < 0).any(),
        "a credence is outside 0 to 100": any(((r["credence"] < 0) | (r["credence"] > 100)).any() for r in ratings),
        "a judgment has no credence, choice or failure": any(map(_has_a_blank, ratings)),
        "a failure is of an unknown kind": not all(r["failure"].isin(["", *FAILURES]).all() for r in ratings),
        "a judge is of an unknown kind": not set(study.judges.values()) <= set(JUDGE_KINDS),
        "some metadata is not an object of texts": not all(
            _is_metadata(text) for rows in (trees, steps) for text in rows["metadata"].unique()
        ),
        "its description has a field of the wrong type": any(
            type(value) is not type(getattr(About(), key)) for key, value in asdict(about).items()
        ),
        "a plan has missing or unknown fields": any(set(plan) != _PLAN_FIELDS for plan in study.plans),
        "its measure is unknown": about.measure not in MEASURES,
        "its scale is not two numbers": [type(end) in (int, float) for end in about.scale] not in ([], [True, True]),
    }
    for fault, present in faults.items():
        if present:
            raise ValueError(fault)
    for seen in study.retired["seen"].unique():
        StepView.from_json(seen)


def _has_a_blank(ratings: pd.DataFrame) -> bool:
    return bool(np.any(ratings["credence"].isna() & (ratings["choice"] == "") & (ratings["failure"] == "")))


def _is_metadata(text: str) -> bool:
    try:
        values = json.loads(text or "{}")
    except ValueError:
        return False
    return isinstance(values, dict) and all(isinstance(value, str) for value in values.values())
