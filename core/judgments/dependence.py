"""Whether judges err together, and what that leaves of a panel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, group_means
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable

MOST_IN_MATRIX = 24
FEWEST_SHARED_ITEMS = 10
_WORTH_SAYING = 0.05  # a smaller correlation does Dawid-Skene little harm, however certain it is


@dataclass(frozen=True)
class Dependence:
    """How the panel's errors go together.

    Attributes:
        judges: The mean number of judges on an item.
        correlation: The mean correlation of two judges' errors.
        effective_judges: judges / (1 + (judges − 1) × correlation): how many independent ones would be as steady.
        given_truth: The same correlation within each true category, which Dawid-Skene takes to be 0.
        independence_fails: Whether that one is above 0.05, and above 0 with 95% confidence.
    """

    judges: float
    correlation: float
    effective_judges: float | None
    given_truth: float | None
    independence_fails: bool


def _panel_outcomes(scoring: Scoring) -> pd.DataFrame:
    outcomes = scoring.outcomes[scoring.table.on_panel[scoring.outcomes["judge"].to_numpy()]]
    return outcomes[["item", "judge"]].assign(error=scoring.yardstick.errors(outcomes).to_numpy()).dropna()


def _pair_products(items: Ints, strata: Ints, errors: Floats) -> tuple[Floats, Floats]:
    """For each item, the sum over pairs of judges of their standardised errors' product, and the number of pairs.

    On a full table the ratio of the totals is the mean of the pairwise correlations, at a cost that does not grow with
    the number of pairs. A stratum whose errors never vary has no correlation, and is left out.
    """
    deviations = errors - group_means(strata, errors)[strata]
    spread = np.sqrt(group_means(strata, deviations**2))[strata]
    varies = spread > 1e-9
    items, standard = items[varies], deviations[varies] / spread[varies]
    sizes = np.bincount(items).astype(float)
    products = np.bincount(items, standard) ** 2 - np.bincount(items, standard**2)
    return products.astype(float), sizes * (sizes - 1)


def dependence(scoring: Scoring) -> Dependence:
    """Of the panel in `scoring`. A judge's variants on one item are averaged first."""
    from scipy.special import stdtrit

    table, outcomes = scoring.table, _panel_outcomes(scoring)
    items, judges, errors = (outcomes[column].to_numpy() for column in ("item", "judge", "error"))
    products, pairs = _pair_products(items, judges, errors)
    if np.count_nonzero(pairs) < FEWEST_SHARED_ITEMS:
        raise CannotCompute(
            f"The correlation of errors needs {FEWEST_SHARED_ITEMS} scored {table.noun}s that were each seen by two "
            "judges of the panel who are sometimes right and sometimes wrong."
        )
    size, correlation = len(items) / int(np.count_nonzero(np.bincount(items))), float(products.sum() / pairs.sum())
    inflation = 1 + (size - 1) * correlation

    # An open answer is the truth of an item or two, so nothing can be seen within it.
    strata = judges if table.is_open else judges * len(table.categories) + table.truth[items]
    products, pairs = _pair_products(items, strata, errors)
    given_truth, fails = None, False
    groups = table.groups[: len(pairs)]
    if (clusters := np.count_nonzero(np.bincount(groups, pairs))) >= FEWEST_SHARED_ITEMS:
        given_truth = float(products.sum() / pairs.sum())
        error = np.sqrt((np.bincount(groups, products - given_truth * pairs) ** 2).sum()) / pairs.sum()
        fails = given_truth > max(_WORTH_SAYING, stdtrit(clusters - 1, 0.975) * error)
    return Dependence(size, correlation, size / inflation if inflation > 1e-6 else None, given_truth, bool(fails))


def error_correlations(scoring: Scoring) -> pd.DataFrame:
    """Judges × judges, for the busiest on the panel of `scoring`: the correlation of their errors on shared items."""
    outcomes = _panel_outcomes(scoring)
    busiest = np.sort(outcomes["judge"].value_counts().index[:MOST_IN_MATRIX])
    wide = outcomes[outcomes["judge"].isin(busiest)].pivot(index="item", columns="judge", values="error")
    matrix = wide.corr(min_periods=FEWEST_SHARED_ITEMS).to_numpy(copy=True)
    np.fill_diagonal(matrix, np.nan)
    if np.isnan(matrix).all():
        raise CannotCompute(f"No two judges of the panel both err among {FEWEST_SHARED_ITEMS} or more shared items.")
    names = np.array(list(scoring.table.judges))[busiest]
    return pd.DataFrame(matrix, names, names)


def unanimous_items(table: JudgmentTable) -> Bools:
    """The `table`'s items on which two or more judges of the panel replied, and every reply names one choice."""
    rows, items, _, choices = table.replies
    judges = np.bincount(items, table.variant_shares[rows], len(table.items))
    unusable = np.bincount(items, choices == UNKNOWN, len(table.items))
    return np.asarray((judges > 1.5) & (unusable == 0) & ((table.tally() > 0).sum(axis=1) == 1))
