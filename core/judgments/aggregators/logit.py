"""Conditional logistic regression: P(answer) ∝ exp(its features · coefficients), among the answers that an item offers.

Features are a sparse matrix with a row for each column and item of a table, the items running fastest.
"""

from typing import Any

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import shares
from voirdire.core.judgments.table import JudgmentTable


def fit_logit(table: JudgmentTable, features: Any, ridge: float, least: float | None = None) -> Floats:
    """The coefficients of `features`, none below `least`, that make the `table`'s right answers likeliest.

    `ridge` / 2 times the sum of their squares is the penalty.
    """
    from scipy.optimize import minimize

    known, width = (table.right & table.offered).any(axis=1), table.shape[1]
    features = features[np.tile(known, width)]
    offered, right = (np.ascontiguousarray(marks[known].T) for marks in (table.offered, table.right))
    # On this scale every coefficient has about the same curvature, which the optimiser needs to be quick.
    scale = 1 / np.sqrt(0.2 * features.power(2).sum(axis=0) + ridge)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * scale
        scores = (features @ coefficients).reshape(width, -1)
        odds = np.exp((scores - scores.max(axis=0)).clip(-300)) * offered
        of_all, of_right = odds.sum(axis=0), (odds * right).sum(axis=0).clip(1e-300)
        surprise = np.log(of_all / of_right).sum() + ridge / 2 * coefficients @ coefficients
        slope = features.T @ (odds / of_all - odds * right / of_right).ravel() + ridge * coefficients
        return float(surprise), slope * scale

    bounds = None if least is None else [(least / own, None) for own in scale]
    found = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-8})
    return np.asarray(found.x * scale)


def logit_probabilities(table: JudgmentTable, features: Any, coefficients: Floats) -> Floats:
    """Items × columns of the `table`, from its `features` and their `coefficients`. An item with no vote has zeros."""
    scores = np.where(table.offered, (features @ coefficients).round(9).reshape(table.shape[::-1]).T, -np.inf)
    return shares(np.exp(scores - scores.max(axis=1, keepdims=True)) * table.tally().any(axis=1, keepdims=True))
