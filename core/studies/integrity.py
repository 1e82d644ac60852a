"""What must hold of a study that comes from a file or from the workspace."""

import json

import numpy as np
import pandas as pd

from voirdire.core.documents import typed
from voirdire.core.frames import is_among
from voirdire.core.judgments.failures import FAILURES
from voirdire.core.studies.plan import Plan
from voirdire.core.studies.schema import JUDGE_KINDS, STEP_KEY, TRUTH_SOURCES
from voirdire.core.studies.step_view import StepView
from voirdire.core.studies.structure import levels
from voirdire.core.studies.study import Study


def check_study(study: Study) -> None:
    """Raise a ValueError that names the first fault of `study`, in words that can follow "It is damaged:"."""
    trees, steps, judgments, truths = study.trees, study.steps, study.judgments, study.truths
    criteria = [criterion.name for criterion in study.about.criteria]
    if trees["tree"].duplicated().any() or steps.duplicated(STEP_KEY).any():
        raise ValueError("a tree or a step occurs twice")
    ratings = (judgments, study.retired)
    faults = {
        "a step belongs to no tree": (study.tree_of_step < 0).any(),
        "a parent is missing": ((study.parent_rows < 0) & ((steps["parent"] != "") | steps["rebuts"])).any(),
        "parents are circular": (levels(study.parent_rows) < 0).any(),
        "a judgment belongs to no step": not judgments["step_row"].between(0, len(steps) - 1).all(),
        "a judgment has an unknown judge": (study.judge_of_judgment < 0).any(),
        "a credence is outside 0 to 100": any(((r["credence"] - 50).abs() > 50).any() for r in (*ratings, truths)),
        "a judgment has no credence, choice or failure": any(map(_has_a_blank, ratings)),
        "a failure is of an unknown kind": not all(r["failure"].isin(["", *FAILURES]).all() for r in ratings),
        "a judge is of an unknown kind": not set(study.judges.values()) <= set(JUDGE_KINDS),
        "a row has an unknown criterion": not all(r["criterion"].isin(criteria).all() for r in (*ratings, truths)),
        "a truth belongs to no item": not is_among(truths["tree"], trees["tree"]).all(),
        "a truth has an unknown source": not truths["source"].isin(TRUTH_SOURCES).all(),
    }
    for fault, present in faults.items():
        if present:
            raise ValueError(fault)
    for seen in study.retired["seen"].unique():
        StepView.from_json(seen)
    typed(list[Plan], study.plans)
    for text in {*trees["metadata"].unique(), *steps["metadata"].unique()} - {""}:
        typed(dict[str, str], json.loads(text))


def _has_a_blank(ratings: pd.DataFrame) -> bool:
    return bool(np.any(ratings["credence"].isna() & (ratings["choice"] == "") & (ratings["failure"] == "")))
