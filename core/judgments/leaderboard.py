"""Each judge by itself: how often it is right, fails, leans and changes its mind."""

import re

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.judgments.biases import levels_and_biases
from voirdire.core.judgments.failures import SERVER
from voirdire.core.judgments.intervals import clustered_shares, proportion_bounds
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable

NO_ANSWER = "no answer"
A_POSITION = "a position"
_MOST_ORDERS = 24
_VARIANT_KINDS = {
    "order": re.compile(r"order|swap|shuffl|revers|original|shown|position|first|^(ab|ba)$", re.IGNORECASE),
    "repeat": re.compile(r"repeat|epoch|sample|seed|trial|run", re.IGNORECASE),
}


def variant_kinds(table: JudgmentTable) -> dict[str, str]:
    """For each named variant of the `table`, "order" or "repeat" where its name tells, and else ""."""
    names = [name for name in table.judgments["variant"].unique() if name]
    return {name: next((kind for kind, words in _VARIANT_KINDS.items() if words.search(name)), "") for name in names}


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


def _flips(table: JudgmentTable) -> dict[str, Ints]:
    kinds, variants = variant_kinds(table), table.judgments["variant"]
    subsets: dict[str, Bools | bool] = {"": True}
    if set(kinds.values()) == set(_VARIANT_KINDS):
        for kind in _VARIANT_KINDS:
            subsets[f"{kind}_"] = variants.isin(["", *(name for name in kinds if kinds[name] == kind)]).to_numpy()
    columns: dict[str, Ints] = {}
    for prefix, kept in subsets.items():
        rows, differs = flipped_cells(table, kept)
        columns[f"{prefix}flips"] = np.bincount(table.judge_of[rows[differs]], minlength=len(table.judges))
        columns[f"{prefix}flips_of"] = np.bincount(table.judge_of[rows], minlength=len(table.judges))
    return columns


def ratings(table: JudgmentTable) -> Floats:
    """Each judgment as a number, a credence or steps up an ordinal scale; NaN for a failure."""
    credences = table.judgments["credence"].to_numpy()
    if table.measure == "ordinal":
        credences = np.where(np.isnan(credences), table.choices, credences / 100 * (len(table.categories) - 1))
    return np.where(table.choices == UNKNOWN, np.nan, credences)


def _rating_bias(table: JudgmentTable) -> Floats:
    rows = np.flatnonzero(table.choices != UNKNOWN)
    items, judges = table.item_of[rows], table.judge_of[rows]
    shared = np.bincount(items)[items] > np.bincount(table.cell_of[rows])[table.cell_of[rows]]
    biases = levels_and_biases(items, judges, ratings(table)[rows], len(table.judges))[1]
    return np.where(np.bincount(judges, shared, len(table.judges)) > 0, biases, np.nan)


def _excess(table: JudgmentTable, rows: Ints) -> Floats:
    """Judges × categories: how many more of the judgments in `rows` name the category than the reference would."""
    judges, size, width = table.judge_of[rows], len(table.judges), len(table.categories)
    named = np.bincount(judges * width + table.choices[rows], minlength=size * width).reshape(size, width)
    due = table.right / table.right.sum(axis=1, keepdims=True).clip(1)
    expected = np.column_stack([np.bincount(judges, share[table.item_of[rows]], size) for share in due.T])
    return np.asarray(named - expected, dtype=float)


def _leanings(scoring: Scoring) -> dict[str, object]:
    """The category that each judge names most beyond its share in the reference, and by how much.

    A judge who always picks what is shown first leans to no category over both orders, but strongly within each.
    """
    table = scoring.table
    rows = scoring.checked[table.choices[scoring.checked] != UNKNOWN]
    answered, excess = np.bincount(table.judge_of[rows], minlength=len(table.judges)), _excess(table, rows)
    most, leans_to = excess.max(axis=1), np.array(table.categories, dtype=object)[excess.argmax(axis=1)]
    kinds = variant_kinds(table)
    if table.shares_categories and 1 < len(kinds) <= _MOST_ORDERS and set(kinds.values()) == {"order"}:
        variants = table.judgments["variant"].cat.codes.to_numpy()[rows]
        within = sum(_excess(table, rows[variants == code]).max(axis=1) for code in np.unique(variants))
        by_position = within - most > np.sqrt(answered * len(kinds))  # twice what chance alone would give
        most, leans_to = np.where(by_position, within, most), np.where(by_position, A_POSITION, leans_to)
    bias = np.where(answered > 0, most / answered.clip(1), np.nan)
    return {"bias": bias, "leans_to": np.where(bias > 1e-9, leans_to, "")}


def _aurocs(scoring: Scoring) -> Floats:
    table = scoring.table
    rows = scoring.checked[table.choices[scoring.checked] != UNKNOWN]
    judges, is_true, size = table.judge_of[rows], table.truth[table.item_of[rows]] == 1, len(table.judges)
    ranks = pd.Series(ratings(table)[rows]).groupby(judges).rank().to_numpy()
    true, false = np.bincount(judges, is_true, size), np.bincount(judges, ~is_true, size)
    above = np.bincount(judges, ranks * is_true, size) - true * (true + 1) / 2
    return np.where(np.minimum(true, false) > 1, above / (true * false).clip(1), np.nan)


def leaderboard(scoring: Scoring) -> pd.DataFrame:
    """A row for each judge of the `scoring` who was asked anything, the most surely accurate first.

    `judged` counts its scored replies, `failed` the unusable ones among them, and `lost` those that a server lost.
    `right` of the `checked` replies, those with a reference, give `accuracy`, `low` and `high`. `flips` of `flips_of`
    items got different answers in different variants. `bias` is in points of the scale, or for choices the excess
    share of the category `leans_to`. The index is the judge's position in the table.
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
            **({"auroc": _aurocs(scoring)} if (table.measure, scoring.reference) == ("credence", "truth") else {}),
            **(_leanings(scoring) if table.measure == "choice" else {"bias": _rating_bias(table)}),
            **_flips(table),
            "tokens": total(table.judgments["tokens"].to_numpy()),
        }
    )
    # Not by `low`: allowing for clusters can put a judge behind one who is right less often on the same items.
    ranked = board.assign(surely=proportion_bounds(board["right"], board["checked"])[0])
    ranked = ranked.sort_values(["surely", "accuracy"], ascending=False, kind="stable").drop(columns="surely")
    return ranked[ranked["judged"] + ranked["lost"] > 0]


def confusion(scoring: Scoring, judge: int) -> pd.DataFrame:
    """Counts for the judge at position `judge`: a row for each reference category, and a column for each answer."""
    table = scoring.table
    rows = scoring.checked[table.judge_of[scoring.checked] == judge]
    said, due = table.choices[rows], table.truth[table.item_of[rows]]
    # Of several right answers, the one that the judge gave is the one that it is held to.
    due = np.where((said != UNKNOWN) & table.right[table.item_of[rows], said], said, due)
    width = len(table.categories)
    counts = np.bincount(due * (width + 1) + said % (width + 1), minlength=width * (width + 1)).reshape(width, -1)
    matrix = pd.DataFrame(counts, list(table.categories), [*table.categories, NO_ANSWER])
    occurs = np.asarray(counts.any(axis=1) | counts[:, :-1].any(axis=0))
    return matrix.loc[occurs, [*occurs, counts[:, -1].any()]]


def by_variant(scoring: Scoring, judge: int) -> tuple[pd.Series, pd.DataFrame]:
    """For each variant that the judge at position `judge` saw: its mean score, and how often it gave each answer."""
    table = scoring.table
    rows = np.flatnonzero((table.judge_of == judge) & table.scored)
    variants = table.judgments["variant"].take(rows).astype("str").to_numpy()
    answers = pd.crosstab(variants, np.array([*table.categories, NO_ANSWER])[table.choices[rows]])
    return pd.Series(scoring.hits[rows]).groupby(variants).mean(), answers
