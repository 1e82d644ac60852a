"""Which columns hold ratings, where there is one for each judge or for each item."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.table import Table, last_part
from voirdire.core.formats.tables.columns import METADATA_PREFIXES, header_keys, is_missing, is_yes_or_no
from voirdire.core.formats.tables.likert import likert_scale, rating_numbers
from voirdire.core.words import listing

_MOST_WORDS = 30
_NO_RATING = header_keys(
    "index idx id row no nr num number level unnamed",
    "average avg mean median sd std stdev stddev variance var total sum count n consensus majority agreement",
    "year date length len words tokens chars time duration seconds latency cost progress fold batch seed difficulty",
    "age gender timestamp",
)
_OF_THE_RATER = re.compile(r"(?i)\b(your (age|gender|name)|how old are you|how many years have you|consent)\b")


def names_no_rating(header: str) -> bool:
    """Whether a `header` says that its column numbers the rows, sums them up or describes them."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\s*\(.*\)$", " ", header).lower())
    is_short = len(words) <= 4 and not header.endswith("?")
    return not words or (is_short and bool({words[0], words[-1]} & _NO_RATING)) or bool(_OF_THE_RATER.search(header))


def rated_columns(table: Table, names: Sequence[str], truth: pd.Series, decision: str) -> list[str]:
    """Those of the columns `names` that hold numbers on a scale, or words that they share with one another.

    The `truth` shows which words are the categories. A doubt is raised with `decision` as the way on.
    """
    letters = {name for name in names if len(last_part(name)) == 1}
    lettered = letters if len(letters) > 1 else set()  # among judges called L and M, N is no count
    names = [name for name in names if name in lettered or not names_no_rating(table.labels.get(name) or name)]
    names = [name for name in names if not name.startswith(METADATA_PREFIXES)]
    filled = table.filled(names)
    filled = filled[~is_missing(filled["cell"])]
    filled = filled.assign(value=rating_numbers(filled["cell"]))
    is_numeric = filled["value"].notna().groupby(filled["column"].array).mean() >= 0.5
    numeric = [name for name in names if is_numeric.get(name, False)]
    numeric = _without_bookkeeping(table, filled[filled["column"].isin(numeric)], numeric, decision)
    truths = set(truth[~is_missing(truth)].str.lower().unique())
    worded = filled[filled["column"].isin(is_numeric.index[~is_numeric])]
    groups = _sharing_words(worded, truths, names)
    if not groups:
        return numeric
    group, words = max(groups, key=lambda found: (bool(found[1] & truths), len(found[0])))
    is_of_truth = bool(words & truths) and not is_yes_or_no(truth)
    if len(numeric) >= max(2, len(group)) and not is_of_truth:
        return numeric
    rivals = [other for other, _ in groups if other is not group and len(other) == len(group) and not words & truths]
    if len(numeric) >= 2 and not (is_of_truth or likert_scale(words)[0]):
        rivals.append(numeric)
    if rivals:
        raise NeedsDecision(
            f"In {table.name}, the ratings could be in {listing(group)}, or in {listing(rivals[0])}.", decision
        )
    return group


def _sharing_words(filled: pd.DataFrame, truths: set[str], order: Sequence[str]) -> list[tuple[list[str], set[str]]]:
    """Groups of two or more columns that draw on the same few words, each with its words."""
    distinct = filled.assign(cell=filled["cell"].str.lower()).drop_duplicates(["column", "cell"])
    words_of = distinct.groupby("column", sort=False)["cell"].agg(set).to_dict() if len(distinct) else {}
    groups: list[tuple[list[str], set[str]]] = [([], set(truths))]
    for name in order:
        if name in words_of and len(own := words_of[name]) <= _MOST_WORDS and np.median(list(map(len, own))) <= 30:
            own |= set(likert_scale(own)[1])
            joined = [group for group in groups if 2 * len(own & group[1]) >= max(1, min(len(own), len(group[1])))]
            merged = (
                [column for columns, _ in joined for column in columns] + [name],
                own.union(*(g[1] for g in joined)),
            )
            groups = [*(group for group in groups if group not in joined), merged]
    return [group for group in groups if len(group[0]) >= 2]


def _stem(name: str) -> str:
    return re.sub(r"[\W_0-9]+|(?<=[\W_])[a-z]$", "", name.lower())


def _without_bookkeeping(table: Table, filled: pd.DataFrame, names: list[str], decision: str) -> list[str]:
    """By their content: without a count of the rows, or numbers on no scale. An average under any name is a doubt."""
    if len(names) < 3:
        return names
    values = filled["value"].groupby(filled["column"].array)
    medians, sizes, stems = values.median(), values.size(), pd.Series(list(map(_stem, names)), names)
    on_a_scale = medians.between(-10, 100)
    kept = [name for name in names if on_a_scale[name] or on_a_scale.mean() <= 0.5]
    # P3 beside P1 and P2 is a judge, whatever its numbers happen to be.
    loners = [name for name in stems.index[~stems.duplicated(keep=False)] if sizes[name] == len(table.cells) >= 4]
    for name in [name for name in loners if name in kept]:
        own = filled["value"][filled["column"] == name]
        if own.iloc[0] in (0, 1) and (own.diff().iloc[1:] == 1).all() and (len(own) > 10 or medians.max() > 10):
            kept.remove(name)
    for name in [name for name in dict.fromkeys([*kept[:1], *kept[-2:]]) if name in loners and len(kept) > 2]:
        own, others = filled["value"][filled["column"] == name], filled[filled["column"].isin(set(kept) - {name})]
        rows = others["value"].groupby(level=0).agg(["mean", "sum", "std"]).reindex(own.index)
        rounding = 0.51 if medians.max() > 10 else 0.051 if medians.max() > 1 else 0.0051
        if (rows["std"] > 2 * rounding).sum() >= 4:
            for summary in ("mean", "sum"):
                if ((own - rows[summary]).abs() < rounding).all():
                    raise NeedsDecision(
                        f"In {table.name}, “{name}” equals the {summary} of the other columns.", decision
                    )
    return kept
