"""The search for the best setting, for many subsets or relabellings of the trees at once.

A cell is one row of scores (a percentile, or a rule) with one threshold. Cells are numbered row by row, so the
lowest number is the lowest percentile and then the lowest threshold.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.trees.engine import count_accepted
from voirdire.core.trees.thresholds import Thresholds

OBJECTIVES = ("recall", "accuracy")
_MOST_TREES_FOR_PATTERNS = 400
_VALUES_PER_BLOCK = 400_000


@dataclass(frozen=True)
class Objective:
    """Most recall with precision strictly above the floor, or best accuracy. Ties go to fewer false positives."""

    name: str = "recall"
    min_precision: float = 0.8

    def __post_init__(self) -> None:
        if self.name not in OBJECTIVES:
            raise VoirdireError(f"The objective is recall or accuracy, not “{self.name}”.")
        if not 0 <= self.min_precision < 1:
            raise VoirdireError(f"The precision floor must be at least 0 and below 1, not {self.min_precision:g}.")

    def __str__(self) -> str:
        return (
            "best accuracy" if self.name == "accuracy" else f"most recall with precision above {self.min_precision:g}"
        )

    @property
    def floor(self) -> float | None:
        """The precision to stay above, if this objective has one."""
        return None if self.name == "accuracy" else self.min_precision

    def gain(self, tp: Ints, fp: Ints) -> Ints:
        """What is maximised, from counts `tp` and `fp`. Accepting nothing gains 0, as does a cell below the floor."""
        if self.name == "accuracy":
            return tp - fp
        floor = Fraction(self.min_precision).limit_denominator(200)
        if float(floor) != self.min_precision:
            return tp * (tp > self.min_precision * (tp + fp))
        return tp * (tp * (floor.denominator - floor.numerator) > fp * floor.numerator)


class Search:
    """Which trees each cell accepts, ready for counting. It holds no truth."""

    def __init__(self, thresholds: Thresholds, objective: Objective) -> None:
        self.objective = objective
        self.beaten, self.width = thresholds.beaten, thresholds.values.shape[1]
        rows, self.trees = self.beaten.shape
        self.cells = np.arange(rows * self.width)
        self._patterns: Floats | None = None
        if self.trees <= _MOST_TREES_FOR_PATTERNS:
            # In a small study most cells give the same verdicts as an earlier one, and need no counting.
            accepted = (self.beaten[:, None, :] > np.arange(self.width, dtype=np.int16)[:, None]).reshape(
                -1, self.trees
            )
            packed = np.packbits(accepted, axis=1)
            self.cells = np.sort(np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1])
            self._patterns = accepted[self.cells].T.astype(np.float32)
        self.block = max(1, _VALUES_PER_BLOCK // max(len(self.cells), self.trees))

    def count(self, members: Bools) -> Ints:
        """For each row of `members`, how many of its trees each of `cells` accepts."""
        if self._patterns is not None:
            return (members.astype(np.float32) @ self._patterns).astype(np.int32)
        return np.array([self.count_everywhere(row).ravel() for row in members])

    def count_everywhere(self, members: Bools) -> Ints:
        """Rows × thresholds: how many of the trees in `members` each cell accepts."""
        return count_accepted(self.beaten.compress(members, axis=1), self.width)

    def ranks(self, tp: Ints, fp: Ints) -> Ints:
        """Higher for the better cell, given its counts `tp` and `fp`."""
        return np.asarray(self.objective.gain(tp, fp) * (self.trees + 1) - fp)

    def best(self, tp: Ints, fp: Ints) -> Ints:
        """The best cell for each row of counts `tp` and `fp`; -1 where no cell meets the floor."""
        ranks = self.ranks(tp, fp)
        cells = self.cells[ranks.argmax(axis=1)]
        return np.where(ranks.max(axis=1) > 0, cells, -1) if self.objective.name == "recall" else cells

    def accepts(self, cells: Ints) -> Bools:
        """`cells` × trees: whether the cell accepts the tree. The cell -1 accepts none."""
        return np.asarray((self.beaten[cells // self.width] > (cells % self.width)[:, None]) & (cells >= 0)[:, None])
