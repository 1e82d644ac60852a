"""Intervals that hold their level at any size: for a proportion, and for a paired difference of two.

Both are exact in the binomial case, so they err on the wide side. Outcomes that come in clusters, such as one item in
two orders or the steps of one tree, count for fewer independent trials (Korn and Graubard's effective sample size).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute

LEVEL = 0.95


@dataclass(frozen=True)
class Estimate:
    """A value and the ends of its interval."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 or -1 where the whole interval lies on that side of zero; else 0."""
        return int(self.low > 0) - int(self.high < 0)

    def named(self, name: str, prefix: str = "") -> dict[str, float]:
        """As cells of a row: the value under `name`, and its bounds under low and high after `prefix`."""
        return {name: self.value, f"{prefix}low": self.low, f"{prefix}high": self.high}


def _quantiles(hits: Any, total: Any, at: Any, *, upper: bool) -> Floats:
    """Of the lower or upper confidence distribution of a binomial proportion."""
    from scipy.special import betaincinv

    misses = np.maximum(total - hits, 0)
    if upper:
        return np.where(misses > 1e-9, betaincinv(hits + 1, np.maximum(misses, 1e-9), at), 1.0)
    return np.where(hits > 1e-9, betaincinv(np.maximum(hits, 1e-9), misses + 1, at), 0.0)


def proportion_bounds(hits: ArrayLike, total: ArrayLike, level: float = LEVEL) -> tuple[Floats, Floats]:
    """Clopper and Pearson's bounds for arrays of `hits` out of `total`, which need not be whole."""
    hits, total, tail = np.asarray(hits, dtype=float), np.asarray(total, dtype=float), (1 - level) / 2
    return _quantiles(hits, total, tail, upper=False), _quantiles(hits, total, 1 - tail, upper=True)


def proportion(hits: float, total: float, level: float = LEVEL) -> Estimate:
    """The share of `hits` among `total` independent trials, with its exact interval."""
    if total <= 0:
        raise CannotCompute("There is nothing to count, so the share is undefined.")
    low, high = proportion_bounds(hits, total, level)
    return Estimate(hits / total, float(low), float(high))


def shares_and_trials(keys: Ints, clusters: Ints, hits: Floats | Bools, size: int) -> tuple[Floats, Floats]:
    """The mean of `hits` for each key, and how many independent trials it is worth; NaN and 0 for an absent key.

    Args:
        keys: Whose outcome each one is, such as a judge or a slice, numbered below `size`.
        clusters: Outcomes with one key and one cluster are not independent.
        hits: Outcomes from 0 to 1.
        size: How many keys there are.
    """
    width = int(clusters.max(initial=0)) + 1
    cells, cell_of = np.unique(keys.astype(np.int64) * width + clusters, return_inverse=True)
    owner, cell_hits, cell_size = cells // width, np.bincount(cell_of, hits), np.bincount(cell_of)
    total, count = np.bincount(keys, minlength=size), np.bincount(owner, minlength=size)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = np.bincount(keys, hits, size) / total
        scatter = np.bincount(owner, (cell_hits - share[owner] * cell_size) ** 2, size)
        # Few clusters can look independent by luck, so two that agree wholly within themselves are added to them.
        spread, fewest = share * (1 - share), total**2 / np.bincount(owner, cell_size**2.0, size)
        effect = (scatter / spread / total * count + 2 * total / fewest) / (count + 2)
        return share, np.nan_to_num(np.where(spread > 1e-12, np.clip(total / effect, fewest, total), fewest))


def clustered_shares(
    keys: Ints, clusters: Ints, hits: Floats | Bools, size: int, level: float = LEVEL
) -> tuple[Floats, Floats, Floats]:
    """Each key's share and its bounds at `level`, or NaN. The other arguments are those of `shares_and_trials`."""
    share, trials = shares_and_trials(keys, clusters, hits, size)
    low, high = proportion_bounds(np.nan_to_num(share) * trials, trials, level)
    return share, np.where(trials > 0, low, np.nan), np.where(trials > 0, high, np.nan)


def mean_share(hits: Floats | Bools, clusters: Ints | None = None, level: float = LEVEL) -> Estimate:
    """The mean of `hits`, which run from 0 to 1. Those with the same number in `clusters` are not independent."""
    if not len(hits):
        raise CannotCompute("There is nothing to count, so the share is undefined.")
    clusters = np.arange(len(hits)) if clusters is None else clusters
    return Estimate(*(float(part[0]) for part in clustered_shares(np.zeros(len(hits), int), clusters, hits, 1, level)))


def paired_difference(
    first: Floats | Bools, second: Floats | Bools, clusters: Ints | None = None, level: float = LEVEL
) -> Estimate:
    """The mean of `first` minus that of `second`, which hold each item's outcome from 0 to 1.

    The interval is Fay and Lumbard's melded one: it leaves out zero just when the exact McNemar test rejects.
    Items with the same number in `clusters` are not independent.
    """
    differences = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    if not len(differences):
        raise CannotCompute("The two have no item in common, so they cannot be compared.")
    value, effect = float(differences.mean()), _design_effect(differences, clusters)
    wins, losses = (float(np.maximum(side, 0).sum()) / effect for side in (differences, -differences))
    total, tail = len(differences) / effect, (1 - level) / 2
    low, high = _melded_low(wins, losses, total, tail), -_melded_low(losses, wins, total, tail)
    return Estimate(value, min(low, value), max(high, value))


def joined_difference(one: Estimate, other: Estimate, correlation: float) -> Estimate:
    """`one` minus `other`, with their own intervals joined by the `correlation` of the two (Zou and Donner)."""

    def joined(a: float, b: float) -> float:
        return float(np.sqrt(max(0, a * a + b * b - 2 * correlation * a * b)))

    value = one.value - other.value
    low = value - joined(one.value - one.low, other.high - other.value)
    return Estimate(value, low, value + joined(one.high - one.value, other.value - other.low))


def _design_effect(differences: Floats, clusters: Ints | None) -> float:
    """How many times the clusters raise the variance of the mean; at least 1."""
    if clusters is None:
        return 1.0
    sizes = np.bincount(clusters)
    count, worst = np.count_nonzero(sizes), float(sizes @ sizes) / len(differences)
    spread = np.abs(differences).sum() - len(differences) * differences.mean() ** 2
    if spread < 1e-12:
        return worst
    observed = (np.bincount(clusters, differences - differences.mean()) ** 2).sum() / spread
    return float(np.clip((observed * count + 2 * worst) / (count + 2), 1, worst))


def _melded_low(wins: float, losses: float, total: float, tail: float) -> float:
    """The `tail` quantile of (share of items that differ) × (2 × share of those that are wins − 1)."""
    from scipy.optimize import brentq
    from scipy.special import betainc

    def win_share_below(bound: Any) -> Any:
        return betainc(wins, losses + 1, np.clip(bound, 0, 1)) if wins > 1e-9 else np.asarray(bound >= 0, dtype=float)

    ahead = win_share_below(0.5) < tail
    differing = _quantiles(wins + losses, total, (np.arange(400) + 0.5) / 400, upper=not ahead).clip(1e-12)

    def excess(difference: float) -> float:
        return float(np.mean(win_share_below((1 + difference / differing) / 2))) - tail

    if not ahead and excess(-1) >= 0:
        return -1.0
    return float(brentq(excess, *((0, 1) if ahead else (-1, 0)), xtol=1e-9))
