"""What a user can tell an import, and the questions that an import can ask."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from voirdire.core.errors import VoirdireError
from voirdire.core.words import listing

# Option -> (what it is about, its choices). NeedsDecision names one of these, or "map", "scale" or "sheet".
DECISIONS: Mapping[str, tuple[str, tuple[str, ...]]] = {
    "bad_credences": ("Credences that are out of range or not numbers", ("skip", "clip")),
    "duplicates": ("A judge who rates one step twice", ("first", "last", "mean")),
    "conflicts": ("Rows that disagree on a tree's truth or a step's text", ("first", "blank")),
    "missing_parents": ("A parent that is not among the steps", ("detach",)),
    "bad_quotes": ("Quotes that are not in the source, or steps over budget", ("keep",)),
    "answers": ("What the answer column holds", ("letter", "text", "0-based", "1-based")),
    "bad_answers": ("An answer that is not among the choices", ("skip", "blank")),
}


@dataclass(frozen=True)
class ImportOptions:
    """`mapping` is role -> column, where an empty column switches the role off."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    scale: str | None = None
    sheet: str | None = None
    judge_columns: Sequence[str] = ()
    split: str | None = None
    decisions: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, choice in self.decisions.items():
            if name not in DECISIONS:
                raise VoirdireError(f"There is no import option “{name}”. Options: {listing(DECISIONS)}.")
            if choice not in DECISIONS[name][1]:
                raise VoirdireError(f"The option “{name}” is one of {listing(DECISIONS[name][1])}, not “{choice}”.")


def parse_scale(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*[:–-]\s*(-?\d+(?:\.\d+)?)\s*", text)
    if not found or not 0 < abs(float(found[1]) - float(found[2])) < math.inf:
        raise VoirdireError(f"A scale is two different numbers, such as 0:1 or 1:5, not “{text}”.")
    return float(found[1]), float(found[2])
