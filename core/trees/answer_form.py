"""What a person is asked to give for a step: the same kind of answer as the study's other judges gave."""

from __future__ import annotations

from dataclasses import dataclass, field

from voirdire.core.errors import VoirdireError
from voirdire.core.studies.study import About

_MOST_POINTS = 11


@dataclass(frozen=True)
class Answer:
    credence: float | None
    explanation: str = ""
    contaminated: bool = False
    contamination_note: str = ""
    forced_choice: bool | None = None
    choice: str = ""


@dataclass(frozen=True)
class AnswerForm:
    """One of `categories`, or one of `ratings` (label -> credence), or with neither a credence from 0 to 100."""

    categories: tuple[str, ...] = ()
    ratings: dict[str, float] = field(default_factory=dict)
    wants_forced_choice: bool = False

    @classmethod
    def of(cls, about: About, depth: int) -> AnswerForm:
        """The form for a step at `depth` of the study that `about` describes."""
        if about.measure == "choice":
            return cls(categories=tuple(about.categories))
        labels = (about.categories or _points(about.scale)) if about.measure == "ordinal" else []
        if len(labels) > 1:
            return cls(ratings={label: 100 * rank / (len(labels) - 1) for rank, label in enumerate(labels)})
        return cls(wants_forced_choice=depth == 0)

    def check(self, answer: Answer) -> None:
        """Refuse an `answer` that the form does not allow, in words for the judge."""
        if self.categories:
            if answer.choice not in self.categories or answer.credence is not None:
                raise VoirdireError("Choose one of the answers.")
        elif self.ratings and answer.credence not in self.ratings.values():
            raise VoirdireError("Choose one of the ratings.")
        elif answer.credence is None or not 0 <= answer.credence <= 100 or answer.choice:
            raise VoirdireError("Give a number from 0 to 100.")
        elif self.wants_forced_choice and answer.forced_choice is None:
            raise VoirdireError("Choose true or false too, even if it is a guess.")


def _points(scale: list[float]) -> list[str]:
    """The whole numbers of a short scale, from its low end, which may be the greater number."""
    if not scale or any(end != int(end) for end in scale) or abs(scale[1] - scale[0]) >= _MOST_POINTS:
        return []
    low, high = map(int, scale)
    direction = 1 if high > low else -1
    return [str(point) for point in range(low, high + direction, direction)]
