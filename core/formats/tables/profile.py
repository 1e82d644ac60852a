"""Which of a sheet's columns hold ratings, one for each judge or item. Their cells decide, and never their headers."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.columns import METADATA_PREFIXES, is_missing, is_yes_or_no
from voirdire.core.formats.tables.credences import LARGEST_RATING
from voirdire.core.formats.tables.likert import likert_scale, rating_numbers
from voirdire.core.formats.tables.metadata import ROW_NUMBERS
from voirdire.core.words import listing

SUMMARIES = ("average", "avg", "mean", "median", "total", "sum", "sd", "std", "stdev", "majority", "consensus")
_COUNTERS = (*ROW_NUMBERS, "idx", "id", "no", "nr", "number")
_MOST_WORDS = 30
_ALTERNATIVES = ({"yes", "no"}, {"true", "false"}, {"pass", "fail"}, set("abcdefghij"))


def stem(name: str) -> str:
    """What Q1 and Q2, or rater_a and rater_b, have in common."""
    return re.sub(r"[\W_0-9]+|(?<=[\W_])[a-z]$", "", name.lower())


def profile(table: Table, names: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The filled cells of the columns `names` of `table`, each with its `value` as a number; and a row a column."""
    filled = table.filled([name for name in names if not name.startswith(METADATA_PREFIXES)])
    filled = filled[~is_missing(filled["cell"])]
    filled = filled.assign(value=rating_numbers(filled["cell"]))
    found = (
        filled.assign(whole=filled["value"] % 1 == 0)
        .groupby("column")
        .agg(
            size=("cell", "size"),
            numbers=("value", "count"),
            whole=("whole", "all"),
            **{name: ("value", name) for name in ("min", "median", "max")},
        )
    )
    found = found.loc[[name for name in names if name in found.index]]
    stems = found.index.map(stem)
    return filled, found.assign(
        is_numeric=2 * found["numbers"] >= found["size"], stem=stems, is_alone=~stems.duplicated(False)
    )


def rated_columns(table: Table, names: Sequence[str], truth: pd.Series | None, decision: str) -> list[str]:
    """Those of the columns `names` of `table` that hold numbers on one scale, or words that they share.

    The `truth` shows which words are the categories; it is None where no column could be one. A doubt is raised with
    `decision` as the way on.
    """
    filled, found = profile(table, names)
    summaries = [name for name in found.index if header_key(name) in SUMMARIES]
    found, truths = found.drop(summaries), pd.Series(dtype="str") if truth is None else truth[~is_missing(truth)]
    numeric = _on_one_scale(table, filled, found[found["is_numeric"]], truth is not None and truths.empty)
    known = set(truths.str.lower().unique())
    groups = _sharing_words(filled, found[~found["is_numeric"]], known)
    group, words = max(groups, key=lambda own: (bool(own[1] & known), len(own[0])), default=([], set()))
    is_of_truth = bool(words & known) and not is_yes_or_no(truths)
    if not group or (len(numeric) >= max(2, len(group)) and not is_of_truth):
        return _without_summaries(table, filled, numeric, decision)
    rivals = [other for other, _ in groups if other is not group and len(other) == len(group) and not words & known]
    if len(numeric) >= 2 and not (is_of_truth or likert_scale(words)[0]):
        rivals.append(numeric)
    if rivals:
        raise NeedsDecision(
            f"In {table.name}, the ratings could be in {listing(group)}, or in {listing(rivals[0])}.", decision
        )
    return group


def _sharing_words(filled: pd.DataFrame, found: pd.DataFrame, truths: set[str]) -> list[tuple[list[str], set[str]]]:
    """Groups of columns that draw on the same few words as one another or as the `truths`, each with its words."""
    worded = filled[filled["column"].isin(found.index)]
    distinct = worded.assign(cell=worded["cell"].str.lower()).drop_duplicates(["column", "cell"])
    words_of = distinct.groupby("column", sort=False)["cell"].agg(set).to_dict() if len(distinct) else {}

    groups: list[tuple[list[str], set[str]]] = [([], set(truths))]
    for name in found.index:
        own = words_of[name]
        if (len(own) <= _MOST_WORDS or 2 * len(own & truths) >= len(own)) and np.median(list(map(len, own))) <= 30:
            # A column on which everyone agrees may share no word with the others, but does share their scale.
            own = own.union(likert_scale(own)[1], *(words for words in _ALTERNATIVES if own <= words))
            joined = [group for group in groups if 2 * len(own & group[1]) >= max(1, min(len(own), len(group[1])))]
            columns = [*(column for group in joined for column in group[0]), name]
            groups = [*(g for g in groups if g not in joined), (columns, own.union(*(g[1] for g in joined)))]
    unanimous = [name for name in found.index if len(words_of[name]) == 1]
    for columns, words in groups:
        if len(columns) > 1 and not likert_scale(words)[0]:
            columns += [name for name in unanimous if {stem(name)} == set(map(stem, columns))]
    ordered = [([name for name in found.index if name in columns], words) for columns, words in groups]
    return [(columns, words) for columns, words in ordered if len(columns) + bool(truths and truths <= words) >= 2]


def _on_one_scale(table: Table, filled: pd.DataFrame, found: pd.DataFrame, may_hold_truth: bool) -> list[str]:
    """Of the numeric columns, all but a count of the rows and those that lie off the scale of most of them."""

    def counts_rows(name: str) -> bool:
        own = filled["value"][filled["column"] == name]
        is_no_rating = len(own) > LARGEST_RATING or found["median"].max() > LARGEST_RATING
        is_told = header_key(name) in _COUNTERS or (is_no_rating and len(own) >= 4 and len(found) > 2)
        return bool(is_told and own.iloc[0] in (0, 1) and (own.diff().iloc[1:] == 1).all())

    # P3 beside P1 and P2 is a judge, whatever its numbers happen to be.
    full = found.index[found["is_alone"] & found["whole"] & (found["size"] == len(table.cells))]
    found = found.drop([name for name in full if found.at[name, "min"] <= 1 and counts_rows(name)])
    is_binary = found["whole"] & (found["min"] == 0) & (found["max"] == 1)
    are_points = (found["median"].abs() <= LARGEST_RATING) & (found["whole"] | (found["max"] > 1))
    fits = are_points if are_points.mean() > 0.5 else found["median"].between(-10, 100)
    kept = found[fits | (fits.mean() <= 0.5) | (~found["is_alone"] & found["stem"].isin(found["stem"][fits]))]
    flags, rest = kept.index[(is_binary & found["is_alone"])[kept.index]], kept[~is_binary[kept.index]]
    if len(rest) < 2 or not (rest["min"].min() >= 1 or rest["median"].max() > LARGEST_RATING):
        return list(kept.index)
    if may_hold_truth and len(flags):
        raise NeedsDecision(
            f"In {table.name}, “{flags[0]}” holds only 0 and 1, unlike {listing(rest.index, 4)}. If it is the truth, "
            "map truth to it. If not, name the judges' columns.",
            "map",
            also=("judge_columns",),
        )
    return list(kept.index.drop(flags))


def _without_summaries(table: Table, filled: pd.DataFrame, names: list[str], decision: str) -> list[str]:
    """A column that equals the mean or the sum of the others is left out if its header says so, and else a doubt."""
    stems = list(map(stem, names))
    for name in [name for name in dict.fromkeys([*names[:1], *names[-2:]]) if stems.count(stem(name)) == 1]:
        own, others = filled["value"][filled["column"] == name], filled[filled["column"].isin(set(names) - {name})]
        rows = others["value"].groupby(level=0).agg(["mean", "median", "sum", "std"]).reindex(own.index)
        rounding = 0.51 if others["value"].median() > 10 else 0.051 if others["value"].median() > 1 else 0.0051
        is_named = any(word in name.lower() for word in SUMMARIES)
        for summary in list(rows) if is_named else ["mean", "sum"] * int((rows["std"] > 2 * rounding).sum() >= 4):
            if len(names) > 2 and ((own - rows[summary]).abs() < rounding).all():
                if not is_named:
                    raise NeedsDecision(f"In {table.name}, “{name}” equals the {summary} of the others.", decision)
                return _without_summaries(table, filled, [other for other in names if other != name], decision)
    return names
