"""How well scores rank true trees above false ones, and intervals. The tree is always the unit."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats
from voirdire.core.errors import CannotCompute
from voirdire.core.trees.cohort import Cohort, select_cohort
from voirdire.core.trees.counts import Counts, metric_label
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.trees.fitting import known_truth

_Z = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f}–{self.high:.2f})"


def _placements(scores: Floats, truth: Bools) -> tuple[Floats, Floats]:
    """DeLong's components: the share of the other class that each tree is rightly ranked against."""

    def share_below(values: Floats, others: Floats) -> Floats:
        others = np.sort(others)
        return (np.searchsorted(others, values, "left") + np.searchsorted(others, values, "right")) / (2 * len(others))

    return share_below(scores[truth], scores[~truth]), 1 - share_below(scores[~truth], scores[truth])


def _standard_error(true: Floats, false: Floats) -> float:
    return float(np.sqrt(true.var(ddof=1) / len(true) + false.var(ddof=1) / len(false)))


def auroc(scores: Floats, truth: Bools) -> Estimate:
    """With DeLong's 95% interval."""
    true, false = _placements(scores, truth)
    value, margin = float(true.mean()), _Z * _standard_error(true, false)
    return Estimate(value, max(0, value - margin), min(1, value + margin))


def auroc_difference(first: Floats, second: Floats, truth: Bools) -> tuple[Estimate, float | None]:
    """First minus second on the same trees, and DeLong's p, which is None where the difference has no spread."""
    from scipy.special import ndtr

    true, false = (a - b for a, b in zip(_placements(first, truth), _placements(second, truth), strict=True))
    value, error = float(true.mean()), _standard_error(true, false)
    p_value = float(2 * ndtr(-abs(value) / error)) if error > 1e-12 else None
    return Estimate(value, value - _Z * error, value + _Z * error), p_value


def metric_intervals(counts: Counts) -> pd.DataFrame:
    """Wilson's 95% intervals."""
    from scipy.stats import binomtest

    rows = []
    for metric in counts.metrics():
        hits, total = counts.fraction(metric)
        bounds = binomtest(hits, total).proportion_ci(method="wilson") if total else None
        value = str(Estimate(hits / total, bounds.low, bounds.high)) if bounds else "undefined"
        rows.append({"Metric": metric_label(metric), "Value (95% interval)": value, "Trees": f"{hits:,} of {total:,}"})
    return pd.DataFrame(rows)


def known_scores(cohort: Cohort, percentile: float) -> Floats:
    return evaluate(cohort, Setting(percentile)).scores[cohort.has_truth]


def curves(cohort: Cohort, percentile: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The ROC and the precision-recall curve of the weakest link. `score` is the lowest one accepted."""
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
    """Each pair of depths, on the trees that are in both cohorts."""
    from scipy.stats import binomtest

    cohorts = {d: select_cohort(cohort.study, replace(cohort.selection, depth=d)) for d in cohort.study.depths}
    rows = []
    for shallow, deep in combinations(cohorts, 2):
        shared = sorted(set(cohorts[shallow].trees) & set(cohorts[deep].trees))
        pair = [cohorts[depth].narrowed(shared) for depth in (deep, shallow)]
        if min(pair[0].is_true.sum(), pair[0].is_false.sum()) < 2:
            continue
        truth, (first, second) = known_truth(pair[0]), (known_scores(one, setting.percentile) for one in pair)
        difference, p_value = auroc_difference(first, second, truth)
        right, was_right = ((scores > setting.threshold) == truth for scores in (first, second))
        gained, lost = int((right & ~was_right).sum()), int((~right & was_right).sum())
        rows.append(
            {
                "Depths": f"{deep} minus {shallow}",
                "Trees": len(truth),
                "AUROC difference": f"{difference.value:+.3f} ({difference.low:+.2f} to {difference.high:+.2f})",
                "DeLong p": "undefined" if p_value is None else f"{p_value:.4f}",
                "Verdicts gained": gained,
                "Verdicts lost": lost,
                "McNemar p": f"{binomtest(gained, gained + lost).pvalue:.4f}" if gained + lost else "undefined",
            }
        )
    if not rows:
        raise CannotCompute("Depths cannot be compared: no two of them share two true and two false judged trees.")
    return pd.DataFrame(rows)
