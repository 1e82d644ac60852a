"""What a judge's answer can be. All that differs between kinds of answer lives here, one kind a file.

To add one, put a file in this folder that defines a subclass of `Scale` and sets `SCALE` to it. Tables are then read on
it with `--measure`, people and models are asked on it, and the audit scores it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints, group_means
from voirdire.core.plugins import defined_in
from voirdire.core.words import plain

UNKNOWN = -1  # in place of a position among the categories: no truth, or no answer


@dataclass(frozen=True)
class Scale(ABC):
    """A value on a scale is a number: a credence, a rating in its own points, or a category's position.

    The defaults describe numbers between `ends`, which a study holds from 0 to 100 so that thresholds apply to them.

    Attributes:
        labels: The categories, or the words of the points from low to high.
        ends: The numbers, as the judges gave them, that mean the least and the most.
        measure: Its name in `--measure` and in stored studies.
        noun: What one answer is called.
        column: The column of a study's judgments that holds it.
        is_ordered: Whether values can be ranked and averaged.
        is_fitted: Whether an import takes its labels and ends from the file. If not, `read` gets each cell.
        has_threshold: Whether an answer counts as "true" above a threshold, and else as "false".
        ranked_by: "accuracy" or "correlation": what makes one judge better than another.
        distance: Krippendorff's name for how far apart two values are.
        digits: The decimals of a difference between two values.
    """

    labels: tuple[str, ...] = ()
    ends: tuple[float, float] = (0, 100)

    measure: ClassVar[str]
    noun: ClassVar[str]
    column: ClassVar[str] = "credence"
    is_ordered: ClassVar[bool] = True
    is_fitted: ClassVar[bool] = False
    has_threshold: ClassVar[bool] = False
    ranked_by: ClassVar[str] = "correlation"
    distance: ClassVar[str] = "interval"
    digits: ClassVar[int] = 2

    @property
    @abstractmethod
    def options(self) -> dict[str, float]:
        """What a judge picks from, as words with their values; empty where the judge states a number."""

    @property
    def question(self) -> str:
        """What a judge is asked where the criterion has no wording; "" leaves that to the step."""
        return ""

    @property
    def quoted_noun(self) -> str:
        """What one answer is called before a detective."""
        return self.noun

    @property
    def span(self) -> tuple[float, float]:
        """The values that mean the least and the most."""
        return self.ends

    @property
    def categories(self) -> tuple[str, ...]:
        """The answers that are told apart when judgments are counted."""
        return tuple(self.options)

    @property
    def points(self) -> Floats:
        """The value of each of the `categories`, where they are ordered."""
        return np.linspace(*self.span, len(self.categories))

    @property
    def reply_schema(self) -> dict[str, Any]:
        """The JSON schema of a model's answer."""
        if self.options:
            return {"type": "string", "enum": list(self.options)}
        return {"type": "number", "description": self.reply_wanted}

    @property
    def reply_wanted(self) -> str:
        """The same in words, to follow "Reply with"."""
        if self.options:
            return f"one choice out of {', '.join(self.options)}"
        return f"one number from {plain(self.span[0])} to {plain(self.span[1])}"

    @property
    def anchors(self) -> dict[str, float]:
        """The answers, with their values, over which a model's probability is spread."""
        return self.options or {f"{value:g}": value for value in np.linspace(*self.span, 11).tolist()}

    def shares(self, value: float) -> tuple[float, ...]:
        """The probabilities of the `anchors` whose mean is this `value`: it is split between the nearest two."""
        points = np.array(list(self.anchors.values()))
        rising = points.argsort()
        shares = [np.interp(value, points[rising], rising == anchor) for anchor in range(len(points))]
        return tuple(np.round(shares, 10).tolist())

    def value_of(self, choice: int, probabilities: Sequence[float]) -> float:
        """The value of a `choice` among the `anchors`. Where it has a meaning, the mean by their `probabilities`."""
        values = list(self.anchors.values())
        if self.is_ordered and len(probabilities) == len(values):
            return round(float(np.dot(probabilities, values)), self.digits)
        return values[choice]

    def quoted(self, value: float) -> str:
        """A judge's `value` as a detective reads it."""
        return self.words(value)

    def read(self, text: str) -> float | None:
        """The value that a cell or a reply gives in this `text`; None if it is not on the scale."""
        named = {label.casefold(): value for label, value in self.options.items()}
        if (value := named.get(text.strip().casefold())) is not None:
            return value
        number = float(pd.to_numeric(text.replace(",", "."), errors="coerce"))
        return number if min(self.span) <= number <= max(self.span) else None

    def read_all(self, texts: pd.Series) -> Floats:
        """`read` for each of the `texts`, with NaN for None."""
        codes, distinct = texts.factorize()
        values = np.array([*(self.read(text) if text else None for text in distinct), None], dtype=float)
        return np.asarray(values[codes])

    def words(self, value: float) -> str:
        """The `value` as a sentence or a table gives it."""
        return next((label for label, own in self.options.items() if own == value), plain(value))

    def cell(self, value: Any) -> Any:
        """A `value`, or an array of them, as `column` holds it."""
        low, high = self.span
        return np.round((value - low) * 100 / (high - low), 9) + 0.0

    def values(self, cells: pd.Series) -> Floats:
        """The values of the `cells` of `column`, with NaN where one holds none."""
        low, high = self.span
        return np.asarray(np.round(low + cells.to_numpy(float, na_value=np.nan) * (high - low) / 100, 7))

    def positions(self, values: Floats, threshold: float = 50) -> Ints:
        """Each of the `values` as a position among `categories`, or UNKNOWN. Some scales need a `threshold`."""
        steps = np.floor(self.cell(values) / 100 * (len(self.categories) - 1) + 0.5)
        return np.asarray(np.nan_to_num(steps, nan=UNKNOWN).astype(int))

    def disagreement(self, values: Floats, units: Ints) -> Floats:
        """For each number in `units`, the sum of the distances between all the `values` that bear it."""
        deviations = values - group_means(units, values)[units]
        return np.asarray(2 * np.bincount(units) * np.bincount(units, deviations**2))

    def for_claims(self) -> Scale:
        """The scale on which these answers are scored where the truth is only true or false."""
        return scales()["credence"]()

    def joined(self, other: Scale) -> Scale | None:
        """This scale, able to hold the answers on an `other` too; None where the two cannot be mixed."""
        return self if other.column == self.column else None

    def to_dict(self) -> dict[str, Any]:
        """The stored form, for JSON."""
        return {"measure": self.measure, "labels": list(self.labels), "ends": [float(end) for end in self.ends]}


@cache
def scales() -> dict[str, type[Scale]]:
    """Every kind of scale in this folder, by its `measure`."""
    return {scale.measure: scale for scale in defined_in(__name__, "SCALE").values()}
