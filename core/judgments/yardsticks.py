"""What makes one judge better than another: being right, or ordering the items as the reference does.

Both read *outcomes*: a frame with a row an item, indexed by its position. It has the item's `group`, the `hit` that was
earned on it, the `value` that it was given, and the value that the reference `expected`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints, group_means, known_means
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.intervals import LEVEL, Estimate, clustered_shares, joined_difference, paired_difference
from voirdire.core.words import decimal, percent

FEWEST_TO_COMPARE = 10


class Yardstick(ABC):
    """`columns` name a score and its bounds in a frame, and `least` is the lowest score, of which 1 is the highest."""

    columns: tuple[str, str, str]
    least: float

    @abstractmethod
    def words(self, score: float) -> str:
        """The `score` in a sentence."""

    @abstractmethod
    def errors(self, outcomes: pd.DataFrame) -> pd.Series:
        """How far each of the `outcomes` is off; NaN where that is not known."""

    @abstractmethod
    def parts(self, keys: Ints, outcomes: pd.DataFrame) -> Floats:
        """What each of the `outcomes` adds to the score of its number in `keys`. That score is their mean."""

    @abstractmethod
    def bounded(self, keys: Ints, outcomes: pd.DataFrame, size: int, level: float = LEVEL) -> tuple[Floats, ...]:
        """For each of the `size` numbers in `keys`, the score of its `outcomes` and the bounds at `level`, or NaN."""

    @abstractmethod
    def _difference(self, first: pd.DataFrame, second: pd.DataFrame, level: float) -> Estimate: ...

    def scores(self, keys: Ints, outcomes: pd.DataFrame, size: int) -> dict[str, Floats]:
        """`bounded`, by the names of the `columns`."""
        return dict(zip(self.columns, self.bounded(keys, outcomes, size), strict=True))

    def score(self, outcomes: pd.DataFrame, level: float = LEVEL) -> Estimate:
        """Of one judge's or method's `outcomes`."""
        return Estimate(*(float(part[0]) for part in self.bounded(np.zeros(len(outcomes), int), outcomes, 1, level)))

    def shared(self, first: pd.DataFrame, second: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The outcomes `first` and `second`, on the items that count for both."""
        known = [np.flatnonzero(self.errors(own).notna()) for own in (first, second)]
        _, a, b = np.intersect1d(first.index[known[0]], second.index[known[1]], assume_unique=True, return_indices=True)
        return first.take(known[0][a]), second.take(known[1][b])

    def difference(self, first: pd.DataFrame, second: pd.DataFrame, level: float = LEVEL) -> Estimate:
        """The score of the outcomes `first` minus that of `second`, on the items that they share."""
        first, second = self.shared(first, second)
        if first.empty:
            raise CannotCompute("The two have no item in common, so they cannot be compared.")
        return self._difference(first, second, level)

    def lead(self, own: pd.DataFrame, rivals: Iterable[pd.DataFrame], count: int, tries: int = 1) -> Estimate:
        """`own` minus the first of `count` `rivals`. The interval is above zero only if `own` beats every one of them.

        Its lower end allows for so many `tries` at beating them, and its upper end for the first's being the best.
        """
        miss, others = (1 - LEVEL) / tries, iter(rivals)
        found = self.difference(own, best := next(others), 1 - miss)
        low = found.low
        while low > 0 and (rival := next(others, None)) is not None:
            if self.errors(rival).count() >= FEWEST_TO_COMPARE:
                low = min(low, self.difference(own, rival, 1 - miss).low)
        return Estimate(found.value, low, self.difference(own, best, 1 - (1 - LEVEL) / count).high)


class Accuracy(Yardstick):
    columns, least = ("accuracy", "low", "high"), 0

    def words(self, score: float) -> str:
        return percent(score)

    def errors(self, outcomes: pd.DataFrame) -> pd.Series:
        return 1 - outcomes["hit"]

    def parts(self, keys: Ints, outcomes: pd.DataFrame) -> Floats:
        return np.asarray(outcomes["hit"].to_numpy())

    def bounded(self, keys: Ints, outcomes: pd.DataFrame, size: int, level: float = LEVEL) -> tuple[Floats, ...]:
        return clustered_shares(keys, outcomes["group"].to_numpy(), outcomes["hit"].to_numpy(), size, level)

    def _difference(self, first: pd.DataFrame, second: pd.DataFrame, level: float) -> Estimate:
        return paired_difference(first["hit"].to_numpy(), second["hit"].to_numpy(), first["group"].to_numpy(), level)


class Correlation(Yardstick):
    """Spearman's. Its interval is Bonett and Wright's, with items of one group counting for fewer."""

    columns, least = ("correlation", "correlation_low", "correlation_high"), -1

    def words(self, score: float) -> str:
        return decimal(score)

    def errors(self, outcomes: pd.DataFrame) -> pd.Series:
        return outcomes["value"] - outcomes["expected"]

    def _terms(self, keys: Ints, outcomes: pd.DataFrame) -> tuple[Floats, Floats]:
        """Each outcome's product of standardised ranks, and its pull on the correlation. NaN if ranks never vary."""
        values, expected = (outcomes[name].to_numpy().round(9) for name in ("value", "expected"))
        rated, size = ~np.isnan(values + expected), int(keys.max(initial=0)) + 1

        def standardised(values: Floats) -> Floats:
            ranks = pd.Series(np.where(rated, values, np.nan)).groupby(keys).rank().to_numpy()
            deviations = ranks - known_means(keys, ranks, size)[keys]
            spread = np.sqrt(known_means(keys, deviations**2, size))
            return np.asarray(deviations / np.where(spread > 0, spread, np.nan)[keys])

        said, due = standardised(values), standardised(expected)
        own = known_means(keys, said * due, size)[keys]
        return np.where(rated, said * due, own), np.nan_to_num(said * due - own * (said**2 + due**2) / 2)

    def parts(self, keys: Ints, outcomes: pd.DataFrame) -> Floats:
        return self._terms(keys, outcomes)[0]

    def bounded(self, keys: Ints, outcomes: pd.DataFrame, size: int, level: float = LEVEL) -> tuple[Floats, ...]:
        from scipy.special import ndtri

        (parts, pulls), rated = self._terms(keys, outcomes), np.bincount(keys, self.errors(outcomes).notna(), size)
        cells, cell_of = np.unique(outcomes["group"].to_numpy() * size + keys, return_inverse=True)
        together = np.bincount(cells % size, np.bincount(cell_of, pulls) ** 2, size)
        trials = rated / (together / np.bincount(keys, pulls**2, size).clip(1e-9)).clip(1)
        value = np.where(rated > 2, group_means(keys, parts, size), np.nan).round(12)
        margin = ndtri((1 + level) / 2) * np.sqrt((1 + value**2 / 2) / (trials - 3).clip(1e-9))
        # A perfect order in a sample is no proof of one: the bounds are set as if one pair had been swapped.
        most = 1 - 1 / rated.clip(2)
        low, high = (np.tanh(np.arctanh(value.clip(-most, most)) + side * margin) for side in (-1, 1))
        return value, np.minimum(low, value), np.maximum(high, value)

    def _difference(self, first: pd.DataFrame, second: pd.DataFrame, level: float) -> Estimate:
        # Ratings that never vary order nothing, which is a correlation of just 0.
        one, other = (self.score(own, level) for own in (first, second))
        one, other = (Estimate(0, 0, 0) if np.isnan(score.value) else score for score in (one, other))
        groups = first["group"].factorize()[0]
        a, b = (np.bincount(groups, self._terms(np.zeros(len(own), int), own)[1]) for own in (first, second))
        alike = float(a @ b) / max(float(np.linalg.norm(a) * np.linalg.norm(b)), 1e-9)
        # A few groups can pull alike by luck, so two that pull independently are added to them.
        return joined_difference(one, other, alike * len(a) / (len(a) + 2))


ACCURACY, CORRELATION = Accuracy(), Correlation()
YARDSTICKS: dict[str, Yardstick] = {"accuracy": ACCURACY, "correlation": CORRELATION}
