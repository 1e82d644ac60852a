"""Numbers as credences from 0 to 100. A scale is never guessed.

`ratings` is everywhere a frame with a row for each judgment: its `row` and `column` in the table, `judge` and `cell`.
"""

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import ImportOptions, parse_scale
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.likert import rating_numbers
from voirdire.core.words import count, listing

LARGEST_RATING = 10
Ends = tuple[float, float]
_MISSING_CODES = (-999, -99, -98, -9, -8, -1, 77, 88, 97, 98, 99, 999, 9999)


def place_of(table: Table, ratings: pd.DataFrame, which: pd.Series) -> str:
    """The cell in `table` of the first of the `ratings` for `which` it is true."""
    row, column = ratings.loc[which.idxmax(), ["row", "column"]]
    return table.place(row, column)


def _plain_numbers(ratings: pd.DataFrame, options: ImportOptions) -> pd.Series:
    """Those that the shared scale applies to."""
    own_scale = ratings["cell"].str.endswith("%") | ratings["judge"].isin(list(options.judge_scales))
    return rating_numbers(ratings["cell"]).mask(own_scale)


def _likely_scale(values: pd.Series) -> str:
    low, high = values.min(), values.max()
    if low < 0 and -low <= LARGEST_RATING and (values < 0).mean() > 0.1:
        return f"{-(reach := np.ceil(max(-low, high))):g}:{reach:g}"
    usual = [(0, 1), (1, 5), (0, 5), (1, 7), (0, 10)]
    return next((f"{a}:{b}" for a, b in usual if a <= max(low, 0) and high <= b), "0:10")


def scale_of(table: Table, ratings: pd.DataFrame, options: ImportOptions) -> Ends:
    """The scale that the `options` state, or 0 to 100 where the `ratings` in `table` leave no doubt of it."""
    if unknown := set(options.judge_scales) - set(ratings["judge"].unique()):
        judges = listing(ratings["judge"].unique())
        raise NeedsDecision(f"{table.name} has no judge “{min(unknown)}”. It has: {judges}.", "judge_scales")
    values = _plain_numbers(ratings, options)
    if options.scale:
        return _with_doubts(table, ratings, values, parse_scale(options.scale), may_stop=False)
    given = values.dropna()
    small, large = given[given <= LARGEST_RATING], given[given > LARGEST_RATING]
    if len(given) and large.empty:
        lone = small.max() in (8, 9) and small.nunique() > 2 and small[small < small.max()].max() <= 5
        raise NeedsDecision(
            f"The credences in {table.name} all lie between {given.min():g} and {given.max():g}. State their scale: "
            f"perhaps {_likely_scale(small[small < small.max()] if lone else small)}, or 0:100 to take them as they "
            f"are.{f' The value {small.max():g} stands alone, and may mean no answer.' if lone else ''} If they stand "
            "for categories, set the measure to choice.",
            "scale",
        )
    if (small > 0).sum() >= 2 and _stand_alone(large, len(given)):
        raise NeedsDecision(
            f"{place_of(table, ratings, values > LARGEST_RATING)} stands alone: all but {len(large):,} of the "
            f"{len(given):,} credences lie between {small.min():g} and {small.max():g}. If it means no answer, name it "
            f"as missing. State the scale too: perhaps {_likely_scale(small)}, or 0:100 to take them as they are.",
            "missing",
        )
    return _with_doubts(table, ratings, values, (0, 100), may_stop=True)


def _stand_alone(large: pd.Series, total: int) -> bool:
    """Whether the few `large` values among a `total` of small ratings look like codes or slips."""
    if large.isin(_MISSING_CODES).all() and large.nunique() <= 3:
        return len(large) <= total / 2
    return bool(large.nunique() <= 2 and len(large) <= total / 10 and not (large == 100).any())


def _with_doubts(table: Table, ratings: pd.DataFrame, values: pd.Series, ends: Ends, *, may_stop: bool) -> Ends:
    """The `ends`, with a warning of any judge whose numbers all lie in a corner of them: it may only be timid."""
    top = max(ends)
    if top <= 1 or not (values.groupby(ratings["judge"]).max() <= LARGEST_RATING).any():
        return ends
    given = ratings[["judge", "step_row"]].assign(value=values).dropna()
    on_step = given.groupby("step_row")["value"].transform("max")
    own = given.assign(fraction=given["value"] % 1 != 0, outdone=on_step > 0.4 * top).groupby("judge", sort=False)
    judges = own.agg(
        low=("value", "min"),
        high=("value", "max"),
        size=("value", "size"),
        fraction=("fraction", "any"),
        outdone=("outdone", "sum"),
    )
    tops = judges["high"].where(judges["high"] > 1, np.nan)
    of_fractions = (judges["high"] <= 1) & judges["fraction"] & ((judges["size"] >= 2) | (judges["outdone"] >= 1))
    # A judge who saw only a few false claims may well have stayed low. One who never rose with the others did not.
    varies = (judges["high"] > judges["low"]) & (judges["outdone"] >= 2) & (judges["size"] >= 3)
    of_ratings = (judges["high"] <= LARGEST_RATING) & varies & (judges["outdone"] >= judges["size"] / 4) & (top > 50)
    odd = judges[(of_fractions & tops.notna().any()) | of_ratings]
    if odd.empty:
        return ends
    span = f"{odd['low'].min():g} and {odd['high'].max():g}"
    names = listing(f"“{name}”" for name in odd.index)
    doubt = f"All credences of {names} lie between {span}, while others reach {judges['high'].max():g}."
    # Fractions of 1 in a good part of the whole file are more than a suspicion.
    if may_stop and odd.loc[odd["high"] <= 1, "size"].sum() >= len(given) / 5:
        advice = "Give that judge a scale, or state the scale 0:100 to take all as they are."
        raise NeedsDecision(
            f"In {table.name}, the judges seem to use different scales. {doubt} {advice}", "judge_scales"
        )
    table.warnings.append(f"{doubt} They were read on {ends[0]:g}:{ends[1]:g}, like the others.")
    return ends


def read_credences(table: Table, ratings: pd.DataFrame, scale: Ends, options: ImportOptions) -> pd.Series:
    """The `ratings` in `table` on `scale`; NaN for a blank cell, and for a bad one that the `options` skip."""
    cells, raw = ratings["cell"], rating_numbers(ratings["cell"])
    low, high = (pd.Series(float(end), ratings.index) for end in scale)
    for judge, stated in options.judge_scales.items():
        low[ratings["judge"] == judge], high[ratings["judge"] == judge] = parse_scale(stated)
    values = raw.where(
        cells.str.endswith("%") | ((low == 0) & (high == 100)), ((raw - low) * 100 / (high - low)).round(9)
    )
    bad = ~values.between(0, 100) & (cells != "")
    if not bad.any():
        return values
    first = bad.idxmax()
    fault = "is not a number" if pd.isna(raw[first]) else f"is outside the scale {low[first]:g} to {high[first]:g}"
    message = f"{place_of(table, ratings, bad)} {fault} ({count(int(bad.sum()), 'such cell')})."
    _refuse_a_wrong_scale(ratings, bad, raw, message)
    # Clipped, a code for "no answer" would become the lowest or the highest rating.
    is_code = bad & raw.isin(_MISSING_CODES)
    remedy = options.decisions.get("bad_credences")
    if remedy is None:
        if is_code[first]:
            raise NeedsDecision(f"{message} It looks like a code for no answer.", "missing")
        raise NeedsDecision(message, "bad_credences")
    done = "clipped, or skipped if no number or a code for no answer" if remedy == "clip" else "skipped"
    table.warnings.append(f"{count(int(bad.sum()), 'bad credence')} in “{ratings['column'][first]}” {done}.")
    return values.mask(is_code).clip(0, 100) if remedy == "clip" else values.mask(bad)


def _refuse_a_wrong_scale(ratings: pd.DataFrame, bad: pd.Series, raw: pd.Series, message: str) -> None:
    """Where most cells are bad, to skip or clip them would store junk."""
    given = (ratings["cell"] != "") & ~(bad & raw.isin(_MISSING_CODES))
    if bad[given].mean() > 0.5:
        is_numbers = raw[bad].notna().mean() > 0.5
        advice = "the scale is another" if is_numbers else "another column holds the credences"
        raise NeedsDecision(f"{message} That is most of them, so {advice}.", "scale" if is_numbers else "map")
    shares = (bad & raw.notna())[given].groupby(ratings["judge"][given]).agg(["mean", "size"])
    if len(odd := shares.index[(shares["mean"] > 0.5) & (shares["size"] >= 3)]):
        raise NeedsDecision(f"{message} Most of those by “{odd[0]}” are, as if on another scale.", "judge_scales")
