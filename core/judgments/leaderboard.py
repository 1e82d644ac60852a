"""Each judge by itself: how often it is right, fails, leans and changes its mind."""

from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, known_means
from voirdire.core.judgments.auroc import area_if_comparable
from voirdire.core.judgments.biases import judge_biases, levels_and_biases
from voirdire.core.judgments.categories import leanings
from voirdire.core.judgments.failures import SERVER
from voirdire.core.judgments.intervals import clustered_shares, proportion_bounds
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.judgments.yardsticks import CORRELATION

_ENOUGH_TO_RANK = 50  # a judge with fewer items is ranked as if its score were lower


def flipped_cells(table: JudgmentTable, kept: Bools | bool = True) -> tuple[Ints, Bools]:
    """Where a judge answered one item in several variants: one of those rows, and whether the answers differ.

    Only the judgments marked in `kept` count.
    """
    rows = np.flatnonzero((table.choices != UNKNOWN) & kept)
    cells = table.cell_of[rows]
    a_row = np.zeros(int(cells.max(initial=-1)) + 1, dtype=int)
    a_row[cells] = rows
    differs = np.bincount(cells, table.choices[rows] != table.choices[a_row[cells]]) > 0
    repeated = np.bincount(cells) > 1
    return a_row[repeated], differs[repeated]


def _in_variants(scoring: Scoring) -> dict[str, Any]:
    table, size = scoring.table, len(scoring.table.judges)
    variants, columns = table.judgments["variant"], {}

    def of_kinds(*kinds: str) -> Bools:
        names = [name for name in variants.cat.categories if not name or table.variants.get(name, "") in kinds]
        return np.asarray(variants.isin(names))

    has_variants = len(variants.cat.categories) > 1
    subsets: dict[str, Bools | bool] = {f"{kind}_": of_kinds(kind) for kind in ("order", "repeat") if has_variants}
    for prefix, kept in ({"": True} | subsets).items():
        rows, differs = flipped_cells(table, kept)
        columns[f"{prefix}flips"] = np.bincount(table.judge_of[rows[differs]], minlength=size)
        columns[f"{prefix}flips_of"] = np.bincount(table.judge_of[rows], minlength=size)
    rows = scoring.checked[of_kinds("order", "")[scoring.checked] & has_variants]
    orders = pd.Series(scoring.hits[rows]).groupby([table.judge_of[rows], table.cell_of[rows]]).agg(["size", "min"])
    always = (orders.loc[orders["size"] > 1, "min"] > 0).groupby(level=0).agg(["sum", "size"]).reindex(range(size))
    return columns | {"both_orders": always["sum"].astype("Int64"), "both_orders_of": always["size"].astype("Int64")}


def _on_an_ordered_scale(scoring: Scoring) -> dict[str, Any]:
    table, size, outcomes = scoring.table, len(scoring.table.judges), scoring.outcomes
    rows = np.flatnonzero(table.choices != UNKNOWN)
    judges, values = table.judge_of[rows], table.values[rows]
    expected = np.where(scoring.is_graded, scoring.expected[rows], np.nan)
    columns = {
        **CORRELATION.scores(outcomes["judge"].to_numpy(), outcomes, size),
        "error": known_means(judges, np.abs(values - expected), size),
        "bias": judge_biases(table.item_of[rows], judges, values, expected, size),
    }
    if table.scale.has_threshold and scoring.reference == "truth":
        due, known = scoring.due[rows], pd.Series(judges).where(scoring.due[rows] != UNKNOWN)
        areas = {j: area_if_comparable(values[own], due[own] == 1) for j, own in known.groupby(known).indices.items()}
        columns["auroc"] = np.array([areas.get(judge, np.nan) for judge in range(size)])
    return columns


def _adjusted(scoring: Scoring) -> tuple[Floats, Floats]:
    """Each judge's score as if all had seen the same items, and the key by which it is ranked."""
    outcomes, yardstick, size = scoring.outcomes, scoring.yardstick, len(scoring.table.judges)
    items, judges = outcomes.index.to_numpy(), outcomes["judge"].to_numpy()
    known = ~np.isnan(parts := yardstick.parts(judges, outcomes))
    seen = np.bincount(judges[known], minlength=size)
    means = levels_and_biases(items[known], judges[known], parts[known], size).means
    adjusted = np.where(seen > 0, means, np.nan).round(9)
    share, trials = (adjusted - yardstick.least) / (1 - yardstick.least), seen.clip(max=_ENOUGH_TO_RANK)
    surely = proportion_bounds(np.nan_to_num(share).clip(0, 1) * trials, trials)[0]
    return adjusted, np.where(seen > 0, surely, np.nan)


def leaderboard(scoring: Scoring) -> pd.DataFrame:
    """A row for each judge of the `scoring` who was asked anything, the best first, indexed by its position.

    `judged` counts its scored replies, `failed` the unusable ones among them, and `lost` those that a server lost.
    `right` of the `checked` replies, those with a reference, give `accuracy`, `low` and `high`. `flips` of `flips_of`
    items got different answers in different variants, and `both_orders` of `both_orders_of` a right one in every order.
    `error` and `bias` are in points of the scale; for choices, `bias` is the excess share of the category `leans_to`.
    `adjusted` is the score that ranks it, allowing for how hard the other judges found its items.
    """
    table, rows = scoring.table, scoring.checked
    size, judges = len(table.judges), table.judge_of[rows]

    def total(values: Bools | Ints) -> Ints:
        return np.bincount(table.judge_of, values, size).astype(int)

    accuracy, low, high = clustered_shares(judges, table.groups[table.item_of[rows]], scoring.hits[rows], size)
    board = pd.DataFrame(
        {
            "judge": list(table.judges),
            "kind": [judge.kind for judge in table.judges.values()],
            "judged": total(table.scored),
            "failed": total(table.scored & (table.choices == UNKNOWN)),
            "lost": total((table.judgments["failure"] == SERVER).to_numpy()),
            "checked": np.bincount(judges, minlength=size),
            "right": np.bincount(judges, scoring.hits[rows], size).round(6),
            "accuracy": accuracy,
            "low": low,
            "high": high,
            **(_on_an_ordered_scale(scoring) if table.scale.is_ordered else leanings(scoring)),
            **_in_variants(scoring),
            "tokens": total(table.judgments["tokens"].to_numpy()),
        }
    )
    adjusted, surely = _adjusted(scoring)
    ranked = board.assign(adjusted=adjusted.clip(scoring.yardstick.least, 1)).take(np.lexsort((-adjusted, -surely)))
    return ranked[ranked["judged"] + ranked["lost"] > 0]
