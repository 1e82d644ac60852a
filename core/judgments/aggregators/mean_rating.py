"""The mean rating. As probabilities, it is shared between the two points that it lies between."""

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator
from voirdire.core.judgments.table import JudgmentTable


class MeanRating(Aggregator):
    name = "mean_rating"
    label = "Mean rating"
    about = "The mean of the judges' ratings."
    order = -5

    @classmethod
    def suits(cls, table: JudgmentTable) -> bool:
        return table.scale.ranked_by == "correlation"

    def predict_proba(self, table: JudgmentTable) -> Floats:
        points = table.scale.points
        steps_away = np.abs((table.mean_values(table.on_panel)[:, None] - points) / (points[1] - points[0]))
        return np.asarray(np.nan_to_num(1 - steps_away).clip(0))


AGGREGATOR = MeanRating
