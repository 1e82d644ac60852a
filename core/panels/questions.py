"""Multiple-choice questions, and sets of them."""

from __future__ import annotations

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from string import ascii_uppercase
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.words import count, listing, shorten

SPLITS = ("train", "dev", "test")
LETTERS = ascii_uppercase
NONE_OF_THE_ABOVE = "None of the above is true"


@dataclass(frozen=True)
class Question:
    """`right` holds positions among the candidates, and is None where the answer is not known.

    `row_ids` are the `idx` values of a SemEval question, whose last candidate is NONE_OF_THE_ABOVE and has no row.
    `family` and `outcomes` (what each candidate means, whatever its words) come from a generator.
    """

    id: str
    text: str
    candidates: tuple[str, ...]
    right: tuple[int, ...] | None = None
    context: str = ""
    analysis: str = ""
    split: str = "test"
    row_ids: tuple[str, ...] = ()
    family: str = ""
    outcomes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.text.strip():
            raise VoirdireError("A question needs some text.")
        if not 2 <= len(self.candidates) <= len(LETTERS):
            raise VoirdireError(
                f"The question “{shorten(self.text, 60)}” has {count(len(self.candidates), 'candidate')}; "
                f"it needs 2 to {len(LETTERS)}."
            )

    @property
    def rows(self) -> int:
        """How many of the candidates count in the row metrics."""
        return len(self.row_ids) or len(self.candidates)

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(LETTERS[: len(self.candidates)])

    def reordered(self, order: Sequence[int]) -> Question:
        """`order` lists the old position of each row; "none of the above" stays last."""
        full = self.full_order(order)
        return replace(
            self,
            candidates=tuple(self.candidates[old] for old in full),
            right=None if self.right is None else tuple(sorted(full.index(old) for old in self.right)),
            row_ids=tuple(self.row_ids[old] for old in order) if self.row_ids else (),
            outcomes=tuple(self.outcomes[old] for old in full) if self.outcomes else (),
        )

    def full_order(self, order: Sequence[int]) -> list[int]:
        return [*order, *range(self.rows, len(self.candidates))]

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Question:
        return cls(**tuples_for_lists(fields))


def tuples_for_lists(fields: Mapping[str, Any]) -> dict[str, Any]:
    """JSON has no tuples, and frozen dataclasses should hold no lists."""
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


def with_unique_ids(questions: Sequence[Question]) -> tuple[Question, ...]:
    """Files for different splits often count from the same number; a repeated id gains ~2, ~3 and so on."""
    unique: dict[str, Question] = {}
    for question in questions:
        name, copy = question.id, 1
        while name in unique:
            copy += 1
            name = f"{question.id}~{copy}"
        unique[name] = replace(question, id=name)
    return tuple(unique.values())


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class QuestionSet:
    name: str
    questions: tuple[Question, ...]
    credit: str = ""
    synthetic: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} (synthetic)" if self.synthetic else self.name

    @property
    def candidates(self) -> int:
        return sum(question.rows for question in self.questions)

    @property
    def fingerprint(self) -> str:
        return digest([asdict(question) for question in self.questions])[:16]

    def split(self, split: str, limit: int | None = None) -> list[Question]:
        """A split's questions in their own order; with `limit`, always the same random sample of them."""
        questions = [question for question in self.questions if question.split == split]
        if limit is None or limit >= len(questions):
            return questions
        return [questions[i] for i in sorted(random.Random(0).sample(range(len(questions)), limit))]

    def labelled(self, split: str, limit: int | None = None) -> list[Question]:
        known = replace(self, questions=tuple(question for question in self.questions if question.right))
        return known.split(split, limit)

    def require(self, split: str, limit: int | None = None, *, labelled: bool = False) -> list[Question]:
        questions = self.labelled(split, limit) if labelled else self.split(split, limit)
        if not questions:
            present = listing(name for name in SPLITS if self.split(name))
            raise VoirdireError(
                f"The set “{self.name}” has no {'answered ' if labelled else ''}questions in a {split} split "
                f"(its splits: {present}). Import some with --split {split}."
            )
        return questions

    def leak_warnings(self) -> list[str]:
        """A question that is trained on and then scored flatters the model."""
        splits = defaultdict(set)
        for question in self.questions:
            # SemEval spreads one question's candidates over splits; elsewhere one text may head many questions.
            candidates = frozenset(() if question.row_ids else question.candidates)
            splits[" ".join(question.text.casefold().split()), candidates].add(question.split)
        leaks = [f"“{shorten(text, 50)}” ({' and '.join(sorted(s))})" for (text, _), s in splits.items() if len(s) > 1]
        return [f"{count(len(leaks), 'question')} in two splits: {listing(leaks, 3)}."] if leaks else []
