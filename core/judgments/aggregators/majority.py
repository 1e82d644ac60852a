"""The vote: P(category) = its share of the item's votes."""

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import Aggregator, shares
from voirdire.core.judgments.table import JudgmentTable


class Majority(Aggregator):
    name = "majority"
    label = "Majority vote"
    about = "Every reply that names a choice is one vote. A tie among k choices earns 1/k if the right one is in it."
    order = 0

    def predict_proba(self, table: JudgmentTable) -> Floats:
        return shares(table.tally())


AGGREGATOR = Majority
