"""Where steps have a truth of their own: how well the steps are ranked, and how often the first error is located."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools
from voirdire.core.errors import CannotCompute
from voirdire.core.frames import records
from voirdire.core.judgments.auroc import area_under_curve, auroc
from voirdire.core.judgments.intervals import Estimate
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Evaluation
from voirdire.core.words import count, interval

FIRST_ERRORS = {
    "located": "First error located",
    "early": "Flagged too early",
    "late": "Flagged too late",
    "missed": "No step flagged",
}
_OF_A_JUDGE = ("steps", "step_auroc", "low", "high", "flawed", "located")


@dataclass(frozen=True)
class ChainScores:
    """A chain's first error is located when it is the first step whose score is at or below the threshold.

    Attributes:
        step_auroc: None unless there are both sound and flawed steps.
        steps: How many steps have a truth.
        flawed: The chains with a known error. Each is `located`, flagged `early` or `late`, or `missed`.
    """

    step_auroc: Estimate | None
    steps: int
    flawed: int
    located: int
    early: int
    late: int
    missed: int

    @property
    def conclusion(self) -> str:
        area, steps = self.step_auroc, count(self.steps, "step")
        ranking = (
            f"Step AUROC is {interval(area.value, area.low, area.high)}, on {steps} of known truth."
            if area
            else f"Step AUROC needs both sound and flawed steps, and the {steps} of known truth are all of one kind."
        )
        if not self.flawed:
            return f"No chain has a known error to locate. {ranking}"
        return (
            f"The panel locates the first error in {self.located:,} of {count(self.flawed, 'flawed chain')}. It flags "
            f"an earlier step in {self.early:,}, only a later one in {self.late:,}, and none in {self.missed:,}. "
            f"{ranking}"
        )

    def to_dict(self) -> dict[str, float | None]:
        area = self.step_auroc
        bounds = {"step_auroc": area and area.value, "low": area and area.low, "high": area and area.high}
        return {**vars(self), **bounds}


def step_truths(cohort: Cohort) -> tuple[Bools, Bools]:
    """Which steps of `cohort` are known to be sound, and which flawed. A true rebuttal is a flaw."""
    truth = cohort.study.steps["step_truth"].to_numpy(float, na_value=np.nan)[cohort.step_rows]
    truth = np.where(cohort.branches.against, 1 - truth, truth)
    return truth == 1, truth == 0


def has_step_truths(cohort: Cohort) -> bool:
    """Whether any step of `cohort` has a truth of its own."""
    return bool(cohort.study.steps["step_truth"].notna().to_numpy()[cohort.step_rows].any())


def _steps(cohort: Cohort) -> pd.DataFrame:
    """A row a step. `place` rises along each chain; steps without a position stand in the order of the file."""
    if not has_step_truths(cohort):
        raise CannotCompute("No step here has a truth of its own. Import one as `step_truth`, or give the first error.")
    (sound, flawed), trees = step_truths(cohort), cohort.tree_of_step
    place = cohort.study.steps["position"].take(cohort.step_rows).rank(method="first").to_numpy()
    length = cohort.steps_per_tree[trees]
    return pd.DataFrame({"tree": trees, "length": length, "place": place, "sound": sound, "flawed": flawed})


def _in_full(steps: pd.DataFrame) -> pd.DataFrame:
    return steps[steps.groupby("tree")["place"].transform("size") == steps["length"]]


def _scored(steps: pd.DataFrame, threshold: float) -> ChainScores:
    """From some of the `steps`, each with a score. An error is looked for only in a chain that is there in full."""
    known, area = steps[steps["sound"] | steps["flawed"]], None
    if known["sound"].nunique() == 2:
        area = auroc(*(known[column].to_numpy() for column in ("score", "sound", "tree")))
    found = _first_errors(steps, threshold)
    return ChainScores(area, len(known), len(found), **{name: int((found == name).sum()) for name in FIRST_ERRORS})


def _first_errors(steps: pd.DataFrame, threshold: float) -> pd.Series:
    whole = _in_full(steps)
    error, flag = (
        whole[rows].groupby("tree")["place"].min() for rows in (whole["flawed"], whole["score"] <= threshold)
    )
    gap = flag.reindex(error.index) - error
    return pd.Series(np.select([gap == 0, gap < 0, gap > 0], list(FIRST_ERRORS)[:3], "missed"), gap.index)


def first_error_outcomes(evaluation: Evaluation) -> dict[str, str]:
    """A key of FIRST_ERRORS for each flawed chain of the `evaluation`."""
    steps = _steps(evaluation.cohort).assign(score=evaluation.step_scores)
    return {evaluation.cohort.trees[i]: found for i, found in _first_errors(steps, evaluation.step_threshold).items()}


def _judge_row(cohort: Cohort, steps: pd.DataFrame, threshold: float) -> dict[str, Any]:
    """Step AUROC is on the `steps` that one judge scored. A chain that they scored in full counts by its weakest."""
    found, weakest = _scored(steps, threshold).to_dict(), _in_full(steps).groupby("tree")["score"].min()
    scores, true, false = weakest.to_numpy(), cohort.is_true[weakest.index], cohort.is_false[weakest.index]
    area = area_under_curve(scores[true | false], true[true | false]) if true.any() and false.any() else np.nan
    counts = Counts.of(scores > threshold, true, false)
    kept = {name: np.nan if found[name] is None else found[name] for name in _OF_A_JUDGE}
    return {**kept, "tree_auroc": area, "tp": counts.tp, "fp": counts.fp}


@dataclass(frozen=True, eq=False)
class Chains:
    """The `panel`'s scores beside those of its `judges`, each alone and the best step AUROC first."""

    panel: ChainScores
    judges: pd.DataFrame
    provenance: str

    @classmethod
    def of(cls, evaluation: Evaluation) -> Chains:
        """At the setting of `evaluation`."""
        cohort, threshold, steps = evaluation.cohort, evaluation.step_threshold, _steps(evaluation.cohort)
        judged, names = steps.take(cohort.step_of_judgment).assign(score=cohort.credences), list(cohort.study.judges)
        each = judged.reset_index(drop=True).groupby(cohort.judge_of_judgment)
        judges = pd.DataFrame([{"judge": names[judge], **_judge_row(cohort, own, threshold)} for judge, own in each])
        judges = judges.sort_values("step_auroc", ascending=False, kind="stable", ignore_index=True)
        return cls(_scored(steps.assign(score=evaluation.step_scores), threshold), judges, cohort.study.provenance)

    @property
    def conclusion(self) -> str:
        return self.panel.conclusion

    def to_dict(self) -> dict[str, Any]:
        return {**self.panel.to_dict(), "judges": {row.pop("judge"): row for row in records(self.judges)}}

    def to_frame(self) -> pd.DataFrame:
        return self.judges
