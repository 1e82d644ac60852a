"""Ways to turn a panel's judgments into one answer an item.

To add one, put a file in this folder that defines a subclass of `Aggregator` and sets `AGGREGATOR` to it. The audit
then scores it held out, in the command line, on the Judges page and in the report.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np

from voirdire.core.arrays import Bools, Floats
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.plugins import defined_in


class Aggregator(ABC):
    """Made without arguments, fitted on one table, and applied to a table with the same judges and categories.

    Attributes:
        name: Its key in `--json` and in DataFrames.
        label: Its name on a page.
        about: One sentence on what it does.
        needs_truth: Whether `fit` learns from the truth. If not, it is never shown any.
        averages: Whether its rating is the mean under its probabilities, and not the likeliest one.
        order: Its place among the others in a table.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    about: ClassVar[str]
    needs_truth: ClassVar[bool] = False
    averages: ClassVar[bool] = True
    order: ClassVar[int] = 100

    @classmethod
    def suits(cls, table: JudgmentTable) -> bool:
        """Whether an audit of this `table` should include the method."""
        return True

    def fit(self, table: JudgmentTable) -> Self:
        """Learn from the `table`, in which the truth of held-out items is unknown."""
        return self

    @abstractmethod
    def predict_proba(self, table: JudgmentTable) -> Floats:
        """Items × columns of the `table`. A tie stays a tie, and an item with no answer has a row of zeros."""


def aggregators() -> dict[str, type[Aggregator]]:
    """Every aggregator in this folder, by name."""
    found = defined_in(__name__, "AGGREGATOR").values()
    return {method.name: method for method in sorted(found, key=lambda method: (method.order, method.name))}


def shares(weights: Floats) -> Floats:
    """Each row of `weights` divided by its sum. A row of zeros stays one."""
    totals = weights.sum(axis=1, keepdims=True)
    return np.asarray(weights / np.where(totals > 0, totals, 1))


def leaders(probabilities: Floats) -> Bools:
    """Items × columns: the likeliest category of each row of `probabilities`, with all that tie with it."""
    return np.asarray((probabilities >= probabilities.max(axis=1, keepdims=True) - 1e-9) & (probabilities > 0))


def credit(probabilities: Floats, right: Bools | Floats) -> Floats:
    """What each item earns: 1 if its likeliest category is `right`, 1/k if that is among k tied ones, else 0."""
    tied = leaders(probabilities)
    return np.asarray((tied * right).sum(axis=1) / np.maximum(tied.sum(axis=1), 1))
