"""How few or how cheap the judges can be. Each sub-panel votes, and is chosen without the truth that scores it."""

import math
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, totals
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.aggregators import credit
from voirdire.core.judgments.aggregators.majority import Majority, ballots
from voirdire.core.judgments.cross_fitting import cross_fit
from voirdire.core.judgments.intervals import mean_share, paired_difference
from voirdire.core.judgments.merits import accuracies, best_first
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.words import listing

MARGIN = 0.03
MOST_CANDIDATES = 8
PRICE_UNITS = ("judgment", "million-tokens")
_LEAST_COVERAGE = 0.8
_MOST_ITEMS_TO_CHOOSE_ON = 5000
_MOST_BUDGETS = 16


def costs_per_item(table: JudgmentTable, prices: Mapping[str, float], per: str = "judgment") -> Floats:
    """What each of the `table`'s judges costs on one item, in all its variants; NaN for one without a price.

    `prices` holds an amount by judge, in any one currency, and `per` is one of PRICE_UNITS.
    """
    if per not in PRICE_UNITS:
        raise VoirdireError(f"A price is per {' or per '.join(PRICE_UNITS)}, not per “{per}”.")
    if unknown := [name for name in prices if name not in table.judges]:
        raise VoirdireError(f"There is no judge called {listing(unknown)} to price. Judges: {listing(table.judges)}.")
    if wrong := [name for name, price in prices.items() if not (math.isfinite(price) and price >= 0)]:
        raise VoirdireError(f"The price of {listing(wrong)} must be a number that is not negative.")
    units = table.scored if per == "judgment" else table.judgments["tokens"].to_numpy() / 1e6
    used, items = (np.bincount(table.judge_of, values, len(table.judges)) for values in (units, table.variant_shares))
    if untold := [name for name, amount in zip(table.judges, used, strict=True) if name in prices and not amount]:
        raise VoirdireError(f"No {'judgments' if per == 'judgment' else 'tokens'} are recorded for {listing(untold)}.")
    return np.asarray(np.array([prices.get(name, np.nan) for name in table.judges]) * used / items.clip(1))


def _ballots(table: JudgmentTable, judges: Ints) -> Floats:
    """Judges × columns × items: what each of `judges` adds to the vote."""
    place = np.full(len(table.judges), -1)
    place[judges] = np.arange(len(judges))
    cast, weights = ballots(table)
    own = place[cast.judges] >= 0
    cells = place[cast.judges[own]], cast.choices[own], cast.items[own]
    return totals(cells, weights[own], (len(judges), *table.shape[::-1]))


def _best_subpanels(
    table: JudgmentTable, eligible: Bools, costs: Floats, budgets: Floats, *, exact: bool
) -> tuple[Ints, Floats, Bools]:
    """The candidates, their ballots, and budgets × candidates: who is on the best sub-panel for each budget."""
    ranked = best_first(table, accuracies(table, np.zeros(len(table.items), int))[-1])
    candidates = ranked[eligible[ranked]]
    if len(candidates) > MOST_CANDIDATES:
        # The cheapest judge keeps a seat, so that the lowest budget can always be met.
        kept, cheapest = candidates[:MOST_CANDIDATES].copy(), candidates[costs[candidates].argmin()]
        kept[-1] = kept[-1] if cheapest in kept else cheapest
        candidates = kept
    places = range(len(candidates))
    subsets = np.array([np.isin(places, chosen) for size in places for chosen in combinations(places, size + 1)])
    cast, known = _ballots(table, candidates), np.flatnonzero(table.has_truth)
    known = known[:: math.ceil(len(known) / _MOST_ITEMS_TO_CHOOSE_ON) or 1]
    shown, worth = cast[:, :, known], table.worth[known].T
    earned = np.array([credit(shown[subset].sum(axis=0).T, worth.T).sum() for subset in subsets])
    price = subsets @ costs[candidates]
    order = np.lexsort((price, -earned.round(9)))
    fits = np.isclose(price[order], budgets[:, None]) if exact else price[order] <= budgets[:, None] * (1 + 1e-9)
    return candidates, cast, subsets[order[fits.argmax(axis=1)]]


def _budgets(costs: Floats) -> Floats:
    """From the prices alone: each judge's own cost and each running total, thinned out where there are many."""
    rising = np.sort(costs)
    levels = np.unique([*rising, *np.cumsum(rising), *np.cumsum(rising[::-1])])
    return np.asarray(levels[np.unique(np.linspace(0, len(levels) - 1, _MOST_BUDGETS).round().astype(int))])


def subpanels(table: JudgmentTable, folds: Ints, costs: Floats | None = None) -> pd.DataFrame:
    """A row for each size, or each budget: the held-out accuracy of the best vote of that size or within that budget.

    `judges` names the sub-panel that all the items together would choose, with its `size` and `cost`. `difference`,
    with `difference_low` and `difference_high`, is against the whole panel's vote on the same items, and `as_good`
    says that its interval rules out a loss of more than MARGIN.

    Args:
        table: The judgments, with a truth.
        folds: 1 × items.
        costs: Each judge's cost an item, from `costs_per_item`; without it, panels are compared by size.
    """
    rows, items, judges, _ = table.replies
    scored = table.has_truth & (np.bincount(items, minlength=len(table.items)) > 0)
    seen = np.bincount(judges, table.variant_shares[rows] * scored[items], len(table.judges))
    eligible = seen >= _LEAST_COVERAGE * max(scored.sum(), 1)
    if eligible.sum() < 2:
        raise CannotCompute(f"Sub-panels need two judges who each saw at least four in five of the {table.noun}s.")
    by_size = costs is None
    costs = np.ones(len(table.judges)) if costs is None else costs
    eligible &= ~np.isnan(costs)
    if eligible.sum() < 2:
        raise CannotCompute("Give a price for at least two judges of the panel to compare sub-panels by cost.")
    budgets = np.arange(1.0, min(eligible.sum(), MOST_CANDIDATES) + 1) if by_size else _budgets(costs[eligible])

    def predict(shown: Ints) -> Floats:
        tallies = []
        for truth in shown:
            _, cast, chosen = _best_subpanels(table.with_truth(truth), eligible, costs, budgets, exact=by_size)
            tallies.append(np.tensordot(chosen.astype(float), cast, 1).transpose(2, 0, 1))
        return np.stack(tallies)

    held_out = cross_fit(table.truth, folds, predict)[0][scored]
    worth, groups = table.worth[scored], table.groups[scored]
    whole, names = credit(Majority().predict_proba(table)[scored], worth), list(table.judges)
    candidates, _, chosen = _best_subpanels(table, eligible, costs, budgets, exact=by_size)
    found = []
    for number, members in enumerate(candidates[subset] for subset in chosen):
        earned = credit(held_out[:, number], worth)
        accuracy, gain = mean_share(earned, groups), paired_difference(earned, whole, groups)
        found.append(
            {
                "size": len(members),
                "cost": np.nan if by_size else costs[members].sum(),
                "judges": tuple(names[judge] for judge in members),
                **accuracy.named("accuracy"),
                **gain.named("difference", "difference_"),
                "as_good": gain.low >= -MARGIN or len(members) == np.count_nonzero(np.bincount(judges)),
            }
        )
    return pd.DataFrame(found).drop_duplicates("judges").reset_index(drop=True)
