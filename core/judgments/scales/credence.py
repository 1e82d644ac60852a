"""How likely a claim is, from 0 to 100. `ends` only record what the file's numbers ran between."""

from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints
from voirdire.core.judgments.scales import UNKNOWN, Scale
from voirdire.core.words import decimal


class Credence(Scale):
    measure = noun = "credence"
    has_threshold = is_fitted = True
    ranked_by = "accuracy"
    digits = 1
    span = (0, 100)
    categories = ("false", "true")
    quoted_noun = "chance"
    reply_wanted = "one whole number: the chance of a yes in per cent, where 0 is certainly no and 100 certainly yes"

    @property
    def options(self) -> dict[str, float]:
        return {}

    @property
    def reply_schema(self) -> dict[str, Any]:
        return {"type": "integer", "description": "The chance of a yes in per cent, from 0 to 100."}

    @property
    def anchors(self) -> dict[str, float]:
        return {"Yes": 100, "No": 0}

    def quoted(self, value: float) -> str:
        return f"{decimal(value, 0)}%"

    def cell(self, value: Any) -> Any:
        return value

    def values(self, cells: pd.Series) -> Floats:
        return np.asarray(cells.to_numpy(float, na_value=np.nan))

    def positions(self, values: Floats, threshold: float = 50) -> Ints:
        return np.where(np.isnan(values), UNKNOWN, values > threshold)


SCALE = Credence
