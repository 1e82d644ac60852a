"""What the judges gave: credences, ratings on an ordinal scale, or choices among categories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import ImportOptions, parse_scale
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import booleans, is_missing, is_yes_or_no, numbers
from voirdire.core.formats.tables.credences import LARGEST_RATING, place_of, read_credences, scale_of
from voirdire.core.formats.tables.likert import is_no_opinion, level_of_words, likert_scale, plain_words, rating_numbers
from voirdire.core.formats.tables.roles import MOST_CATEGORIES
from voirdire.core.judgments.scales import Scale, scales
from voirdire.core.judgments.scales.categories import Categories, category_key
from voirdire.core.judgments.scales.credence import Credence
from voirdire.core.judgments.scales.rating import Rating
from voirdire.core.words import count, listing, percent

# Narrower than for numbers, since "none" and "unknown" can be categories.
_NO_CHOICE = ("", "na", "n/a", "#n/a", "nan", "null")


@dataclass(frozen=True)
class Measured:
    """`cells` are as a study holds them in the column of their `scale`. `described` says how they were read."""

    scale: Scale
    cells: pd.Series
    described: str = ""


def without_missing(cells: pd.Series, options: ImportOptions) -> pd.Series:
    """`cells` with a blank for each value that the `options` name as missing."""
    if not options.missing:
        return cells
    codes = pd.Series(options.missing, dtype="str")
    return cells.mask(cells.str.lower().isin(codes.str.lower()) | numbers(cells).isin(numbers(codes).dropna()), "")


def _stated(options: ImportOptions) -> type[Scale] | None:
    return scales().get(options.decisions.get("measure", ""))


def waiting_on(truths: pd.Series, options: ImportOptions) -> Measured:
    """The scale of items that nobody has judged, by the `options` or else by their `truths`."""
    are_categories = not (is_yes_or_no(truths) or is_missing(truths).all()) and truths.str.lower().nunique() > 1
    low, high = ends = (1, len(options.levels)) if options.levels else parse_scale(options.scale or "0:100")
    is_rated = options.levels or 2 <= abs(high - low) <= LARGEST_RATING
    kind = _stated(options) or (Rating if is_rated else Categories if are_categories else Credence)
    scale = kind(tuple(options.levels), ends)
    return Measured(scale, pd.Series(scale.cell(np.zeros(0))))


def measured(table: Table, ratings: pd.DataFrame, options: ImportOptions, role: str, has_steps: bool) -> Measured:
    """The `ratings` in `table`, by the `options` or else by what they look like.

    `role` is that of their column, if they share one. Where trees have several steps (`has_steps`), yes and no become
    100 and 0, since only credences add up to a verdict on a tree.
    """
    cells = without_missing(ratings["cell"], options)
    distinct = cells.drop_duplicates()
    as_choices = ratings.assign(cell=cells.mask(cells.isin(distinct[distinct.str.lower().isin(_NO_CHOICE)]), ""))
    ratings = ratings.assign(cell=cells.mask(cells.isin(distinct[is_missing(distinct) | is_no_opinion(distinct)]), ""))
    given = ratings["cell"][ratings["cell"] != ""]
    stated = _stated(options)
    if stated and not stated.is_fitted:
        return _on_scale(table, ratings, stated())
    if stated and not stated.is_ordered:
        return _choices(table, as_choices, is_stated=True)
    if options.levels:
        return _words(table, as_choices, list(options.levels), level_of_words(options.levels), options)
    are_words = rating_numbers(given).isna().mean() > 0.5
    wants_numbers = bool(stated or role == "credence")
    is_vote = is_yes_or_no(given) and (are_words or role == "choice")
    if is_vote and (wants_numbers or has_steps):
        return Measured(
            Credence(), booleans(ratings["cell"]).astype("float64") * 100, "Yes is read as 100, and no as 0."
        )
    if not are_words:
        are_codes = role == "choice" and not stated and not options.scale
        return _choices(table, as_choices, is_stated=True) if are_codes else _numbers(table, ratings, options)
    levels, number_of = likert_scale(given.unique())
    is_whole = all(plain_words(word) in number_of for word in given.unique())
    if levels and (wants_numbers or (is_whole and given.str.lower().nunique() >= 3)):
        found = _words(table, ratings, levels, number_of, options)
        table.warnings.append(f"{found.described} For another scale, list its words from low to high.")
        return replace(found, described="")
    if stated or (options.scale and role != "choice") or given.str.match(r"[0-9]").mean() > 0.5:
        raise NeedsDecision(
            f"{place_of(table, ratings, (ratings['cell'] != '') & rating_numbers(ratings['cell']).isna())} is not a "
            "number, nor are most of the others. List the words from low to high, or set the measure to choice.",
            "levels",
        )
    if levels and not is_whole and len(strays := [w for w in given.unique() if plain_words(w) not in number_of]) < 3:
        table.warnings.append(
            f"The answers look like ratings, but were read as categories because of “{'” and “'.join(strays)}”. To "
            "read ratings, name that as missing, or list the scale's words from low to high."
        )
    return _choices(table, as_choices, role == "choice")


def _numbers(table: Table, ratings: pd.DataFrame, options: ImportOptions) -> Measured:
    low, high = ends = scale_of(table, ratings, options)
    values, stated = read_credences(table, ratings, ends, options), _stated(options)
    has_points = low % 1 == high % 1 == 0 and not options.judge_scales
    if stated and not stated.has_threshold and not has_points:
        raise NeedsDecision(f"The ratings in {table.name} are not on one scale between whole numbers.", "measure")
    # No credence starts from 1, so there a number between two points is still a rating.
    are_points = low != 0 or ((values.dropna() * abs(high - low) / 100).round(6) % 1 == 0).all()
    looks_rated = has_points and are_points and 2 <= abs(high - low) <= LARGEST_RATING
    scale = (stated or (Rating if looks_rated else Credence))(ends=ends)
    own = "".join(f", and those of “{judge}” on {text}" for judge, text in options.judge_scales.items())
    return Measured(scale, values, f"{scale.noun.capitalize()}s are read on a scale of {low:g} to {high:g}{own}.")


def _on_scale(table: Table, ratings: pd.DataFrame, scale: Scale) -> Measured:
    """For a kind of scale that is not fitted to the cells, and so reads each of them itself."""
    values = pd.Series(scale.read_all(ratings["cell"]), ratings.index)
    if (unread := values.isna() & (ratings["cell"] != "")).any():
        raise NeedsDecision(f"{place_of(table, ratings, unread)} is no {scale.noun}.", "missing")
    return Measured(scale, pd.Series(scale.cell(values), ratings.index), f"The judges gave {scale.noun}s.")


def _words(
    table: Table, ratings: pd.DataFrame, levels: list[str], number_of: dict[str, int], options: ImportOptions
) -> Measured:
    cells = ratings["cell"]
    level = cells.map({text: number_of.get(plain_words(text)) for text in cells.unique()}).astype("float64")
    if (unknown := level.isna() & (cells != "")).any():
        if "bad_credences" not in options.decisions or unknown.sum() > level.count():
            raise NeedsDecision(
                f"{place_of(table, ratings, unknown)} is not on the scale {listing(levels, 12)} "
                f"({count(int(unknown.sum()), 'such cell')}). List the words from low to high, or name it as missing.",
                "levels",
            )
        table.warnings.append(f"{count(int(unknown.sum()), 'rating')} not on the scale skipped.")
    shown = listing((f"“{word}” {number}" for number, word in enumerate(levels, 1)), 12)
    values = ((level - 1) * 100 / (len(levels) - 1)).round(9)
    return Measured(Rating(tuple(levels), (1, len(levels))), values, f"The words are read as a scale: {shown}.")


def _in_order(categories: Sequence[str]) -> list[str]:
    values = numbers(pd.Series(categories, dtype="str")).fillna(float("inf"))
    return [name for _, _, name in sorted(zip(values, map(str.casefold, categories), categories, strict=True))]


def _choices(table: Table, ratings: pd.DataFrame, is_stated: bool = False) -> Measured:
    cells = ratings["cell"]
    spellings, usual = cells[cells != ""].value_counts().index, dict[str, str]()
    if not is_stated and len(spellings) > MOST_CATEGORIES and len(spellings) > len(cells) / 5:
        raise NeedsDecision(
            f"{place_of(table, ratings, cells != '')} is one of {len(spellings):,} different texts. Name the column "
            "that holds the credences or choices, or set the measure to choice if these are the answers.",
            "measure",
            also=("map",) if ratings["column"].nunique() == 1 else (),
        )
    spelt = {
        text: usual.setdefault(category_key(text), re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", text)) for text in spellings
    }
    return among(_in_order(list(usual.values())), cells.map(spelt).astype("str").fillna(""))


def among(categories: Sequence[str], cells: pd.Series) -> Measured:
    """`cells` that choose among these `categories`."""
    shares = cells[cells != ""].value_counts(normalize=True)
    described = f"The judges chose among {listing((f'“{n}” ({percent(shares.get(n, 0))})' for n in categories), 12)}."
    return Measured(Categories(tuple(categories)), cells, described)
