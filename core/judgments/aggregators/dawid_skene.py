"""Dawid and Skene (1979): each judge has a confusion matrix, and errs independently once the truth is given.

P(truth = c | votes) ∝ prior[c] × Π confusion[judge, vote, c], fitted by expectation-maximisation from the vote.
"""

from typing import Any, Self

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator, shares, softmax
from voirdire.core.judgments.table import JudgmentTable

_FLOOR = 1e-10
_MOST_CONFUSION_CELLS = 20_000_000


def _ballots(table: JudgmentTable) -> Any:
    """A sparse matrix of items × (judge, category): how often the judge chose it."""
    from scipy import sparse

    (items, width), votes = table.shape, table.votes
    cells = (votes.items, votes.judges * width + votes.choices)
    return sparse.csr_array((np.ones(len(votes.rows)), cells), shape=(items, len(table.judges) * width))


class DawidSkene(Aggregator):
    """Once fitted, `confusions` is judges × vote × truth, and `priors` holds each category's share."""

    name = "dawid_skene"
    label = "Dawid-Skene"
    about = "Learns each judge's confusions from the votes alone, assuming that judges err independently."
    order = 10

    def __init__(self, most_rounds: int = 100, tolerance: float = 1e-6) -> None:
        """Fitting ends after `most_rounds`, or once the log-likelihood gains less than `tolerance` a vote."""
        self.most_rounds, self.tolerance = most_rounds, tolerance

    @classmethod
    def suits(cls, table: JudgmentTable) -> bool:
        return len(table.judges) * len(table.categories) ** 2 <= _MOST_CONFUSION_CELLS

    def fit(self, table: JudgmentTable) -> Self:
        tally = table.tally()
        voted_on = tally.any(axis=1)
        ballots = _ballots(table)[voted_on]
        # Categories × items: numpy reduces along a long axis many times faster than along a short one.
        beliefs, likelihood = shares(tally[voted_on]).T, -np.inf
        barred = np.where(table.offered[voted_on].T, 0, -np.inf)
        self._maximise(ballots, beliefs)
        for _ in range(self.most_rounds if voted_on.any() else 0):
            scores = np.ascontiguousarray(self._scores(ballots).T) + barred
            peak = scores.max(axis=0)
            beliefs = np.exp(scores - peak)
            totals = beliefs.sum(axis=0)
            self._maximise(ballots, beliefs / totals)
            earlier, likelihood = likelihood, (peak + np.log(totals)).sum() / len(table.votes.rows)
            if likelihood - earlier < self.tolerance:
                break
        return self

    def _maximise(self, ballots: Any, beliefs: Floats) -> None:
        width = len(beliefs)
        counts = (ballots.T @ beliefs.T).reshape(-1, width, width).clip(_FLOOR)
        self.confusions: Floats = counts / counts.sum(axis=1, keepdims=True)
        self.priors: Floats = (beliefs.sum(axis=1) / max(beliefs.shape[1], 1)).clip(_FLOOR)

    def _scores(self, ballots: Any) -> Floats:
        return np.asarray(ballots @ np.log(self.confusions).reshape(-1, len(self.priors)) + np.log(self.priors))

    def predict_proba(self, table: JudgmentTable) -> Floats:
        return softmax(self._scores(_ballots(table)), table)


AGGREGATOR = DawidSkene
