"""Multiple-choice questions, and sets of them."""

from __future__ import annotations

import hashlib
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from itertools import count as numbers
from string import ascii_uppercase
from typing import Any

from voirdire.core.documents import typed
from voirdire.core.errors import VoirdireError
from voirdire.core.words import count, listing, shorten

SPLITS = ("train", "dev", "test")
LETTERS = ascii_uppercase
NONE_OF_THE_ABOVE = "None of the above is true"
_FEWEST_TO_DEAL = 7  # so that 15% of them is one

# Adapters and runs record a fingerprint of these fields, so the list never changes.
_FINGERPRINTED = ("id", "text", "candidates", "right", "context", "analysis", "split", "row_ids", "family", "outcomes")
_STORED = (*_FINGERPRINTED, "metadata")

_LABEL = r"\(?(?:[A-Z]|[a-j]|\d)\)?"
_REFERS_TO_OPTIONS = re.compile(
    "|".join(
        [
            r"(?i:\b(?:all|none|both|neither|either|any|each|one|two|more) of (?:the )?"
            r"(?:above|below|these|those|them|foregoing|preceding|previous|former|options|choices|answers)\b)",
            r"(?i:\b(?:all|none|both|neither|either|same as|see)(?: the)? (?:above|below)\b)",
            r"(?i:\b(?:first|second|third|fourth|last|previous|preceding|next|other|above|former|latter)"
            r"(?: two| three)? (?:option|choice|answer)s?\b)",
            r"(?i:\b(?:option|choice|answer)s?) \(?[A-Z\d]\b",
            rf"(?i:\b(?:both|either|neither)) {_LABEL},? (?i:and|n?or|&) {_LABEL}(?!\w)",
            r"(?i:\bsame as) \(?[A-Z]\b",
            # The whole option is a list of letters: "A and C", "(a), (b) or (c)", "B only", "A and B are correct".
            r"(?i:^(?:only )?\(?[a-j]\)?(?:(?:\s*[,&+/]\s*|,? (?:and|n?or|but not) )\(?[a-j]\)?)+"
            r"(?: only| both| above| are (?:\w+ )?(?:correct|true|right|wrong|false))?\.?$)",
            r"^(?:(?i:only) \(?[A-J]\)?|\(?[A-J]\)? only)\.?$",
        ]
    )
)


@dataclass(frozen=True)
class Question:
    """`right` holds positions among the candidates, and is None where the answer is not known.

    `row_ids` are the `idx` values of a SemEval question, whose last candidate is NONE_OF_THE_ABOVE and has no row.
    `family` and `outcomes` (what each candidate means, whatever its words) come from a generator.
    `metadata` holds any other columns, by which results can be sliced.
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
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)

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

    @property
    def keeps_order(self) -> bool:
        """Whether a candidate refers to others ("Both A and B", "All of the above"), so that none may move."""
        return any(_REFERS_TO_OPTIONS.search(candidate.strip()) for candidate in self.candidates[: self.rows])

    @cached_property
    def content_key(self) -> str:
        """A digest of all that a model is shown. Imported opinions belong to this, whatever the question's id."""
        return digest([self.context, self.text, self.candidates])[:24]

    def shuffled_order(self, chance: random.Random) -> list[int]:
        """An order for `reordered`, drawn from `chance`, or the present one where the question `keeps_order`."""
        order = chance.sample(range(self.rows), self.rows)
        return sorted(order) if self.keeps_order else order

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
        """`order`, which covers the rows, extended to all candidates."""
        return [*order, *range(self.rows, len(self.candidates))]

    def to_dict(self) -> dict[str, Any]:
        """The stored form, for JSON."""
        return {name: getattr(self, name) for name in _STORED}

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Question:
        """From `fields` as `to_dict` gives them."""
        return typed(cls, fields)


def without_letters(candidates: Sequence[str]) -> tuple[str, ...]:
    """The `candidates` without the marks "A)", "(b)" or "C." where each begins with its own."""
    marked = [
        re.fullmatch(rf"\(?{letter}(?:\)|[.:]\s)\s*(.+)", candidate, re.IGNORECASE | re.DOTALL)
        for letter, candidate in zip(LETTERS, candidates, strict=False)
    ]
    bare = tuple(found[1] for found in marked if found)
    return bare if len(bare) == len(candidates) else tuple(candidates)


def tuples_for_lists(fields: Mapping[str, Any]) -> dict[str, Any]:
    """`fields` with tuples in place of lists: JSON has none, and frozen dataclasses should hold no lists."""
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


def _numbered(names: Iterable[str]) -> list[str]:
    """The `names`, where one that is repeated gains ~2, ~3 and so on."""
    unique: dict[str, None] = {}
    for name in names:
        unique[next(one for one in chain([name], (f"{name}~{n}" for n in numbers(2))) if one not in unique)] = None
    return list(unique)


def renumbered(questions: Sequence[Question]) -> tuple[Question, ...]:
    """The `questions` of several files. Only ids that an import made up, such as test-1, change so as to differ."""
    names = zip(questions, _numbered(question.id for question in questions), strict=True)
    return tuple(replace(q, id=name) if re.fullmatch(rf"{q.split}-\d+", q.id) else q for q, name in names)


def keys_of(questions: Sequence[Question]) -> list[str]:
    """What tells the `questions` apart: the id, and the split before it where the user's ids start again in each."""
    uses = Counter(question.id for question in questions)
    return _numbered(q.id if uses[q.id] == 1 else f"{q.split}/{q.id}" for q in questions)


def digest(value: Any) -> str:
    """The SHA-256 of a `value` that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _sameness(question: Question) -> str:
    """SemEval spreads one question's candidates over splits; elsewhere one text may head many questions."""
    candidates = [] if question.row_ids else sorted(set(question.candidates))
    return "\n".join([" ".join(question.text.casefold().split()), *candidates])


@dataclass(frozen=True)
class QuestionSet:
    """`id` is given by the workspace that stores it."""

    name: str
    questions: tuple[Question, ...]
    credit: str = ""
    synthetic: bool = False
    id: str = field(default="", compare=False)

    @property
    def reference(self) -> str:
        """What a link or a job calls it."""
        return self.id or self.name

    @property
    def label(self) -> str:
        return f"{self.name} (synthetic)" if self.synthetic else self.name

    @property
    def candidates(self) -> int:
        return sum(question.rows for question in self.questions)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the questions, but not with their metadata, which no model sees."""
        return digest([{name: getattr(q, name) for name in _FINGERPRINTED} for q in self.questions])[:16]

    @cached_property
    def by_key(self) -> dict[str, Question]:
        return dict(zip(keys_of(self.questions), self.questions, strict=True))

    def split(self, split: str, limit: int | None = None) -> list[Question]:
        """A split's questions in their own order; with `limit`, always the same random sample of them."""
        questions = [question for question in self.questions if question.split == split]
        if limit is None or limit >= len(questions):
            return questions
        return [questions[i] for i in sorted(random.Random(0).sample(range(len(questions)), limit))]

    def labelled(self, split: str, limit: int | None = None) -> list[Question]:
        """As `split` with its `limit`, among the questions whose answer is known."""
        known = replace(self, questions=tuple(question for question in self.questions if question.right))
        return known.split(split, limit)

    def require(self, split: str, limit: int | None = None, *, labelled: bool = False) -> list[Question]:
        """A `split`'s questions up to a `limit`, with `labelled` only the answered ones. To find none is an error."""
        questions = self.labelled(split, limit) if labelled else self.split(split, limit)
        if not questions:
            present = listing(name for name in SPLITS if self.split(name))
            dealing = ", or deal its own into splits with `voirdire questions split`" if self.can_be_dealt else ""
            raise VoirdireError(
                f"The set “{self.name}” has no {'answered ' if labelled else ''}questions in a {split} split "
                f"(its splits: {present}). Import some with --split {split}{dealing}."
            )
        return questions

    @property
    def can_be_dealt(self) -> bool:
        """Whether train or dev lacks answered questions, and `dealt` could give it some."""
        return any(not self.labelled(split) for split in ("train", "dev")) and len(self._deck()) >= _FEWEST_TO_DEAL

    def dealt(self, seed: int = 0) -> QuestionSet:
        """The set with the splits that it lacks, drawn with `seed` from the answered questions of its largest split.

        Dev and test get 15% each, and a new train split 70%. Copies of a question stay together.
        """
        if not self.can_be_dealt:
            raise VoirdireError(
                f"The set “{self.name}” cannot be split: it has train and dev already, or fewer than "
                f"{_FEWEST_TO_DEAL} different answered questions."
            )
        deck = self._deck()
        random.Random(seed).shuffle(deck)
        moved: dict[str, str] = {}
        for split in (split for split in SPLITS if not self.labelled(split)):
            share = 0.7 if split == "train" else 0.15
            hand = deck[len(moved) : len(moved) + int(share * len(deck))]
            moved |= dict.fromkeys(hand, split)
        source = self._largest_split()
        questions = [
            replace(q, split=moved.get(_sameness(q), source)) if q.right and q.split == source else q
            for q in self.questions
        ]
        return replace(self, questions=tuple(questions))

    def _largest_split(self) -> str:
        return max(SPLITS, key=lambda split: len(self.labelled(split)))

    def _deck(self) -> list[str]:
        return list(dict.fromkeys(map(_sameness, self.labelled(self._largest_split()))))

    def leak_warnings(self) -> list[str]:
        """A question that is trained on and then scored flatters the model."""
        splits = defaultdict(set)
        for question in self.questions:
            splits[_sameness(question)].add(question.split)
        texts = {key: shorten(key.partition("\n")[0], 50) for key in splits}
        leaks = [f"“{texts[key]}” ({' and '.join(sorted(found))})" for key, found in splits.items() if len(found) > 1]
        return [f"{count(len(leaks), 'question')} in two splits: {listing(leaks, 3)}."] if leaks else []
