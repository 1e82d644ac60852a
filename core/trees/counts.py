"""The confusion matrix and its metrics. A metric without a denominator is None."""

from __future__ import annotations

from dataclasses import asdict, dataclass

import numpy as np

from voirdire.core.arrays import Bools

METRICS = {
    "precision": "Of the claims accepted, the share that are true.",
    "recall": "Of the true claims, the share accepted.",
    "accuracy": "Of all claims, the share classified rightly.",
    "f1": "The harmonic mean of precision and recall.",
}
# The cells that each metric adds up, and those that it divides by.
FRACTIONS = {
    "precision": (("tp",), ("tp", "fp")),
    "recall": (("tp",), ("tp", "fn")),
    "accuracy": (("tp", "tn"), ("tp", "fp", "fn", "tn")),
    "f1": (("tp", "tp"), ("tp", "tp", "fp", "fn")),
}
OUTCOMES = {"fp": "False positive", "fn": "False negative", "tp": "True positive", "tn": "True negative"}


@dataclass(frozen=True)
class Counts:
    tp: int
    fp: int
    fn: int
    tn: int

    @classmethod
    def of(cls, accepted: Bools, is_true: Bools, is_false: Bools) -> Counts:
        """From a verdict a tree in `accepted`. A tree that neither `is_true` nor `is_false` is not counted."""
        cells = (accepted & is_true, accepted & is_false, ~accepted & is_true, ~accepted & is_false)
        return cls(*(int(np.sum(cell)) for cell in cells))

    def fraction(self, metric: str) -> tuple[int, int]:
        """The numerator and the denominator of `metric`."""
        hits, total = (sum(getattr(self, cell) for cell in cells) for cells in FRACTIONS[metric])
        return hits, total

    def metric(self, metric: str) -> float | None:
        """The value of `metric`, a key of METRICS."""
        hits, total = self.fraction(metric)
        return hits / total if total else None

    @property
    def precision(self) -> float | None:
        return self.metric("precision")

    @property
    def recall(self) -> float | None:
        return self.metric("recall")

    @property
    def accuracy(self) -> float | None:
        return self.metric("accuracy")

    def metrics(self) -> dict[str, float | None]:
        return {"precision": self.precision, "recall": self.recall, "accuracy": self.accuracy}

    def to_dict(self) -> dict[str, float | None]:
        return {**asdict(self), **self.metrics()}
