"""Named answers in no order. An answer may be a list of labels, whose order means nothing either."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints
from voirdire.core.judgments.scales import UNKNOWN, Scale

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
YES = {"true", "yes", "1", "1.0", "1,0", "t", "y", "valid", "correct", "wahr", "vrai", "verdadero", "pass", "right"}
NO = {"false", "no", "0", "0.0", "0,0", "f", "n", "invalid", "incorrect", "falsch", "faux", "falso", "fail", "wrong"}
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "unknown"}


def as_boolean(text: str) -> bool | None:
    """Whether the `text` is a word for yes or for no; None if it is neither."""
    key = category_key(text)
    return True if key in YES else False if key in NO else None


def category_key(text: str) -> str:
    """Spellings of one category agree in this: Tie and tie, 1 and 1.0, ["a", "b"] and ['b', 'a']."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().rstrip(".").split())
    plain = re.sub(r"^(\*\*|`)(\w.*)\1$", r"\2", plain)  # Markdown, as a chat model writes it
    if re.fullmatch(rf"\[ ?(?:{_QUOTED}[, ]*)+\]", plain):
        return str(sorted({label[1:-1] for label in re.findall(_QUOTED, plain)}))
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", plain)


class Categories(Scale):
    measure = noun = column = "choice"
    is_ordered = False
    is_fitted = True
    ranked_by = "accuracy"
    distance = "nominal"
    question = "Which answer is right?"

    @cached_property
    def options(self) -> dict[str, float]:
        return {label: position for position, label in enumerate(self.labels)}

    @cached_property
    def _by_key(self) -> dict[str, float]:
        return {category_key(label): position for label, position in self.options.items()}

    def read(self, text: str) -> float | None:
        return self.options[text] if text in self.options else self._by_key.get(category_key(text))

    def words(self, value: float) -> str:
        return self.labels[int(value)]

    def cell(self, value: Any) -> Any:
        return np.array([*self.labels, ""], dtype=object)[self.positions(value)]

    def values(self, cells: pd.Series) -> Floats:
        return self.read_all(cells)

    def positions(self, values: Floats, threshold: float = 50) -> Ints:
        return np.nan_to_num(values, nan=UNKNOWN).astype(int)

    def disagreement(self, values: Floats, units: Ints) -> Floats:
        alike = pd.Series(values).groupby([units, values]).transform("size")
        return np.asarray(np.bincount(units) ** 2.0 - np.bincount(units, alike))

    def for_claims(self) -> Scale:
        return self

    def joined(self, other: Scale) -> Scale | None:
        if other.column != self.column:
            return None
        return replace(self, labels=(*self.labels, *(label for label in other.labels if self.read(label) is None)))


SCALE = Categories
