"""Ordered points in their own units, such as 1 to 5. A model's rating may lie between two of them."""

from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints
from voirdire.core.judgments.scales import Scale
from voirdire.core.words import plain

_MOST_POINTS = 21


class Rating(Scale):
    measure = "ordinal"
    noun = "rating"
    is_fitted = True
    distance = "ordinal"

    @property
    def question(self) -> str:
        return f"How do you rate this, where {self.categories[0]} is the lowest and {self.categories[-1]} the highest?"

    @cached_property
    def _points(self) -> dict[str, float]:
        low, high = self.ends
        points = np.linspace(low, high, len(self.labels) or min(round(abs(high - low)) + 1, _MOST_POINTS)).tolist()
        return dict(zip(self.labels or map(plain, points), points, strict=True))

    @property
    def options(self) -> dict[str, float]:
        return self._points if self.labels or abs(self.ends[1] - self.ends[0]) < _MOST_POINTS else {}

    @property
    def categories(self) -> tuple[str, ...]:
        return tuple(self._points)

    def disagreement(self, values: Floats, units: Ints) -> Floats:
        # Krippendorff's ordinal distance is the interval distance between mid-ranks.
        return super().disagreement(pd.Series(values).rank().to_numpy(), units)


SCALE = Rating
