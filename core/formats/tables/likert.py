"""Ratings in words, such as "Strongly agree" or "4 - Good"."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from voirdire.core.formats.tables.columns import numbers
from voirdire.core.judgments.scales.categories import category_key

_NEITHER_AGREE = "Neutral/Neither agree nor disagree/Neither agree or disagree/Neither disagree nor agree/Undecided"
_NEITHER_LIKELY = "Neutral/Neither likely nor unlikely/Neither unlikely nor likely/As likely as not/Unsure/Not sure"


def _two_sided(low: str, middle: str, high: str, strong: str) -> list[str]:
    """The usual scales of three, five and seven points between two opposites."""
    strongly = [[f"{adverb} {end.lower()}" for adverb in strong.split("/")] for end in (low, high)]
    far_low, far_high = ("/".join(words) for words in strongly)
    near_low, near_high = (f"Somewhat {end.lower()}/Slightly {end.lower()}" for end in (low, high))
    return [
        f"{low}|{middle}|{high}",
        f"{far_low}|{low}|{middle}|{high}|{far_high}",
        f"{far_low}|{near_low}|{middle}|{near_high}|{far_high}",
        f"{far_low}|{low}|{near_low}|{middle}|{near_high}|{high}|{far_high}",
    ]


# Levels from low to high, with a slash between the spellings of one level. Shorter scales come before longer ones.
_SCALES = [
    *_two_sided("Disagree", _NEITHER_AGREE, "Agree", "Strongly/Completely/Totally"),
    *_two_sided("Unlikely", _NEITHER_LIKELY, "Likely", "Very/Extremely/Highly"),
    *_two_sided("Dissatisfied", "Neutral/Neither satisfied nor dissatisfied", "Satisfied", "Very/Extremely"),
    *_two_sided("Bad", "Neutral/Neither good nor bad/OK/Okay/Average", "Good", "Very/Extremely"),
    "Definitely false|Probably false|Unsure/Not sure/Uncertain/Neither true nor false|Probably true|Definitely true",
    "Definitely not|Probably not|Might or might not/Unsure/Not sure/Maybe|Probably yes/Probably"
    "|Definitely yes/Definitely",
    "Very poor|Poor|Fair/Average/Acceptable|Good|Very good/Excellent",
    "Terrible|Poor|Average/Fair|Good|Excellent",
    "Poor|Fair|Good|Very good|Excellent",
    "Never|Rarely/Seldom|Sometimes|Often|Always",
    "Low|Medium/Moderate|High",
    "Very low|Low|Medium/Moderate|High|Very high",
]
_NO_OPINION = ("don't know", "do not know", "i don't know", "not applicable", "prefer not to say", "no opinion")
_LABELLED_NUMBER = r"^(-?[0-9]{1,3})\s*[-–=:.()\s][^0-9]*[^\W0-9][^0-9]*$|^[^0-9]*[^\W0-9][^0-9]*\((-?[0-9]{1,3})\)$"


def plain_words(text: str) -> str:
    """`text` without what tells no two categories apart, or underscores."""
    return category_key(text.replace("_", " ").replace("’", "'"))


def is_no_opinion(cells: pd.Series) -> pd.Series:
    """Which `cells` decline to answer."""
    return cells.str.lower().str.replace("’", "'").isin(_NO_OPINION)


def rating_numbers(cells: pd.Series) -> pd.Series:
    """As `numbers`, and also where `cells` give a number with its label, such as "5 - Strongly agree"."""
    values = numbers(cells)
    labelled = {text: found for text in cells[values.isna()].unique() if (found := re.match(_LABELLED_NUMBER, text))}
    if not labelled:
        return values
    return values.fillna(
        cells.map({text: float(found[1] or found[2]) for text, found in labelled.items()}).astype(float)
    )


def level_of_words(levels: Sequence[str]) -> dict[str, int]:
    """Each of the `levels` in plain words -> its number from 1."""
    return {plain_words(level): number for number, level in enumerate(levels, 1)}


def likert_scale(words: Iterable[str]) -> tuple[list[str], dict[str, int]]:
    """The usual scale that holds the most of the `words`: its levels, and each plain spelling's number from 1.

    Both are empty unless it holds more than half of them.
    """
    given = {plain_words(word) for word in words}
    scales = [[level.split("/") for level in scale.split("|")] for scale in _SCALES]
    spellings = [{plain_words(word): n for n, level in enumerate(scale, 1) for word in level} for scale in scales]
    best = max(range(len(scales)), key=lambda i: len(given & spellings[i].keys()))
    if 2 * len(given & spellings[best].keys()) <= len(given):
        return [], {}
    return [next((w for w in level if plain_words(w) in given), level[0]) for level in scales[best]], spellings[best]
