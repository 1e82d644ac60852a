"""Factored evaluation: a percentile ensembles each step, and the weakest step must beat the threshold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, starts_of
from voirdire.core.errors import VoirdireError
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import METRICS, Counts

GRID = np.arange(101)
# Interpolation can give 36.000000000000014 for 36, which would pass "> 36". Rounding agrees with exact fractions.
DECIMALS = 9
_SCORES_PER_BLOCK = 200_000


@dataclass(frozen=True)
class Setting:
    percentile: float = 25
    threshold: float = 50

    def __post_init__(self) -> None:
        for name, value in (("percentile", self.percentile), ("threshold", self.threshold)):
            if not 0 <= value <= 100:
                raise VoirdireError(f"The {name} must lie between 0 and 100, not {value:g}.")

    def __str__(self) -> str:
        return f"percentile {self.percentile:g}, threshold {self.threshold:g}"


def step_scores(cohort: Cohort, percentiles: Sequence[float] | Ints = GRID) -> Floats:
    """Percentiles × steps, by linear interpolation."""
    position = np.multiply.outer(np.asarray(percentiles) / 100, cohort.judgments_per_step - 1)
    below = position.astype(np.intp)
    position -= below
    below += cohort.step_starts
    low = cohort.credences[below]
    # At percentile 100 the next credence belongs to another step, but its weight is zero.
    high = cohort.credences.take(below + 1, mode="clip")
    return np.asarray(np.round(low + position * (high - low), DECIMALS))


def main_line(cohort: Cohort, scores: Floats) -> tuple[Floats, Ints]:
    """Fold each rebuttal branch into its head. Returns the scores left, and how many each tree has.

    A rebutting claim is as strong as its own weakest link, and leaves its parent 100 minus that strength.
    In scores that speak for the root, that is the maximum over the branch.
    """
    branches = cohort.branches
    if not branches.links:
        return scores, cohort.steps_per_tree
    folded = scores.copy()
    for child, parent in branches.links:
        combine = np.maximum if branches.against[parent] else np.minimum
        folded[:, parent] = combine(folded[:, parent], folded[:, child])
    return folded[:, branches.on_main_line], np.bincount(cohort.tree_of_step[branches.on_main_line])


def weakest_links(cohort: Cohort, scores: Floats) -> Floats:
    links, per_tree = main_line(cohort, scores)
    return np.minimum.reduceat(links, starts_of(per_tree), axis=1) if len(per_tree) else links


def in_blocks(
    cohort: Cohort, percentiles: Sequence[float] | Ints, score: Callable[[Sequence[float] | Ints], Floats]
) -> Floats:
    """Percentiles × trees, a few percentiles at a time, so that a large study needs little memory."""
    scores = np.empty((len(percentiles), len(cohort.tree_rows)))
    block = max(1, _SCORES_PER_BLOCK // max(1, len(cohort.step_rows)))
    for start in range(0, len(percentiles), block):
        scores[start : start + block] = score(percentiles[start : start + block])
    return scores


def tree_scores(cohort: Cohort, percentiles: Sequence[float] | Ints = GRID) -> Floats:
    """Percentiles × trees: each tree's weakest link."""
    return in_blocks(cohort, percentiles, lambda chosen: weakest_links(cohort, step_scores(cohort, chosen)))


def thresholds_beaten(scores: Floats) -> Ints:
    """How many of the thresholds 0 to 100 each score lies strictly above."""
    return np.ceil(scores).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A cohort's verdicts at one setting."""

    cohort: Cohort
    setting: Setting
    scores: Floats

    @property
    def accepted(self) -> Bools:
        return self.scores > self.setting.threshold

    @property
    def counts(self) -> Counts:
        return Counts.of(self.accepted, self.cohort.is_true, self.cohort.is_false)

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """A row a tree. `outcome` is tp, fp, fn or tn, and empty where the truth is unknown."""
        cohort, accepted = self.cohort, self.accepted
        cells = [accepted & cohort.is_true, accepted & cohort.is_false, cohort.is_true, cohort.is_false]
        return pd.DataFrame(
            {
                "tree": pd.Series(cohort.trees, dtype="str"),
                "claim": [cohort.study.root_claims.get(tree, "") for tree in cohort.trees],
                "truth": cohort.study.trees["truth"].array.take(cohort.tree_rows),
                "score": self.scores,
                "accepted": accepted,
                "outcome": np.select(cells, ["tp", "fp", "fn", "tn"], ""),
            }
        )

    def to_dict(self) -> dict[str, float | None]:
        return {**self.counts.to_dict(), **self.cohort.size}


def evaluate(cohort: Cohort, setting: Setting) -> Evaluation:
    return Evaluation(cohort, setting, tree_scores(cohort, [setting.percentile])[0])


def opening_threshold(cohort: Cohort) -> int:
    """The default, or the median tree's score where the default would accept no tree. The truth plays no part."""
    usual = evaluate(cohort, Setting())
    return int(Setting.threshold if usual.accepted.any() or not cohort.trees else np.median(usual.scores))


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every whole-number setting. Grids are indexed [percentile, threshold]."""

    cohort: Cohort
    scores: Floats
    tp: Ints
    fp: Ints

    @property
    def positives(self) -> int:
        return int(self.cohort.is_true.sum())

    @property
    def negatives(self) -> int:
        return int(self.cohort.is_false.sum())

    def counts(self, percentile: int, threshold: int) -> Counts:
        tp, fp = int(self.tp[percentile, threshold]), int(self.fp[percentile, threshold])
        return Counts(tp, fp, self.positives - tp, self.negatives - fp)

    def grid(self, metric: str) -> Floats:
        """The metric in every cell, with NaN where it is undefined."""
        if metric not in METRICS:
            raise VoirdireError(f"“{metric}” is not a metric. Choose one of: {', '.join(METRICS)}.")
        # The formulas of Counts hold for whole grids too.
        grids = Counts(self.tp, self.fp, self.positives - self.tp, self.negatives - self.fp)  # type: ignore[arg-type]
        hits, total = grids.fraction(metric)
        return np.asarray(np.divide(hits, total, out=np.full(self.tp.shape, np.nan), where=total > 0))

    def to_frame(self) -> pd.DataFrame:
        percentile, threshold = np.indices(self.tp.shape)
        grids = {
            "percentile": percentile,
            "threshold": threshold,
            "tp": self.tp,
            "fp": self.fp,
            "fn": self.positives - self.tp,
            "tn": self.negatives - self.fp,
            **{metric: self.grid(metric) for metric in METRICS},
        }
        return pd.DataFrame({name: np.asarray(grid).ravel() for name, grid in grids.items()})


def sweep(cohort: Cohort) -> Sweep:
    scores = tree_scores(cohort)
    beaten = thresholds_beaten(scores)
    return Sweep(cohort, scores, _accepted(beaten[:, cohort.is_true]), _accepted(beaten[:, cohort.is_false]))


def _accepted(beaten: Ints) -> Ints:
    histogram = np.array([np.bincount(row, minlength=len(GRID)) for row in beaten])
    return np.asarray(beaten.shape[1] - histogram.cumsum(axis=1))
