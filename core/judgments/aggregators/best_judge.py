"""The single judge who did best where the truth was shown. Held out, this is free of the luck of being chosen."""

from typing import Self

import numpy as np

from voirdire.core.arrays import Floats, Ints
from voirdire.core.judgments.aggregators import Aggregator, shares
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable

_PRIOR_ITEMS = 4


def judges_best_first(table: JudgmentTable) -> Ints:
    """Positions of the `table`'s judges. Accuracy is drawn towards the mean, so that one lucky item ranks nobody."""
    rows, items, judges, choices = table.replies
    weights = table.variant_shares[rows] * table.has_truth[items]
    earned = weights * table.worth[items, choices] * (choices != UNKNOWN)
    right, judged = (np.bincount(judges, values, len(table.judges)) for values in (earned, weights))
    mean = right.sum() / max(judged.sum(), 1)
    accuracy = (right + _PRIOR_ITEMS * mean) / (judged + _PRIOR_ITEMS)
    return np.argsort(-np.where(table.on_panel, accuracy.round(9), -1), kind="stable")


class BestJudge(Aggregator):
    name = "best_judge"
    label = "Best judge"
    about = "The judge who did best on the other folds. Where that judge was not asked, the next best answers."
    needs_truth = True
    order = 30

    def fit(self, table: JudgmentTable) -> Self:
        self.ranks: Ints = np.argsort(judges_best_first(table))
        return self

    def predict_proba(self, table: JudgmentTable) -> Floats:
        best = np.full(len(table.items), len(table.judges))
        np.minimum.at(best, table.replies.items, self.ranks[table.replies.judges])
        return shares(table.tally((self.ranks[table.votes.judges] == best[table.votes.items]).astype(float)))


AGGREGATOR = BestJudge
