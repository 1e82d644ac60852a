"""The calibrated detective: P(candidate) ∝ the product of every member's probability, each raised to a weight."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator
from voirdire.core.judgments.aggregators.logit import fit_logit, logit_probabilities
from voirdire.core.judgments.table import JudgmentTable, Votes

_FLOOR = 0.01  # keeps one overconfident member from vetoing a candidate
_RIDGE = 2.0


def _evidence(table: JudgmentTable) -> Any:
    """Features for each member: log-probabilities. A bare answer counts as certain, and a failure as silence."""
    from scipy import sparse

    (items, width), (stated, probabilities) = table.shape, table.stated
    is_bare = ~np.isin(table.votes.rows, stated.rows)
    said = Votes(*(np.r_[bare[is_bare], own] for bare, own in zip(table.votes, stated, strict=True)))
    logs = np.log1p(np.r_[np.ones(is_bare.sum()), probabilities] / _FLOOR)
    return sparse.csr_array(
        (logs, (said.choices * items + said.items, said.judges)), (width * items, len(table.judges))
    )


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
        self.weights = fit_logit(table, _evidence(table), _RIDGE, least=0).round(4).tolist()
        return self

    def predict_proba(self, table: JudgmentTable) -> Floats:
        """Items × candidates of the `table`."""
        return logit_probabilities(table, _evidence(table), np.array(self.weights))
