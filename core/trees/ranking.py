"""A cohort's metrics with their intervals, its curves, and its depths compared. The tree is always the unit."""

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats
from voirdire.core.judgments.intervals import Estimate, proportion
from voirdire.core.trees.cohort import Cohort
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
