"""Means of a truth that is known only for a sample, by prediction-powered inference.

The checked items' mean, with each weighted by the inverse of its chance, is shifted by how much the judges' mean on all
items differs from theirs on the checked ones. A fitted factor says how far to lean on that shift, so that useless
judges cost nothing (Angelopoulos, Duchi and Zrnic's PPI++; in surveys, the regression estimator).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from voirdire.core.arrays import Bools, Floats, Ints, known_means
from voirdire.core.judgments.intervals import LEVEL, proportion_bounds

FEWEST_CHECKED = 5
# With so many checked items of each verdict and truth, or so many ratings, the normal interval needs no help.
_AMPLE_OF_EACH, _AMPLE_RATINGS = 10, 50


@dataclass(frozen=True, eq=False)
class Observations:
    """Parallel arrays, with an entry for each item or for each side of a pair.

    Attributes:
        said: The judges' value, or NaN.
        truth: NaN where it was not checked.
        chances: Of being drawn, or NaN. If none has one, the checked ones count as a uniform sample. Otherwise a
            checked one without a chance stands only for itself.
        groups: Entries with the same number are not independent.
        rating_span: The ends of the scale where the values are ratings; None where they are shares.
    """

    said: Floats
    truth: Floats
    chances: Floats
    groups: Ints
    rating_span: tuple[float, float] | None = None

    @cached_property
    def checked(self) -> Bools:
        return np.asarray(~np.isnan(self.truth))

    @cached_property
    def has_chances(self) -> bool:
        return not np.isnan(self.chances).all()

    @cached_property
    def stands_for(self) -> Floats:
        """How many entries each checked one stands for, up to a factor; 0 where that is only itself."""
        drawn = np.where(self.chances < 1, 1 / self.chances, 0) if self.has_chances else 1.0
        return np.asarray(self.checked * drawn)

    @property
    def span(self) -> tuple[float, float]:
        return (min(self.rating_span), max(self.rating_span)) if self.rating_span else (0, 1)

    def take(self, rows: Ints) -> Observations:
        return Observations(self.said[rows], self.truth[rows], self.chances[rows], self.groups[rows], self.rating_span)

    def thinned(self, checked: int, seed: int) -> Observations:
        """As if only so many of the `checked` entries had been, drawn uniformly with this `seed`."""
        hidden = np.random.default_rng(seed).permutation(np.flatnonzero(self.checked))[checked:]
        return replace(self, truth=np.where(np.bincount(hidden, minlength=len(self.truth)), np.nan, self.truth))


@dataclass(frozen=True)
class Means:
    """An entry for each key. `values` and their bounds are NaN where too few were checked.

    Attributes:
        errors: Standard errors. `cautious_values` and `cautious_errors` allow for what few checks could miss.
        pulls: A sparse matrix of groups × keys, whose product with itself is the covariance of the `values`.
        checked: How many entries were.
        trials: How many independent, equally weighted checks those are worth.
    """

    values: Floats
    low: Floats
    high: Floats
    errors: Floats
    cautious_values: Floats
    cautious_errors: Floats
    pulls: Any
    checked: Ints
    trials: Floats


def _by_group(values: Floats, groups: Ints, keys: Ints, size: int) -> Any:
    from scipy import sparse

    return sparse.csr_array((values, (groups, keys)), (int(groups.max(initial=0)) + 1, size))


def _solved(seen: Observations, stands_for: Floats, keys: Ints, size: int, level: float, lean: bool) -> Means:
    from scipy.special import ndtri, stdtrit

    def summed(values: Floats | Bools) -> Floats:
        return np.bincount(keys, values, size).astype(float)

    entries, checked = np.bincount(keys, minlength=size).clip(1), summed(seen.checked).astype(int)
    certain = seen.checked & (stands_for == 0)
    scaling = (entries - summed(certain)) / summed(stands_for).clip(1e-12)
    weights = (certain + stands_for * scaling[keys]) / entries[keys]
    said = np.nan_to_num(seen.said - known_means(keys, seen.said, size)[keys]) * lean
    truth = np.nan_to_num(seen.truth)
    truth_mean, said_mean = summed(weights * truth), summed(weights * said)
    together = summed(weights * truth * said) - truth_mean * said_mean
    spread = summed(said**2) / (entries - 1).clip(1)
    factor = np.clip(together / np.where(spread > 1e-12, spread, np.inf), 0, entries / (entries - checked).clip(1))
    values = (truth_mean - factor * said_mean).round(12)  # so that half of all items reads 0.5

    leaning = factor[keys] * said
    pulls = _by_group(leaning / entries[keys] + weights * (truth - leaning - values[keys]), seen.groups, keys, size)
    shares = _by_group(weights[seen.checked], seen.groups[seen.checked], keys[seen.checked], size)
    clusters, trials = np.bincount(shares.indices, minlength=size), 1 / shares.power(2).sum(axis=0).clip(1e-12)
    errors = np.sqrt(pulls.power(2).sum(axis=0))
    few, tail = (trials - 1).clip(1), (1 + level) / 2
    needs_t = (clusters < checked) | bool(seen.rating_span)
    widened = errors * np.where(needs_t, stdtrit(few, tail) / ndtri(tail) * np.sqrt(1 + 1 / few), 1)
    is_known = (summed(stands_for > 0) >= FEWEST_CHECKED) | (checked == entries)
    values, margins = np.where(is_known, values, np.nan), ndtri(tail) * widened
    return Means(values, values - margins, values + margins, errors, values, widened, pulls, checked, trials)


def _with_imagined(seen: Observations, keys: Ints, size: int) -> tuple[Observations, Floats, Ints]:
    """The keys with few checks, each with four more: judges who made no mistake on a few items would look flawless.

    As in Agresti and Coull's interval, an imagined item of each verdict and truth shows what the sample could have
    missed. It weighs as much as the checked items that weigh most on the result.
    """
    weights, (low, high) = seen.stands_for, seen.span
    usual = np.bincount(keys, weights**2, size) / np.bincount(keys, weights, size).clip(1e-12)
    rows = np.flatnonzero(weights)
    cells = keys[rows] * 4 + 2 * (seen.truth[rows] > (low + high) / 2) + (seen.said[rows] > (low + high) / 2)
    counts = np.bincount(cells, (weights[rows] / usual[keys[rows]]) ** 2, 4 * size).reshape(size, 4).round(6)
    is_thin = counts.sum(axis=1) < _AMPLE_RATINGS if seen.rating_span else counts.min(axis=1) < _AMPLE_OF_EACH
    thin, own = np.flatnonzero(is_thin), np.flatnonzero(is_thin[keys])
    inset = (high - low) / 4 * bool(seen.rating_span)
    said, truth = (
        np.tile(np.where(is_high, high - inset, low + inset), len(thin)) for is_high in np.indices((2, 2)).reshape(2, 4)
    )
    groups = np.r_[seen.groups[own], seen.groups.max(initial=0) + 1 + np.arange(len(said))]
    more = replace(seen, said=np.r_[seen.said[own], said], truth=np.r_[seen.truth[own], truth], groups=groups)
    return more, np.r_[weights[own], np.repeat(usual[thin], 4)], np.r_[keys[own], np.repeat(thin, 4)]


def corrected_means(seen: Observations, keys: Ints, size: int, level: float = LEVEL, *, lean: bool = True) -> Means:
    """The mean truth of the entries `seen` for each of the `size` numbers in `keys`, with bounds at `level`.

    Without `lean`, the judges are not used.
    """
    found = _solved(seen, seen.stands_for, keys, size, level, lean)
    wary = _solved(*_with_imagined(seen, keys, size), size, level, lean)
    low, high = np.fmin(found.low, wary.low), np.fmax(found.high, wary.high)
    if not seen.rating_span:  # where the judges play no part, a share has its exact interval
        share, is_plain = np.nan_to_num(found.values).clip(0, 1), (found.checked == np.bincount(keys, minlength=size))
        by_spread = share * (1 - share) / found.cautious_errors.clip(1e-9) ** 2
        trials = np.where(found.errors > 1e-9, by_spread, found.trials)
        exact = proportion_bounds(share * trials, trials, level)
        low, high = (np.where(is_plain | (not lean), *ends) for ends in zip(exact, (low, high), strict=True))
    values, low, high = (np.clip(part + 0 * found.values, *seen.span) for part in (found.values, low, high))
    wary_values = np.where(np.isnan(wary.values + values), values, wary.values)
    errors = np.maximum(found.cautious_errors, wary.cautious_errors)
    return replace(found, values=values, low=low, high=high, cautious_values=wary_values, cautious_errors=errors)
