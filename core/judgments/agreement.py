"""Agreement with no truth: between pairs of judges, and whether a model can stand in for a person."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, group_means
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.aggregators import shares
from voirdire.core.judgments.dependence import FEWEST_SHARED_ITEMS, MOST_IN_MATRIX
from voirdire.core.judgments.reference import of_kind, others_mean, others_support
from voirdire.core.judgments.scales import UNKNOWN, Scale
from voirdire.core.judgments.table import JudgmentTable

EPSILON = 0.15
FEWEST_ITEMS_A_PERSON = 30
_FALSE_DISCOVERY_RATE = 0.05


def alpha(scale: Scale, items: Ints, values: Floats) -> float:
    """Krippendorff's alpha with the distance of the `scale`, from `values` and the numbers of their `items`."""
    paired = np.bincount(items)[items] > 1
    items, values = np.unique(items[paired], return_inverse=True)[1], values[paired]
    if not items.any():
        raise CannotCompute("Agreement needs at least two items with two judgments each.")
    if not np.ptp(values):
        raise CannotCompute(f"Every {scale.noun} is the same, so agreement beyond chance is undefined.")
    observed = (scale.disagreement(values, items) / (np.bincount(items) - 1)).sum()
    return float(1 - observed * (len(values) - 1) / scale.disagreement(values, np.zeros_like(items))[0])


def panel_alpha(table: JudgmentTable) -> float:
    """`alpha` of the `table`'s panel. A judge's first usable variant on an item stands for it."""
    rows = table.votes.rows[np.unique(table.cell_of[table.votes.rows], return_index=True)[1]]
    return alpha(table.scale, table.item_of[rows], table.values[rows])


def agreement_statistic(table: JudgmentTable) -> str:
    """The name of what `pairwise_agreement` gives for this `table`."""
    return "Spearman's correlation" if table.scale.is_ordered else "Cohen's kappa"


def _answers(table: JudgmentTable, judge: int) -> tuple[Ints, Any]:
    """The items that a judge answered, and a row for each: its mean value, or the share of each category."""
    from scipy import sparse

    rows = np.flatnonzero((table.judge_of == judge) & (table.choices != UNKNOWN))
    items, places, sizes = np.unique(table.item_of[rows], return_inverse=True, return_counts=True)
    if table.scale.is_ordered:
        return items, group_means(places, table.values[rows])
    return items, sparse.csr_array(
        (1 / sizes[places], (places, table.choices[rows])), (len(items), len(table.categories))
    )


def _kappa(first: Any, second: Any) -> float:
    observed, by_chance = (first * second).sum() / first.shape[0], first.mean(axis=0) @ second.mean(axis=0)
    return float((observed - by_chance) / (1 - by_chance)) if by_chance < 1 - 1e-9 else np.nan


def _spearman(first: Floats, second: Floats) -> float:
    from scipy.stats import spearmanr

    return float(spearmanr(first, second).statistic) if np.ptp(first) and np.ptp(second) else np.nan


def _busiest(table: JudgmentTable, among: Bools) -> Ints:
    answered = np.bincount(table.judge_of, table.choices != UNKNOWN, len(table.judges)) * among
    return np.sort(np.argsort(-answered, kind="stable")[: min(MOST_IN_MATRIX, np.count_nonzero(answered))])


def pairwise_agreement(table: JudgmentTable) -> pd.DataFrame:
    """Judges × judges, for the `table`'s busiest: Cohen's kappa for choices, and Spearman's correlation for ratings.

    Each pair is taken on the items that both answered. With variants, each reply meets all of the other's.
    """
    judges = _busiest(table, np.ones(len(table.judges), dtype=bool))
    judges = judges[np.argsort(~of_kind(table, "person")[judges], kind="stable")]
    answers = [_answers(table, judge) for judge in judges]
    statistic, matrix = _spearman if table.scale.is_ordered else _kappa, np.full((len(judges),) * 2, np.nan)
    for a, b in combinations(range(len(judges)), 2):
        _, in_a, in_b = np.intersect1d(answers[a][0], answers[b][0], assume_unique=True, return_indices=True)
        if len(in_a) >= FEWEST_SHARED_ITEMS:
            matrix[a, b] = matrix[b, a] = statistic(answers[a][1][in_a], answers[b][1][in_b])
    if np.isnan(matrix).all():
        raise CannotCompute(
            f"Agreement needs two judges who answered the same {FEWEST_SHARED_ITEMS} {table.noun}s, and not all alike."
        )
    names = np.array(list(table.judges))[judges]
    return pd.DataFrame(matrix, names, names)


def _contests(table: JudgmentTable, people: Bools) -> tuple[pd.DataFrame, Floats]:
    """A row for each person's answer that other people answered too, and what the others said.

    That is their share of each category for choices, and their mean rating otherwise: the nearer a rating lies to that
    mean, the lower its root mean squared error against them.
    """
    rows = np.flatnonzero(people[table.judge_of] & (table.choices != UNKNOWN))
    if table.scale.is_ordered:
        kept = ~np.isnan(others := others_mean(table, people)[rows])
    else:
        kept = (others := shares(others_support(table, people, rows))).sum(axis=1) > 0
    rows = rows[kept]
    return pd.DataFrame({"row": rows, "item": table.item_of[rows], "person": table.judge_of[rows]}), others[kept]


def _alignment(table: JudgmentTable, rows: Ints, others: Floats) -> Floats:
    is_ordered = table.scale.is_ordered
    alignment = -np.abs(table.values[rows] - others) if is_ordered else others[np.arange(len(rows)), table.places[rows]]
    return np.where(table.choices[rows] == UNKNOWN, -np.inf, alignment.round(9))


def require_epsilon(epsilon: float) -> float:
    """`epsilon`, if it is an allowance that `alt_test` can use."""
    if not 0 <= epsilon <= 1:
        raise VoirdireError(f"Epsilon must lie between 0 and 1, not {epsilon:g}.")
    return epsilon


def alt_test(table: JudgmentTable, epsilon: float = EPSILON) -> pd.DataFrame:
    """The alternative annotator test (Calderon, Reichart and Dror 2025): a row for each model of the `table`.

    Each person is left out in turn, and competes with the model to match the remaining people. The model wins against
    that person if a one-sided t-test, corrected by Benjamini and Yekutieli's procedure, shows that the person's lead
    is under `epsilon`, the allowance for the model's lower cost. It `passes` with a `winning_rate` of at least one
    half. `advantage` is the mean chance that it matches the others at least as well as the person does. An unusable
    reply loses. A model with no person to compete with has NaN.
    """
    from scipy.special import stdtr
    from scipy.stats import false_discovery_control

    people = of_kind(table, "person")
    if people.sum() < 2 or people.all():
        raise CannotCompute("To test whether a model can replace a person, the data needs a model and two people.")
    (contests, others), names, results = _contests(table, people), list(table.judges), []
    own = _alignment(table, contests["row"].to_numpy(), others)
    for model in _busiest(table, ~people):
        rows = np.flatnonzero((table.judge_of == model) & table.scored)
        met = contests.reset_index().merge(pd.DataFrame({"item": table.item_of[rows], "reply": rows}), on="item")
        contest = met["index"].to_numpy()
        theirs = _alignment(table, met["reply"].to_numpy(), others[contest])
        met = met.assign(level=theirs >= own[contest], lead=(own[contest] >= theirs) * 1.0 - (theirs >= own[contest]))
        by_item = met.groupby(["person", "item"])[["level", "lead"]].mean()
        each = by_item.groupby("person").agg(
            items=("lead", "size"), lead=("lead", "mean"), spread=("lead", "std"), level=("level", "mean")
        )
        each = each[each["items"] >= FEWEST_ITEMS_A_PERSON]
        t = (each["lead"] - epsilon) / (each["spread"].clip(lower=1e-12) / np.sqrt(each["items"]))
        p_values = false_discovery_control(stdtr(each["items"] - 1, t), method="by") if len(each) else np.zeros(0)
        won = int((p_values <= _FALSE_DISCOVERY_RATE).sum())
        results.append((names[model], len(each), won, won / len(each) if len(each) else np.nan, each["level"].mean()))
    frame = pd.DataFrame(results, columns=["judge", "people", "won", "winning_rate", "advantage"])
    if not frame["people"].any():
        raise CannotCompute(
            f"To test whether a model can replace a person, that person must share {FEWEST_ITEMS_A_PERSON} "
            f"{table.noun}s with the model and with another person."
        )
    frame["passes"] = frame["winning_rate"] >= 0.5
    return frame.sort_values("advantage", ascending=False, kind="stable").reset_index(drop=True)
