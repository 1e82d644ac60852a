"""A fitted weighting: conditional logistic regression with one weight a judge, of either sign.

P(c) ∝ exp(base[c] + Σ weight[judge] × support[judge, c]). Support is the share of the judge's replies that name c. On
an ordered scale it is c's position times the distance of the judge's value above the threshold, which makes the model
an adjacent-category logit. Weights are drawn towards a common one by a ridge penalty, so a judge who saw few items
counts as an average judge.
"""

from typing import Any, Self

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator
from voirdire.core.judgments.aggregators.logit import fit_logit, logit_probabilities
from voirdire.core.judgments.table import JudgmentTable

_RIDGE = 1.0


def _support(table: JudgmentTable) -> Any:
    """A sparse matrix of (column, item) × (each judge, all judges together, each category's base)."""
    from scipy import sparse

    (items, width), votes = table.shape, table.votes
    support, shape = table.variant_shares[votes.rows], (width * items, len(table.judges))
    if table.scale.is_ordered:
        above = support * (table.scale.cell(table.values[votes.rows]) - table.threshold) / 50
        each = sparse.csr_array((above, (votes.items, votes.judges)), (items, len(table.judges)))
        judges = sparse.vstack([place * each for place in range(width)], format="csr")
        judges.eliminate_zeros()
    else:
        judges = sparse.csr_array((support, (votes.choices * items + votes.items, votes.judges)), shape)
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
        self._coefficients = fit_logit(table, _support(table), _RIDGE)
        own, common = self._coefficients[: len(table.judges)], self._coefficients[len(table.judges)]
        self.weights: Floats = np.where(table.on_panel, own + common, np.nan)
        return self

    def predict_proba(self, table: JudgmentTable) -> Floats:
        return logit_probabilities(table, _support(table), self._coefficients)


AGGREGATOR = Weighted
