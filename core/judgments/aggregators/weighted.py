"""A fitted weighting: conditional logistic regression with one weight a judge, of either sign.

P(c) ∝ exp(base[c] + Σ weight[judge] × support[judge, c]). Support is the share of the judge's replies that name c, or
its credence's distance above the threshold. Weights are drawn towards a common one by a ridge penalty, so a judge who
saw few items counts as an average judge.
"""

from typing import Any, Self

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator, shares
from voirdire.core.judgments.table import JudgmentTable

_RIDGE = 1.0


def _support(table: JudgmentTable) -> Any:
    """A sparse matrix of (category, item) × (each judge, all judges together, each category's base)."""
    from scipy import sparse

    (items, width), votes = table.shape, table.votes
    support, named = table.variant_shares[votes.rows], votes.choices
    if table.measure == "credence":
        support = support * (table.judgments["credence"].to_numpy()[votes.rows] - table.threshold) / 50
        named = np.ones_like(named)
    judges = sparse.csr_array(
        (support, (named * items + votes.items, votes.judges)), (width * items, len(table.judges))
    )
    blocks = [judges, sparse.csr_array(judges.sum(axis=1)[:, None])]
    if table.shares_categories:
        blocks.append(sparse.kron(sparse.eye_array(width), np.ones((items, 1)), format="csr"))
    return sparse.hstack(blocks, format="csr")


class Weighted(Aggregator):
    """Once fitted, `weights` holds each judge's weight; one who is not on the panel has NaN."""

    name = "weighted"
    label = "Fitted weighting"
    about = "Gives each judge a weight learnt from the truth. A judge who is reliably wrong gets a negative one."
    needs_truth = True
    order = 20

    def fit(self, table: JudgmentTable) -> Self:
        from scipy.optimize import minimize

        known, width = table.has_truth, len(table.categories)
        support = _support(table)[np.tile(known, width)]
        offered, right = (np.ascontiguousarray(marks[known].T) for marks in (table.offered, table.right))
        # On this scale every coefficient has about the same curvature, which the optimiser needs to be quick.
        scale = 1 / np.sqrt(0.2 * support.power(2).sum(axis=0) + _RIDGE)

        def loss(scaled: Floats) -> tuple[float, Floats]:
            coefficients = scaled * scale
            scores = (support @ coefficients).reshape(width, -1)
            odds = np.exp((scores - scores.max(axis=0)).clip(-300)) * offered
            of_all, of_right = odds.sum(axis=0), (odds * right).sum(axis=0).clip(1e-300)
            surprise = np.log(of_all / of_right).sum() + _RIDGE / 2 * coefficients @ coefficients
            slope = support.T @ (odds / of_all - odds * right / of_right).ravel() + _RIDGE * coefficients
            return float(surprise), slope * scale

        found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
        self._coefficients: Floats = found.x * scale
        own, common = self._coefficients[: len(table.judges)], self._coefficients[len(table.judges)]
        self.weights: Floats = np.where(table.on_panel, own + common, np.nan)
        return self

    def predict_proba(self, table: JudgmentTable) -> Floats:
        scores = np.where(table.offered, (_support(table) @ self._coefficients).reshape(table.shape[::-1]).T, -np.inf)
        return shares(np.exp(scores - scores.max(axis=1, keepdims=True)) * table.tally().any(axis=1, keepdims=True))


AGGREGATOR = Weighted
