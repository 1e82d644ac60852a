"""A cohort's metrics with their intervals, its curves, and its depths compared. The tree is always the unit."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.auroc import auroc_difference
from voirdire.core.judgments.intervals import Estimate, proportion
from voirdire.core.trees.cohort import Cohort, select_cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.trees.fitting import known_truth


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
