"""How well scores rank what is true above what is false."""

import numpy as np

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.judgments.intervals import Estimate, joined_difference

_Z = 1.959963984540054


def _placements(scores: Floats, truth: Bools) -> tuple[Floats, Floats]:
    """DeLong's components: the share of the other class that each item is rightly ranked against."""

    def share_below(values: Floats, others: Floats) -> Floats:
        others = np.sort(others)
        return (np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")) / (2 * len(others))

    return share_below(scores[truth], scores[~truth]), 1 - share_below(scores[~truth], scores[truth])


def _variance(true: Floats, false: Floats) -> float:
    return float(sum(side.var(ddof=1) / len(side) for side in (true, false) if len(side) > 1))


def _clustered_variance(true: Floats, false: Floats, clusters: Ints) -> float:
    """Obuchowski's, with `clusters` in the order of `true` and then `false`."""
    deviations = np.concatenate([(side - side.mean()) / len(side) for side in (true, false)])
    count = len(np.unique(clusters))
    return float((np.bincount(clusters, deviations) ** 2).sum() * count / max(1, count - 1))


def _score_bounds(area: float, true: int, false: int) -> tuple[float, float]:
    """Newcombe's: the values that lie within 1.96 of their own standard errors of `area`. Never of zero width."""
    from scipy.optimize import brentq

    # He takes the mean of the two sizes. The greater keeps the level when the smaller class is the more spread out.
    others = max(true, false) - 1

    def excess(value: float) -> float:
        spread = value * (1 - value) * (1 + others * ((1 - value) / (2 - value) + value / (1 + value)))
        return (area - value) ** 2 - _Z**2 * spread / (true * false)

    inside = min(max(area, 1e-12), 1 - 1e-12)
    return brentq(excess, 0, inside) if area > 0 else 0.0, brentq(excess, inside, 1) if area < 1 else 1.0


def area_under_curve(scores: Floats, truth: Bools) -> float:
    """The chance that one of `scores` whose `truth` is True lies above one whose is False. A tie counts half."""
    return float(_placements(scores, truth)[0].mean())


def area_if_comparable(scores: Floats, truth: Bools) -> float:
    """`area_under_curve`, or NaN without two `scores` on each side of the `truth`."""
    return area_under_curve(scores, truth) if min(truth.sum(), (~truth).sum()) > 1 else np.nan


def auroc(scores: Floats, truth: Bools, clusters: Ints | None = None) -> Estimate:
    """`area_under_curve` of `scores` and `truth`, with a 95% interval. Those in one of `clusters` are not independent.

    The interval spans two. Newcombe's holds in small samples and near 1, where DeLong's shrinks to nothing. DeLong's,
    on the logit scale, holds where one class is much more spread out than Newcombe's formula assumes.
    """
    from scipy.special import expit, logit

    true, false = _placements(scores, truth)
    area, variance = float(true.mean()), _variance(true, false)
    if clusters is not None:
        variance = max(variance, _clustered_variance(true, false, np.concatenate([clusters[truth], clusters[~truth]])))
    low, high = _score_bounds(area, len(true), len(false))
    if 0 < area < 1:
        margin = _Z * np.sqrt(variance) / (area * (1 - area))
        low, high = min(low, expit(logit(area) - margin)), max(high, expit(logit(area) + margin))
    return Estimate(area, float(low), float(high))


def auroc_difference(first: Floats, second: Floats, truth: Bools) -> tuple[Estimate, float | None]:
    """The AUROC of `first` minus that of `second` on one `truth`, and DeLong's p, which is None without spread."""
    from scipy.special import ndtr

    placed = _placements(first, truth), _placements(second, truth)
    own, variance = [_variance(*sides) for sides in placed], _variance(*(a - b for a, b in zip(*placed, strict=True)))
    correlation = (sum(own) - variance) / (2 * np.sqrt(own[0] * own[1])) if min(own) > 0 else 0.0
    # A few items can be ranked alike by luck, so two of each class that are ranked independently are added to them.
    fewest = min(truth.sum(), (~truth).sum())
    correlation *= fewest / (fewest + 2)
    found = joined_difference(auroc(first, truth), auroc(second, truth), correlation)
    return found, float(2 * ndtr(-abs(found.value) / np.sqrt(variance))) if variance > 1e-24 else None
