"""Which thresholds to try and to draw: the whole numbers, and others from the data where those cannot separate it.

No truth enters here, so these choices cannot leak into a held-out score.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import GRID, Setting, Sweep, evaluate, exact, sweep_at, tree_scores
from voirdire.core.trees.rules import Rule

_MOST_FROM_DATA = 200
_OPENING_PERCENTILES = (25, 50, 75, 100)


@dataclass(frozen=True, eq=False)
class Thresholds:
    """The thresholds to try on each row of scores.

    Attributes:
        values: Rows × thresholds, rising. A short row ends in repeats of 100.
        beaten: Rows × trees: how many of its row's thresholds each score lies strictly above.
    """

    values: Floats
    beaten: Ints

    @property
    def offered(self) -> Bools:
        """Rows × thresholds: False for the repeats that fill a short row."""
        return np.asarray(np.diff(self.values, prepend=-1) > 0)

    @classmethod
    def stacked(cls, parts: Sequence[Thresholds]) -> Thresholds:
        """The rows of all the `parts`, which cover the same trees."""
        rows = [row for part in parts for row in part.values]
        return cls(_filled(rows), np.concatenate([part.beaten for part in parts]))

    def row(self, row: int) -> Thresholds:
        """One `row` alone."""
        return Thresholds(self.values[row : row + 1], self.beaten[row : row + 1])


def _filled(rows: Sequence[Floats]) -> Floats:
    values = np.full((len(rows), max(map(len, rows))), 100.0)
    for filled, row in zip(values, rows, strict=True):
        filled[: len(row)] = row
    return values


def candidate_thresholds(cohort: Cohort, rule: Rule, scores: Floats) -> Thresholds:
    """The whole numbers, and a threshold between any two `scores` of a row that lie between the same whole numbers.

    Under the default `rule` that holds only where the judges of `cohort` themselves drew finer distinctions. What
    interpolation puts between whole credences is no finer than they are, and the percentiles already search it.
    """
    finer = np.ones(len(GRID), dtype=bool)
    if rule.is_default:
        stated = np.unique(cohort.credences)
        finer = np.bincount(np.ceil(stated).astype(int), minlength=len(GRID)) > 1
    if not finer.any():
        return Thresholds(np.broadcast_to(GRID, (len(scores), len(GRID))), np.ceil(scores).astype(np.int16))
    rows = [np.union1d(GRID, _cuts(np.unique(row), finer)) for row in scores]
    beaten = [np.searchsorted(values, row).astype(np.int16) for values, row in zip(rows, scores, strict=True)]
    return Thresholds(_filled(rows), np.array(beaten))


def _cuts(distinct: Floats, finer: Bools) -> Floats:
    low, high = distinct[:-1], distinct[1:]
    unseparated = (np.ceil(low) == np.ceil(high)) & finer[np.ceil(high).astype(int)]
    low, high = low[unseparated], high[unseparated]
    if len(low) > _MOST_FROM_DATA:
        # The widest gap in each stretch of scores, since a border between true and false trees tends to be one.
        stretch = np.arange(len(low)) * _MOST_FROM_DATA // len(low)
        widest = np.lexsort((low - high, stretch))[np.flatnonzero(np.diff(stretch, prepend=-1))]
        low, high = low[widest], high[widest]
    return _short_numbers_between(low, high)


def _short_numbers_between(low: Floats, high: Floats) -> Floats:
    """For each pair a number of few digits, at least `low` and below `high`."""
    middle, found = (low + high) / 2, low
    gap_decimal = -np.floor(np.log10(np.maximum(high - low, 1e-300))).astype(int)
    for decimals in (gap_decimal + 1, gap_decimal, gap_decimal - 1):
        short = np.array(list(map(round, middle.tolist(), decimals.tolist())))
        found = np.where((low <= short) & (short < high), short, found)
    return found


def _is_crowded(scores: Floats) -> bool:
    """Whether most of the different scores lie between the same two whole numbers."""
    distinct = np.unique(scores)
    fullest = np.bincount(np.ceil(distinct).astype(int)).max(initial=0)
    return bool(fullest > max(2, len(distinct) / 2) or fullest == len(distinct) == 2)


def _quantile_thresholds(scores: Floats) -> Floats:
    distinct = np.unique(scores)
    quantiles = np.quantile(distinct, np.linspace(0, 1, len(GRID) - 1))
    # 0 accepts every tree that anything accepts, and the last threshold accepts none.
    return np.concatenate([[0], _short_numbers_between(quantiles[:-1], quantiles[1:]), [np.ceil(distinct[-1])]])


def drawn_sweep(cohort: Cohort) -> Sweep:
    """The sweep of `cohort` for sliders and heatmaps: at whole thresholds, or at quantiles of crowded scores."""
    scores = tree_scores(cohort)
    is_crowded = _is_crowded(scores[int(Setting.percentile)])
    return sweep_at(cohort, scores, _quantile_thresholds(scores[::5]) if is_crowded else GRID)


def with_threshold(sweep: Sweep, threshold: float) -> Sweep:
    """`sweep` with `threshold` among its own, so that a slider can stand exactly there."""
    if threshold in sweep.thresholds:
        return sweep
    return sweep_at(sweep.cohort, sweep.scores, np.union1d(sweep.thresholds, threshold))


def opening_setting(cohort: Cohort) -> Setting:
    """The default setting, or else a near one that tells the trees of `cohort` apart. The truth plays no part."""
    # Models' credences are seldom centred on 50, so for them a default that accepts only a few trees is no better.
    only_models = set(cohort.study.judges.values()) <= {"model", "detective"}
    too_few = len(cohort.trees) / 4 if only_models else 0
    for percentile in _OPENING_PERCENTILES if cohort.trees else ():
        scores = evaluate(cohort, Setting(percentile)).scores
        if _is_crowded(scores) and not scores.min() <= Setting.threshold < scores.max():
            distinct = np.unique(scores)
            middle = distinct[len(distinct) // 2 - 1 :]
            return Setting(percentile, exact(_short_numbers_between(middle[:1], middle[1:2])[0]))
        if (scores > Setting.threshold).sum() > too_few:
            return Setting(percentile)
        if scores.min() < scores.max():
            return Setting(percentile, min(int(np.median(scores)), int(np.ceil(scores.max())) - 1))
    return Setting()
