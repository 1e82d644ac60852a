"""One model's view of one question."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from voirdire.core.judgments.failures import NOT_ASKED
from voirdire.core.judgments.judgment import Judgment, also_takes
from voirdire.core.panels.questions import Question, tuples_for_lists
from voirdire.core.words import percent

# With less of its probability on the answers, a model would rather have written something else.
LOW_ANSWER_MASS = 0.5
# Stored only where they hold something, since a run has thousands of opinions.
_STORED = (
    *("answer", "probabilities", "row_labels", "analysis", "raw", "failure", "truncated", "tokens"),
    *("failure_kind", "answer_mass", "analyses_cut", "tied"),
)
_NEWER = {"analysis_log_probability": "analysis_log_probability", "confidence": "calibrated", "waived": "waived"}
_FIELDS = {name: name for name in _STORED} | _NEWER  # by their stored names
_SHORTEST_ANALYSIS = 40  # characters
_LEAST_PROBABILITY = 1e-6  # stored ones are rounded to this
_CITES_A_LETTER = re.compile(r"(?<![\w)])\([A-Z]\)|\b(?i:options?|choices?|answers?(?: is)?):? \**[A-Z]\b")


@also_takes(*_STORED)
@dataclass(frozen=True)
class Opinion(Judgment):
    """A judgment of a question. Its value, or `answer`, is a position among the candidates.

    Attributes:
        row_labels: The separate yes-or-no answers of single-choice prompting.
        analyses_cut: How many analyses a detective read only in part.
        tied: The answers among which an aggregator cannot choose. `answer` is one of them.
        calibrated: The chance that its answer is right, as fitted on other questions.
        waived: Whether a detective was not asked, since all collaborators gave the answer that stands here.
    """

    value: int | None = None
    row_labels: tuple[bool, ...] = ()
    analyses_cut: int = 0
    tied: tuple[int, ...] = ()
    calibrated: float | None = None
    waived: bool = False

    @property
    def answer(self) -> int | None:
        return self.value

    @property
    def explains(self) -> bool:
        """Whether the analysis is long enough to hold a reason. "The answer is (B)." is not."""
        return len(self.analysis) >= _SHORTEST_ANALYSIS

    @property
    def cites_letters(self) -> bool:
        """Whether the analysis names candidates by letter, and so would mislead if they were reordered."""
        return bool(_CITES_A_LETTER.search(self.analysis))

    def shares_analysis_with(self, other: Opinion) -> bool:
        """Letter case, spacing and a final full stop are no difference. Two that wrote nothing share nothing."""
        own, others = (opinion.analysis.casefold().rstrip(". ").split() for opinion in (self, other))
        return bool(own) and own == others

    def without_words(self) -> Opinion:
        """All that a score or a fit reads."""
        return replace(self, explanation="", raw="", tokens=0)

    @property
    def own_probability(self) -> float | None:
        """Of its answer, as the model gave it."""
        return self.probabilities[self.answer] if self.probabilities and self.answer is not None else None

    @property
    def confidence(self) -> float | None:
        """The chance that its answer is right: `calibrated` where it has been, and else the model's own."""
        return self.own_probability if self.calibrated is None else self.calibrated

    @property
    def sureness(self) -> str:
        """Its `confidence` in words, if it has one. No fit can promise more than 99%."""
        if self.calibrated is not None:
            return f"{percent(min(self.calibrated, 0.99))} confident"
        return "" if self.confidence is None else f"{percent(self.confidence)} confident, uncalibrated"

    @property
    def beliefs(self) -> tuple[float, ...]:
        """The `probabilities`, with its answer's at its `confidence` and the rest shared out as before."""
        if self.calibrated is None or not self.probabilities:
            return self.probabilities
        rest = [0 if i == self.answer else value + _LEAST_PROBABILITY for i, value in enumerate(self.probabilities)]
        return tuple(value * (1 - self.calibrated) / sum(rest) if value else self.calibrated for value in rest)

    def labels(self, question: Question) -> tuple[bool, ...]:
        """For each of the `question`'s rows, whether the opinion accepts it."""
        return self.row_labels or tuple(row == self.answer for row in range(question.rows))

    def is_right(self, question: Question) -> bool:
        """False where the `question`'s answer is not known."""
        return self.answer in (question.right or ())

    def credit(self, question: Question) -> float:
        """What it earns on the `question`: 1 if it is right, or the share of right answers among `tied` ones."""
        return fmean(answer in (question.right or ()) for answer in self.tied or [self.answer])

    def reordered(self, order: Sequence[int]) -> Opinion:
        """The same opinion once the candidate that stood at `order[i]` stands at i."""
        return replace(
            self,
            value=None if self.answer is None else order.index(self.answer),
            probabilities=tuple(self.probabilities[old] for old in order) if self.probabilities else (),
            tied=tuple(map(order.index, self.tied)),
            row_labels=tuple(self.row_labels[old] for old in order[: len(self.row_labels)]),
        )

    def restored(self, order: Sequence[int]) -> Opinion:
        """Undo `reordered(order)`."""
        return self.reordered([order.index(old) for old in range(len(order))])

    def to_dict(self) -> dict[str, Any]:
        """The stored form, for JSON."""
        return {
            name: getattr(self, field)
            for name, field in _FIELDS.items()
            if name == "answer" or getattr(self, field) != getattr(_BLANK, field)
        }

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Opinion:
        """From `fields` as `to_dict` gives them. One that is absent takes its default."""
        return cls(**tuples_for_lists({field: fields[name] for name, field in _FIELDS.items() if name in fields}))


IMPORTED = "imported opinions"  # what stands where a collaborator's model would be described
_BLANK = Opinion()
UNASKED = Opinion(failure="not asked", failure_kind=NOT_ASKED)

# Collaborator or method -> its opinion on each of some questions.
Answers = dict[str, list[Opinion]]


def likeliest(scores: Sequence[Any], texts: Sequence[str]) -> int:
    """The position of the best of `scores`. A tie goes by a digest of the `texts`, which no ordering can move."""
    return max(range(len(scores)), key=lambda i: (scores[i], hashlib.sha256(texts[i].encode()).digest()))
