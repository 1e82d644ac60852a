"""One model's view of one question."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.panels.questions import Question, tuples_for_lists


@dataclass(frozen=True)
class Opinion:
    """`answer` is a position among the candidates. A reply that gave none has a `failure` and is never a vote.

    `row_labels` are the separate yes-or-no answers of single-choice prompting.
    """

    answer: int | None = None
    probabilities: tuple[float, ...] = ()
    row_labels: tuple[bool, ...] = ()
    analysis: str = ""
    raw: str = ""
    failure: str = ""
    truncated: bool = False
    tokens: int = 0

    @property
    def confidence(self) -> float | None:
        return self.probabilities[self.answer] if self.probabilities and self.answer is not None else None

    def labels(self, question: Question) -> tuple[bool, ...]:
        return self.row_labels or tuple(row == self.answer for row in range(question.rows))

    def is_right(self, question: Question) -> bool:
        return self.answer in (question.right or ())

    def reordered(self, order: Sequence[int]) -> Opinion:
        """The same opinion once the candidate that stood at `order[i]` stands at i."""
        return replace(
            self,
            answer=None if self.answer is None else order.index(self.answer),
            probabilities=tuple(self.probabilities[old] for old in order) if self.probabilities else (),
            row_labels=tuple(self.row_labels[old] for old in order[: len(self.row_labels)]),
        )

    def restored(self, order: Sequence[int]) -> Opinion:
        """Undo `reordered(order)`."""
        return self.reordered([order.index(old) for old in range(len(order))])

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Opinion:
        return cls(**tuples_for_lists(fields))


def likeliest(scores: Sequence[Any], texts: Sequence[str]) -> int:
    """The position of the best score. An exact tie goes by a digest of the texts, which no ordering can move."""
    return max(range(len(scores)), key=lambda i: (scores[i], hashlib.sha256(texts[i].encode()).digest()))
