"""What every back end takes and gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

CONTEXT = "\x00context\x00"


@dataclass(frozen=True)
class Prompt:
    """A choice among `labels`, which stand for `options`.

    `text` holds the marker CONTEXT where `context` goes, since that is the only part that may be cut.
    With `given`, the choice is already made and a local model only explains it. With `graded`, what is wanted is
    the probability of the first label, which an endpoint is asked to state as a number.
    `stem` is `text` without the options, for a local model that writes its analysis before it sees them.
    """

    text: str
    labels: tuple[str, ...]
    options: tuple[str, ...]
    context: str = ""
    explain: bool = False
    given: int | None = None
    graded: bool = False
    stem: str = ""

    def filled(self, context: str | None = None) -> str:
        return self.text.replace(CONTEXT, self.context if context is None else context).strip()


@dataclass(frozen=True)
class Reply:
    """`transient` marks a failure of the line and not of the model, which is worth asking again.

    `answer_mass` is the share of a local model's probability that lay on the answers where they were read.
    """

    choice: int | None = None
    probabilities: tuple[float, ...] = ()
    analysis: str = ""
    raw: str = ""
    failure: str = ""
    transient: bool = False
    truncated: bool = False
    tokens: int = 0
    answer_mass: float | None = None


class Backend(Protocol):
    @property
    def identity(self) -> str:
        """The model, adapter and settings: all that a cached reply depends on besides its prompt."""

    @property
    def is_local(self) -> bool:
        """Local models give probabilities and decode greedily."""

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        """Replies by the position of their prompt, a batch at a time and in any order."""
