"""How well scores rank true trees above false ones, and intervals. The tree is always the unit."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.intervals import Estimate, proportion
from voirdire.core.trees.cohort import Cohort, select_cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.trees.fitting import known_truth

_Z = 1.959963984540054


def _placements(scores: Floats, truth: Bools) -> tuple[Floats, Floats]:
    """DeLong's components: the share of the other class that each tree is rightly ranked against."""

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
    """The AUROC of `first` minus that of `second` on the same `truth`, and DeLong's p, which is None without spread.

    The interval joins the two AUROCs' own by their correlation (Zou and Donner's method).
    """
    from scipy.special import ndtr

    placed = _placements(first, truth), _placements(second, truth)
    own, variance = [_variance(*sides) for sides in placed], _variance(*(a - b for a, b in zip(*placed, strict=True)))
    correlation = (sum(own) - variance) / (2 * np.sqrt(own[0] * own[1])) if min(own) > 0 else 0.0
    # A few trees can be ranked alike by luck, so two of each class that are ranked independently are added to them.
    fewest = min(truth.sum(), (~truth).sum())
    correlation *= fewest / (fewest + 2)
    one, other = auroc(first, truth), auroc(second, truth)

    def joined(a: float, b: float) -> float:
        return float(np.sqrt(max(0, a * a + b * b - 2 * correlation * a * b)))

    value = one.value - other.value
    low = value - joined(one.value - one.low, other.high - other.value)
    high = value + joined(one.high - one.value, other.value - other.low)
    return Estimate(value, low, high), float(2 * ndtr(-abs(value) / np.sqrt(variance))) if variance > 1e-24 else None


def metric_intervals(counts: Counts) -> pd.DataFrame:
    """A row for each metric of `counts`, with its exact 95% interval; NaN where it is undefined."""
    rows = []
    for metric in counts.metrics():
        hits, total = counts.fraction(metric)
        share = proportion(hits, total) if total else Estimate(np.nan, np.nan, np.nan)
        rows.append((metric, share.value, share.low, share.high, hits, total))
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high", "hits", "total"])


def known_scores(cohort: Cohort, percentile: float) -> Floats:
    """The scores at `percentile` of those trees of `cohort` whose truth is known."""
    return evaluate(cohort, Setting(percentile)).scores[cohort.has_truth]


def curves(cohort: Cohort, percentile: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ROC and the precision-recall curve of `cohort` at `percentile`. `score` is the lowest one accepted."""
    from sklearn.metrics import precision_recall_curve, roc_curve

    truth, scores = known_truth(cohort), known_scores(cohort, percentile)
    false_rate, true_rate, cuts = roc_curve(truth, scores)
    precision, recall, thresholds = precision_recall_curve(truth, scores)
    # scikit-learn ends the second curve at precision 1 for accepting nothing, where precision is undefined.
    return (
        pd.DataFrame({"x": false_rate, "y": true_rate, "score": cuts.clip(max=100)}),
        pd.DataFrame({"x": recall[:-1], "y": precision[:-1], "score": thresholds}),
    )


def compare_depths(cohort: Cohort, setting: Setting) -> pd.DataFrame:
    """Each pair of depths at `setting`, under the selection of `cohort`, on the trees that both cover."""
    from scipy.stats import binomtest

    cohorts = {d: select_cohort(cohort.study, replace(cohort.selection, depth=d)) for d in cohort.study.depths}
    rows = []
    for shallow, deep in combinations(cohorts, 2):
        shared = sorted(set(cohorts[shallow].trees) & set(cohorts[deep].trees))
        pair = [cohorts[depth].narrowed(shared) for depth in (deep, shallow)]
        if min(pair[0].is_true.sum(), pair[0].is_false.sum()) < 2:
            continue
        try:
            first, second = (known_scores(one, setting.percentile) for one in pair)
        except CannotCompute:  # a detective who judged only one of the depths
            continue
        truth = known_truth(pair[0])
        difference, p_value = auroc_difference(first, second, truth)
        right, was_right = ((scores > setting.threshold) == truth for scores in (first, second))
        gained, lost = int((right & ~was_right).sum()), int((~right & was_right).sum())
        rows.append(
            {
                "deep": deep,
                "shallow": shallow,
                "trees": len(truth),
                "auroc_difference": difference.value,
                "low": difference.low,
                "high": difference.high,
                "delong_p": np.nan if p_value is None else p_value,
                "gained": gained,
                "lost": lost,
                "mcnemar_p": binomtest(gained, gained + lost).pvalue if gained + lost else np.nan,
            }
        )
    if not rows:
        raise CannotCompute("Depths cannot be compared: no two of them share two true and two false judged trees.")
    return pd.DataFrame(rows)
