"""The vote: P(category) = its share of the item's votes."""

import numpy as np

from voirdire.core.arrays import Floats, totals
from voirdire.core.judgments.aggregators import Aggregator, shares
from voirdire.core.judgments.table import JudgmentTable, Votes

_TIE_BREAKER = 1e-4  # the weight of a stated probability: enough to settle a tie, and never to overturn a vote


def ballots(table: JudgmentTable) -> tuple[Votes, Floats]:
    """All that counts in the vote on a `table`, and the weight of each."""
    stated, probabilities = table.stated
    cast = Votes(*map(np.concatenate, zip(table.votes, stated, strict=True)))
    return cast, table.variant_shares[cast.rows] * np.r_[np.ones(len(table.votes.rows)), _TIE_BREAKER * probabilities]


class Majority(Aggregator):
    name = "majority"
    label = "Majority vote"
    about = (
        "Each judge has one vote. A tie goes to the greater sum of stated probabilities; failing that, a tie among k "
        "answers earns 1/k if the right one is in it."
    )
    averages = False
    order = 0

    def predict_proba(self, table: JudgmentTable) -> Floats:
        cast, weights = ballots(table)
        return shares(totals((cast.items, cast.choices), weights, table.shape))


AGGREGATOR = Majority
