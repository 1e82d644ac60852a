"""Dawid and Skene (1979): each judge has a confusion matrix, and errs independently once the truth is given.

P(truth = c | votes) ∝ prior[c] × Π confusion[judge, vote, c], fitted by expectation-maximisation from the vote.
Open answers are too many for a matrix. There a judge has one chance of being right, and errs on any other answer alike.
"""

from typing import Any, Self

import numpy as np

from voirdire.core.arrays import Bools, Floats
from voirdire.core.judgments.aggregators import Aggregator, shares
from voirdire.core.judgments.table import JudgmentTable

_FLOOR = 1e-10
_MOST_CONFUSION_CELLS = 20_000_000


def _ballots(table: JudgmentTable) -> Any:
    """A sparse matrix of items × (judge, category): the weight of the judge's replies that chose it."""
    from scipy import sparse

    (items, width), votes = table.shape, table.votes
    cells = (votes.items.astype(np.int32), (votes.judges * width + votes.choices).astype(np.int32))
    # Every judge has the same say, which is that of the mean number of replies.
    weights = table.variant_shares[votes.rows] * table.scored.sum() / max(table.variant_shares.sum(), 1)
    return sparse.coo_array((weights, cells), shape=(items, len(table.judges) * width))


class DawidSkene(Aggregator):
    """Once fitted, `confusions` is judges × vote × truth, and `priors` holds each category's share."""

    name = "dawid_skene"
    label = "Dawid-Skene"
    about = "Learns each judge's confusions from the votes alone, assuming that judges err independently."
    order = 10

    def __init__(self, most_rounds: int = 100, tolerance: float = 1e-5) -> None:
        """Fitting ends after `most_rounds`, or once the log-likelihood gains less than `tolerance` a vote."""
        self.most_rounds, self.tolerance = most_rounds, tolerance

    @classmethod
    def suits(cls, table: JudgmentTable) -> bool:
        return table.is_open or len(table.judges) * len(table.categories) ** 2 <= _MOST_CONFUSION_CELLS

    def fit(self, table: JudgmentTable) -> Self:
        if table.is_open:
            return self._fit_open(table)
        # Beliefs are categories × items: numpy reduces along a long axis many times faster than along a short one.
        ballots, tally = _ballots(table), np.ascontiguousarray(table.tally().T)
        votes, by_ballot, likelihood = tally.sum(axis=0), ballots.T, -np.inf
        cast = by_ballot @ np.ones(len(votes))
        self._maximise(by_ballot, cast, tally / votes.clip(_FLOOR))
        for _ in range(self.most_rounds):
            beliefs, beyond_first = self._expect(table, ballots, votes > 0)
            earlier, likelihood = likelihood, beyond_first + cast @ np.log(self.confusions[:, :, 0]).ravel()
            self._maximise(by_ballot, cast, beliefs)
            if likelihood - earlier <= self.tolerance * max(ballots.nnz, 1):
                break
        return self

    def _fit_open(self, table: JudgmentTable) -> Self:
        rows, items, judges, choices = table.votes
        weights, beliefs = table.variant_shares[rows], shares(table.tally())
        cast = np.bincount(judges, weights, len(table.judges))
        for _ in range(self.most_rounds):
            skill = (np.bincount(judges, weights * beliefs[items, choices], len(cast)) + 1) / (cast + 2)
            self._log_odds: Floats = np.log(skill / (1 - skill) * (len(table.categories) - 1))
            earlier, beliefs = beliefs, self.predict_proba(table)
            if np.abs(beliefs - earlier).mean() <= self.tolerance:
                break
        return self

    def _maximise(self, by_ballot: Any, cast: Floats, beliefs: Floats) -> None:
        """Beliefs sum to 1, so the first category's counts are what the others leave of the ballots `cast`."""
        width, totals, others = len(beliefs), beliefs.sum(axis=1), [by_ballot @ row for row in beliefs[1:]]
        counts = np.column_stack([cast - sum(others), *others]).reshape(-1, width, width).clip(_FLOOR)
        self.confusions: Floats = counts / counts.sum(axis=1, keepdims=True)
        self.priors: Floats = (totals / max(totals.sum(), 1)).clip(_FLOOR)

    def _expect(self, table: JudgmentTable, ballots: Any, voted_on: Bools) -> tuple[Floats, float]:
        """The beliefs, 0 for an item without a vote; and the log-likelihood, less that of the first category alone."""
        logs, beliefs = np.log(self.confusions).reshape(-1, len(self.priors)), np.empty(table.shape[::-1])
        for category, prior in enumerate(np.log(self.priors)):
            beliefs[category] = prior + ballots @ (logs[:, category] - logs[:, 0]) if category else prior
        if not table.shares_categories:
            beliefs[~table.offered.T] = -np.inf
        beliefs -= (peak := beliefs.max(axis=0))
        totals = np.exp(beliefs, out=beliefs).sum(axis=0)
        beliefs *= voted_on / totals
        return beliefs, float((peak + np.log(totals)) @ voted_on)

    def predict_proba(self, table: JudgmentTable) -> Floats:
        if table.is_open:
            scores = table.tally(self._log_odds[table.votes.judges])
            return shares(np.exp(scores - scores.max(axis=1, keepdims=True)) * (table.tally() > 0))
        voted_on = np.bincount(table.votes.items, minlength=len(table.items)) > 0
        return self._expect(table, _ballots(table), voted_on)[0].T


AGGREGATOR = DawidSkene
