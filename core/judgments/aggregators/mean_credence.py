"""The mean credence, set against the table's threshold."""

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator
from voirdire.core.judgments.table import JudgmentTable


class MeanCredence(Aggregator):
    name = "mean_credence"
    label = "Mean credence"
    about = "True when the judges' mean credence lies above the threshold."
    order = 5

    @classmethod
    def suits(cls, table: JudgmentTable) -> bool:
        return table.scale.has_threshold

    def predict_proba(self, table: JudgmentTable) -> Floats:
        mean = table.mean_values(table.on_panel)
        # The threshold maps to one half, and a mean that only equals it is no more accepted than a credence is.
        margin = (mean - table.threshold).round(9)
        true = np.where(margin > 0, 0.5 + margin / 2 / max(100 - table.threshold, 1e-9), 0.5 - 1e-6)
        true = np.where(margin < 0, mean / 2 / max(table.threshold, 1e-9), true)
        return np.asarray(np.column_stack([1 - true, true]) * ~np.isnan(mean)[:, None])


AGGREGATOR = MeanCredence
