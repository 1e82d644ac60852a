"""Where steps have a truth of their own: how well the steps are ranked, and how often the first error is located."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute
from voirdire.core.frames import records
from voirdire.core.judgments.auroc import area_under_curve, auroc
from voirdire.core.judgments.intervals import Estimate
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Evaluation
from voirdire.core.words import count, interval

_NOWHERE = np.iinfo(np.int64).max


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


def _require_step_truths(cohort: Cohort) -> tuple[Bools, Bools]:
    if not has_step_truths(cohort):
        raise CannotCompute("No step here has a truth of its own. Import one as `step_truth`, or give the first error.")
    return step_truths(cohort)


def _places(cohort: Cohort) -> Ints:
    """Numbers that rise along each chain. Steps without a position stand in the order of the file."""
    return np.argsort(np.argsort(cohort.study.steps["position"].to_numpy()[cohort.step_rows], kind="stable"))


def _first(trees: Ints, places: Ints, tree_count: int) -> Ints:
    first = np.full(tree_count, _NOWHERE)
    np.minimum.at(first, trees, places)
    return first


def score_chains(evaluation: Evaluation) -> ChainScores:
    """The panel's step scores in `evaluation` against the steps' own truths."""
    cohort, scores = evaluation.cohort, evaluation.step_scores
    (sound, flawed), trees, places = _require_step_truths(cohort), cohort.tree_of_step, _places(cohort)
    known, flagged = sound | flawed, scores <= evaluation.setting.threshold
    error, flag = (_first(trees[steps], places[steps], len(cohort.trees)) for steps in (flawed, flagged))
    error, flag = error[error != _NOWHERE], flag[error != _NOWHERE]
    return ChainScores(
        step_auroc=auroc(scores[known], sound[known], trees[known]) if sound.any() and flawed.any() else None,
        steps=int(known.sum()),
        flawed=len(error),
        located=int((flag == error).sum()),
        early=int((flag < error).sum()),
        late=int(((flag > error) & (flag != _NOWHERE)).sum()),
        missed=int((flag == _NOWHERE).sum()),
    )


def _area(scores: Floats, true: Bools, false: Bools) -> float:
    return area_under_curve(scores[true | false], true[true | false]) if true.any() and false.any() else np.nan


def chains_by_judge(cohort: Cohort, threshold: float) -> pd.DataFrame:
    """A row for each judge of `cohort` alone, best step AUROC first, with steps flagged at or below `threshold`.

    Step AUROC is on the steps that the judge rated. The other figures are on the chains that the judge rated in full,
    each scored by its weakest link.
    """
    (sound, flawed), places, names = _require_step_truths(cohort), _places(cohort), list(cohort.study.judges)
    error = _first(cohort.tree_of_step[flawed], places[flawed], len(cohort.trees))
    rows: list[dict[str, Any]] = []
    for judge, own in pd.Series(cohort.credences).groupby(cohort.judge_of_judgment):
        steps, credences = cohort.step_of_judgment[own.index], own.to_numpy()
        trees, starts, tree_of, rated = np.unique(cohort.tree_of_step[steps], True, True, True)
        in_full, flagged = rated == cohort.steps_per_tree[trees], credences <= threshold
        weakest, flag = (
            np.minimum.reduceat(credences, starts),
            _first(tree_of[flagged], places[steps[flagged]], len(trees)),
        )
        true, false = cohort.is_true[trees] & in_full, cohort.is_false[trees] & in_full
        has_error, counts = in_full & (error[trees] != _NOWHERE), Counts.of(weakest > threshold, true, false)
        known = (sound | flawed)[steps]
        area = Estimate(np.nan, np.nan, np.nan)
        if sound[steps].any() and flawed[steps].any():
            area = auroc(credences[known], sound[steps][known], tree_of[known])
        rows.append(
            {
                "judge": names[judge],
                "steps": int(known.sum()),
                "step_auroc": area.value,
                "low": area.low,
                "high": area.high,
                "flawed": int(has_error.sum()),
                "located": int((has_error & (flag == error[trees])).sum()),
                "tree_auroc": _area(weakest, true, false),
                "tp": counts.tp,
                "fp": counts.fp,
            }
        )
    return pd.DataFrame(rows).sort_values("step_auroc", ascending=False, kind="stable", ignore_index=True)


@dataclass(frozen=True, eq=False)
class Chains:
    """The `panel`'s scores beside those of its `judges`, as `chains_by_judge` gives them."""

    panel: ChainScores
    judges: pd.DataFrame
    provenance: str

    @classmethod
    def of(cls, evaluation: Evaluation) -> Chains:
        """At the setting of `evaluation`."""
        cohort = evaluation.cohort
        judges = chains_by_judge(cohort, evaluation.setting.threshold)
        return cls(score_chains(evaluation), judges, cohort.study.provenance)

    @property
    def conclusion(self) -> str:
        return self.panel.conclusion

    def to_dict(self) -> dict[str, Any]:
        return {**self.panel.to_dict(), "judges": {row.pop("judge"): row for row in records(self.judges)}}

    def to_frame(self) -> pd.DataFrame:
        return self.judges
