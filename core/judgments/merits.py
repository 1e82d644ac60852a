"""Judges in order of merit, from items other than those that they are then scored on."""

import numpy as np

from voirdire.core.arrays import Floats, Ints, totals
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable

_PRIOR_ITEMS = 4


def accuracies(table: JudgmentTable, folds: Ints) -> Floats:
    """A row for each of the `folds`, and a last for none: the accuracy of the `table`'s judges on the other items.

    It is drawn towards the panel's mean, so that one lucky item ranks nobody.
    """
    rows, items, judges, choices = table.replies
    weights = table.variant_shares[rows] * table.has_truth[items]
    earned = weights * table.worth[items, choices] * (choices != UNKNOWN)
    cells, shape = (folds[items], judges), (int(folds.max()) + 2, len(table.judges))
    right, seen = (own.sum(axis=0) - own for own in (totals(cells, values, shape) for values in (earned, weights)))
    mean = right.sum(axis=1, keepdims=True) / seen.sum(axis=1, keepdims=True).clip(1)
    return np.asarray(((right + _PRIOR_ITEMS * mean) / (seen + _PRIOR_ITEMS)).round(9))


def best_first(table: JudgmentTable, merits: Floats) -> Ints:
    """For each row of `merits`, the positions of the `table`'s judges. One that is off the panel comes last."""
    return np.argsort(-np.where(table.on_panel, np.nan_to_num(merits, nan=-1), -2), axis=-1, kind="stable")
