"""Who has judged how much."""

import numpy as np
import pandas as pd

from voirdire.core.trees.study import STEP_KEY, Study


def coverage(study: Study) -> pd.DataFrame:
    """Each step, with its count of judgments by people."""
    by_people = study.judgments["judge"].map(study.judges) == "person"
    counts = np.bincount(study.judgments["step_row"][by_people], minlength=len(study.steps))
    return study.steps[STEP_KEY].assign(judgments=counts)


def judgments_per_judge(study: Study) -> dict[str, int]:
    return dict(study.judgments["judge"].value_counts().to_dict())


def judges_by_kind(study: Study) -> pd.DataFrame:
    """A row for each model and detective, and one for all people or simulated judges."""
    done = judgments_per_judge(study)
    groups = {"person": "all people", "simulated": "all simulated judges"}
    rows = [(groups.get(kind, judge), kind, done.get(judge, 0)) for judge, kind in study.judges.items()]
    frame = pd.DataFrame(rows, columns=["Judged so far by", "Kind", "Judgments"])
    return frame.groupby(["Judged so far by", "Kind"], as_index=False, sort=False).sum()
