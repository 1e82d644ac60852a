"""Each judge category by category: what it confuses, finds and leans to."""

from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Ints
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable

NO_ANSWER = "no answer"
A_POSITION = "a position"
_MOST_ORDERS = 24


def _counts(table: JudgmentTable, rows: Ints, categories: Ints) -> Any:
    """A sparse matrix of judges × categories, which counts the `categories` of the judgments in `rows`."""
    from scipy import sparse

    cells = table.judge_of[rows], categories[rows]
    return sparse.csr_array((np.ones(len(rows), int), cells), (len(table.judges), len(table.categories)))


def base_rates(table: JudgmentTable) -> pd.Series:
    """What always giving each category would earn on the `table`'s items that have a reference, by its name."""
    rights = table.rights
    worth = 1 / rights.groupby(level=0).transform("size") if table.ties_share_credit else None
    earned = np.bincount(rights, worth, len(table.categories))
    return pd.Series(earned / max(int(table.has_truth.sum()), 1), list(table.categories))


def classes(scoring: Scoring) -> pd.DataFrame:
    """A row for each `judge` and `category`: it `found` so many of the `cases`, and `said` it so often in all.

    `recall` and `precision` follow from those. `base_rate` is the category's share of all the items.
    """
    table, rows = scoring.table, scoring.checked
    answered = rows[table.choices[rows] != UNKNOWN]
    parts = {"cases": (rows, scoring.due), "said": (answered, table.choices)}
    parts["found"] = rows[scoring.hits[rows] > 0], scoring.due
    frame = pd.DataFrame(
        {name: _counts(table, *part).toarray().ravel() for name, part in parts.items()},
        pd.MultiIndex.from_product([list(table.judges), table.categories], names=["judge", "category"]),
    ).reset_index()
    shares = {"recall": frame["found"] / frame["cases"], "precision": frame["found"] / frame["said"]}
    return frame.assign(**shares, base_rate=frame["category"].map(base_rates(table)))


def leanings(scoring: Scoring) -> dict[str, Any]:
    """The category that each judge names most beyond its share in the reference, and by how much.

    A judge who always picks what is shown first leans to no category over both orders, but strongly within each.
    """
    table = scoring.table
    rows = scoring.checked[table.choices[scoring.checked] != UNKNOWN]

    def excess(rows: Ints) -> Any:
        return _counts(table, rows, table.choices) - _counts(table, rows, scoring.due)

    answered, overall = np.bincount(table.judge_of[rows], minlength=len(table.judges)), excess(rows)
    most, leans_to = overall.max(axis=1).toarray(), np.array(table.categories, dtype=object)[overall.argmax(axis=1)]
    orders = table.judgments["variant"].take(rows).pipe(lambda names: names.groupby(names, observed=True).indices)
    is_ordered = all(table.variants.get(name) == "order" for name in orders if name)
    if table.shares_categories and is_ordered and 1 < len(orders) <= _MOST_ORDERS:
        within = sum(excess(rows[own]).max(axis=1).toarray() for own in orders.values())
        by_position = within - most > np.sqrt(answered * len(orders))  # twice what chance alone would give
        most, leans_to = np.where(by_position, within, most), np.where(by_position, A_POSITION, leans_to)
    bias = np.where(answered > 0, most / answered.clip(1), np.nan)
    return {"bias": bias, "leans_to": np.where(bias > 0, leans_to, "")}


def confusion(scoring: Scoring, judge: int) -> pd.DataFrame:
    """Counts for the judge at position `judge`: a row for each reference category, and a column for each answer."""
    table = scoring.table
    rows = scoring.checked[table.judge_of[scoring.checked] == judge]
    said, due, names = table.choices[rows], scoring.due[rows], np.array([*table.categories, NO_ANSWER], dtype=object)
    occurring = np.union1d(due, said[said != UNKNOWN])
    answers = np.r_[occurring, np.unique(said[said == UNKNOWN])]
    counts = pd.crosstab(due, said).reindex(index=occurring, columns=answers, fill_value=0)
    return pd.DataFrame(counts.to_numpy(int), names[occurring], names[answers])


def by_variant(scoring: Scoring, judge: int) -> tuple[pd.Series, pd.DataFrame]:
    """For each variant that the judge at position `judge` saw: its mean score, and how often it gave each answer."""
    table = scoring.table
    rows = np.flatnonzero((table.judge_of == judge) & table.scored)
    variants = table.judgments["variant"].take(rows).astype("str").to_numpy()
    answers = pd.crosstab(variants, np.array([*table.categories, NO_ANSWER])[table.choices[rows]])
    return pd.Series(scoring.hits[rows]).groupby(variants).mean(), answers
