"""The calibrated detective: P(candidate) ∝ the product of every member's probability, each raised to a weight."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator, shares
from voirdire.core.judgments.table import JudgmentTable

_FLOOR = 0.01  # keeps one overconfident member from vetoing a candidate
_RIDGE = 1.0


def _evidence(table: JudgmentTable) -> Floats:
    """Items × candidates × members, in log-probability. A bare answer counts as certain, and a failure as silence."""
    votes = table.votes
    said = np.zeros((*table.shape, len(table.judges)))
    said[votes.items, votes.choices, votes.judges] = 1
    stated = table.judgments["probabilities"].to_numpy()[votes.rows]
    for item, judge, probabilities in zip(votes.items, votes.judges, stated, strict=True):
        if probabilities:
            said[item, : len(probabilities), judge] = probabilities
    return np.asarray(np.log(said + _FLOOR))


class Calibrated(Aggregator):
    """It weighs zero-shot detectives too, which no audit's ensemble may, so it stands outside their folder."""

    name = "calibrated"
    label = "Calibrated detective"
    about = "The product of the members' probabilities, each raised to a fitted weight that is not negative."
    needs_truth = True

    def __init__(self, weights: Sequence[float] = ()) -> None:
        """`weights`, one for each judge of the table, stand in for a fit."""
        self.weights = list(weights)

    def fit(self, table: JudgmentTable) -> Self:
        """Find the weights that make the `table`'s right answers likeliest, under a mild ridge penalty."""
        from scipy.optimize import minimize

        known = table.has_truth
        evidence, offered, right = _evidence(table)[known], table.offered[known], table.right[known]

        def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
            scores = evidence @ weights
            odds = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-300
            surprise = np.log((odds * offered).sum(axis=1)) - np.log((odds * right).sum(axis=1))
            pull = np.einsum("ic,icm->m", shares(odds * offered) - shares(odds * right), evidence)
            return float(surprise.sum() + _RIDGE * weights @ weights), pull + 2 * _RIDGE * weights

        members = len(table.judges)
        found = minimize(loss_and_gradient, np.full(members, 0.3), jac=True, bounds=[(0, None)] * members)
        self.weights = np.round(found.x, 4).tolist()
        return self

    def predict_proba(self, table: JudgmentTable) -> Floats:
        """Items × candidates of the `table`."""
        scores = np.round(_evidence(table) @ np.array(self.weights), 9)
        answered = table.tally().any(axis=1, keepdims=True)
        return shares(np.exp(scores - scores.max(axis=1, keepdims=True)) * table.offered * answered)
