"""Factored evaluation: a rule scores each step and then each tree, and the tree's score must beat the threshold."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, group_means
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.correction import Observations
from voirdire.core.judgments.estimation import ShareEstimate, estimate
from voirdire.core.judgments.intervals import LEVEL
from voirdire.core.judgments.quantities import Quantity
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import METRICS, Counts
from voirdire.core.trees.rules import Percentiles, Rule

GRID = np.arange(101)


def exact(value: float) -> float:
    """`value` as an int where it is whole, so that it prints as a user would type it."""
    return int(value) if value == int(value) else float(value)


@dataclass(frozen=True)
class Setting:
    """The percentile plays no part under a step rule that has none."""

    percentile: float = 25
    threshold: float = 50

    def __post_init__(self) -> None:
        for name, value in (("percentile", self.percentile), ("threshold", self.threshold)):
            if not 0 <= value <= 100:
                raise VoirdireError(f"The {name} must lie between 0 and 100, not {value:g}.")

    def __str__(self) -> str:
        return f"percentile {self.percentile:g}, threshold {exact(self.threshold)}"


def describe_setting(cohort: Cohort, setting: Setting) -> str:
    """`setting` in words, with the rule of `cohort` where that is not the default."""
    rule = Rule.of(cohort)
    text = str(setting) if rule.step.uses_percentile else f"threshold {exact(setting.threshold)}"
    return text if rule.is_default else f"{text} ({rule.name})"


def tree_scores(cohort: Cohort, percentiles: Percentiles = GRID) -> Floats:
    """`percentiles` × trees, under the rule of `cohort`. All rows are the same where it has no percentile."""
    return np.broadcast_to(Rule.of(cohort).scores(cohort, percentiles), (len(percentiles), len(cohort.tree_rows)))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A cohort's verdicts at one setting. `scores` are the trees'; `step_scores` speak for the root."""

    cohort: Cohort
    setting: Setting
    scores: Floats
    step_scores: Floats

    @property
    def accepted(self) -> Bools:
        return self.scores > self.setting.threshold

    @property
    def step_threshold(self) -> float:
        """At or below this, a step is flagged. Only a weakest link is on the scale of the steps."""
        return self.setting.threshold if Rule.of(self.cohort).takes_weakest_link else Setting.threshold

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
                "claim": [cohort.headlines.get(tree, "") for tree in cohort.trees],
                "truth": cohort.truths.array.take(cohort.tree_rows),
                "score": self.scores,
                "accepted": accepted,
                "outcome": np.select(cells, ["tp", "fp", "fn", "tn"], ""),
            }
        )

    @cached_property
    def quantity(self) -> Quantity:
        """The share of true trees, as these verdicts and the known truths have it."""
        cohort, study, rows = self.cohort, self.cohort.study, self.cohort.tree_rows
        if cohort.missing_truth and not study.scale.has_threshold:
            raise CannotCompute(cohort.missing_truth)
        said, truth = self.accepted.astype(float), np.where(cohort.has_truth, cohort.is_true, np.nan)
        in_favour = group_means(cohort.step_of_judgment, (cohort.credences > self.step_threshold) * 1.0)
        return Quantity(
            Observations(said, truth, study.chances[rows], pd.factorize(study.groups[rows])[0]),
            said,
            np.bincount(cohort.tree_of_step, (in_favour > 0) & (in_favour < 1), len(rows)) > 0,
            study.metadata.take(rows),
            noun=study.noun,
            provenance=study.provenance,
            judges=tuple(np.array(list(study.judges))[np.unique(cohort.judge_of_judgment)].tolist()),
            sampling=study.sample.describe(),
        )

    def share_true(self, confidence: float = LEVEL) -> ShareEstimate:
        """These verdicts, corrected by the trees of known truth, with an interval at `confidence`."""
        return estimate(self.quantity, confidence)

    def among(self, trees: slice) -> Evaluation:
        """A run of the cohort's `trees` with the scores that they have here, where a rule may draw on all trees."""
        cohort = self.cohort.narrowed(self.cohort.trees[trees])
        steps = np.isin(self.cohort.step_rows, cohort.step_rows)
        return Evaluation(cohort, self.setting, self.scores[trees], self.step_scores[steps])

    def to_dict(self) -> dict[str, float | None]:
        return {**self.counts.to_dict(), **self.cohort.size}


def evaluate(cohort: Cohort, setting: Setting) -> Evaluation:
    """The verdicts on `cohort`, under its rule, at `setting`."""
    rule = Rule.of(cohort)
    steps = rule.step_scores(cohort, [setting.percentile])
    return Evaluation(cohort, setting, rule.combine(cohort, steps)[0], steps[0])


@dataclass(frozen=True, eq=False)
class Sweep:
    """Every whole percentile with some rising `thresholds`. Grids are indexed [percentile, threshold's position]."""

    cohort: Cohort
    scores: Floats
    tp: Ints
    fp: Ints
    thresholds: Floats | Ints

    @property
    def has_whole_thresholds(self) -> bool:
        """Whether each threshold is its own position."""
        return np.array_equal(self.thresholds, GRID)

    @property
    def positives(self) -> int:
        return int(self.cohort.is_true.sum())

    @property
    def negatives(self) -> int:
        return int(self.cohort.is_false.sum())

    def counts(self, percentile: int, threshold: int) -> Counts:
        """In the cell of `percentile` and of the threshold at the position `threshold`."""
        tp, fp = int(self.tp[percentile, threshold]), int(self.fp[percentile, threshold])
        return Counts(tp, fp, self.positives - tp, self.negatives - fp)

    def grid(self, metric: str) -> Floats:
        """The `metric` in every cell, with NaN where it is undefined."""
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
            "threshold": self.thresholds[threshold],
            "tp": self.tp,
            "fp": self.fp,
            "fn": self.positives - self.tp,
            "tn": self.negatives - self.fp,
            **{metric: self.grid(metric) for metric in METRICS},
        }
        return pd.DataFrame({name: np.asarray(grid).ravel() for name, grid in grids.items()})


def sweep(cohort: Cohort) -> Sweep:
    """The counts of `cohort` at every whole percentile and threshold."""
    return sweep_at(cohort, tree_scores(cohort), GRID)


def sweep_at(cohort: Cohort, scores: Floats, thresholds: Floats | Ints) -> Sweep:
    """The counts of `cohort`, whose `tree_scores` are `scores`, at some rising `thresholds`."""
    if thresholds is GRID:
        beaten = np.ceil(scores).astype(np.int8)
    else:
        beaten = np.array([np.searchsorted(thresholds, row).astype(np.int8) for row in scores])
    tp, fp = (count_accepted(beaten[:, among], len(thresholds)) for among in (cohort.is_true, cohort.is_false))
    return Sweep(cohort, scores, tp, fp, thresholds)


def count_accepted(beaten: Ints, width: int) -> Ints:
    """Rows × `width` thresholds: the trees above each. `beaten` says how many thresholds each tree lies above."""
    histogram = np.array([np.bincount(row, minlength=width)[:width] for row in beaten])
    return np.asarray(beaten.shape[1] - histogram.cumsum(axis=1))
