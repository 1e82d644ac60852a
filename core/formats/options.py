"""What a user can tell an import, and the questions that an import can ask."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.judgments.scales import scales
from voirdire.core.studies.schema import JUDGE_KINDS
from voirdire.core.words import listing

EVERY_JUDGE = "*"

# Option -> (what it is about, its choices). NeedsDecision names one of these, or a field of ImportOptions.
DECISIONS: Mapping[str, tuple[str, tuple[str, ...]]] = {
    "layout": (
        "The layout: a row a judgment, an item, a rater, or an unjudged item",
        ("long", "wide", "survey", "unjudged"),
    ),
    "measure": ("What the judges gave", tuple(scales())),
    "variants": ("What the variants are", ("order", "repeat")),
    "label_column": ("What the label column holds", ("truth", "choice")),
    "first_error": ("How the first error's position is counted", ("0-based", "1-based")),
    "read_as": ("What a log of multiple-choice answers becomes", ("opinions", "judgments")),
    "epochs": ("What a log's epochs become", ("variants", "items")),
    "rejected": ("Work that was rejected or cancelled", ("drop", "keep")),
    "look_alikes": ("Names that look alike, such as 1 and 1.0", ("same", "different")),
    "bad_credences": ("Credences that are out of range or not numbers", ("skip", "clip")),
    "duplicates": ("A judge who rates one item twice", ("first", "last", "mean", "variants")),
    "conflicts": ("Rows that disagree on an item's truth or text", ("first", "blank")),
    "missing_parents": ("A parent that is not among the steps", ("detach",)),
    "bad_quotes": ("Quotes that are not in the source, or steps over budget", ("keep",)),
    "answers": ("What the answer column holds", ("letter", "text", "0-based", "1-based")),
    "bad_answers": ("An answer that is not among the choices", ("skip", "blank")),
}
# A question -> the further options that an answer to it may need.
_ALSO_ANSWERED_BY = {
    "missing": ["scale"],
    "levels": ["missing", "measure"],
    "scale": ["measure"],
    "judge_scales": ["scale"],
}


def ways_on(question: NeedsDecision) -> list[str]:
    """The options that answer the `question`."""
    return [question.decision, *question.also, *_ALSO_ANSWERED_BY.get(question.decision, ())]


@dataclass(frozen=True)
class ImportOptions:
    """Everything that steers the reading of a file.

    Attributes:
        mapping: Role -> column, where an empty column switches the role off.
        scale: The lowest and highest rating, such as "1:5".
        sheet: The sheet of a workbook.
        judge_columns: The judges of a wide table.
        split: The split of all questions.
        decisions: Answers to the questions in DECISIONS.
        format: A reader's name, where the file's content should not decide.
        item_columns: The items of a survey.
        judge_scales: Judge -> a scale of its own.
        judge_kinds: Judge, or EVERY_JUDGE, -> its kind.
        levels: The words of an ordinal scale, from low to high.
        missing: Values that mean "no answer", such as 99.
    """

    mapping: Mapping[str, str] = field(default_factory=dict)
    scale: str | None = None
    sheet: str | None = None
    judge_columns: Sequence[str] = ()
    split: str | None = None
    decisions: Mapping[str, str] = field(default_factory=dict)
    format: str | None = None
    item_columns: Sequence[str] = ()
    judge_scales: Mapping[str, str] = field(default_factory=dict)
    judge_kinds: Mapping[str, str] = field(default_factory=dict)
    levels: Sequence[str] = ()
    missing: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, choice in self.decisions.items():
            if name not in DECISIONS:
                options = [*(own.name for own in fields(self) if own.name != "decisions"), *DECISIONS]
                raise VoirdireError(f"There is no import option “{name}”. Options: {listing(options, 40)}.")
            if choice not in DECISIONS[name][1]:
                raise VoirdireError(f"The option “{name}” is one of {listing(DECISIONS[name][1])}, not “{choice}”.")
        if unknown := [kind for kind in self.judge_kinds.values() if kind not in JUDGE_KINDS]:
            raise VoirdireError(f"A judge's kind is one of {listing(JUDGE_KINDS)}, not “{unknown[0]}”.")
        if len(self.levels) == 1 or len({level.casefold() for level in self.levels}) < len(self.levels):
            raise VoirdireError("The levels of a scale are two or more different words, from low to high.")

    @classmethod
    def from_keywords(cls, **given: Any) -> ImportOptions:
        """From the names of fields and of DECISIONS alike. None is as good as not `given`.

        Where a list is wanted, one value will do; `levels` may be one text with commas, and `judge_kinds` one kind.
        """
        given = {name: value for name, value in given.items() if value is not None}
        own = {name: given.pop(name) for name in cls.__dataclass_fields__ if name in given and name != "decisions"}
        if isinstance(own.get("levels"), str):
            own["levels"] = [level for level in own["levels"].split(",") if level.strip()]
        if isinstance(own.get("judge_kinds"), str):
            own["judge_kinds"] = {EVERY_JUDGE: own["judge_kinds"]}
        for name in {"judge_columns", "item_columns", "levels", "missing"} & set(own):
            values = [own[name]] if isinstance(own[name], str | int | float) else own[name]
            own[name] = tuple(str(value).strip() for value in values)
        return cls(**own, decisions=given)


def parse_scale(text: str) -> tuple[float, float]:
    """The ratings that mean 0 and 100, from a `text` such as "1:5"."""
    found = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*[:–-]\s*(-?\d+(?:\.\d+)?)\s*", str(text))
    if not found or not 0 < abs(float(found[1]) - float(found[2])) < math.inf:
        raise VoirdireError(f"A scale is two different numbers, such as 0:1 or 1:5, not “{text}”.")
    return float(found[1]), float(found[2])
