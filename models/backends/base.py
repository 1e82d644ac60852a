"""What every back end takes and gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from voirdire.core.judgments.failures import UNUSABLE

CONTEXT = "\x00context\x00"


@dataclass(frozen=True)
class Prompt:
    """A choice among `labels`, which stand for `options`.

    `text` holds the marker CONTEXT where `context` goes, since that is the only part that may be cut.
    With `given`, the choice is already made and a local model only explains it. With `graded`, what is wanted is
    the probability of the first label, which an endpoint is asked to state as a number.
    `stem` is `text` without the options, for a local model that writes its analysis before it sees them.
    `groups` name what the prompt is about, such as its tree: a batch can be split so that no part holds two prompts
    of one group. `key` is the reply's place in the cache, which the Asker fills in.
    """

    text: str
    labels: tuple[str, ...]
    options: tuple[str, ...]
    context: str = ""
    explain: bool = False
    given: int | None = None
    graded: bool = False
    stem: str = ""
    groups: tuple[str, ...] = ()
    key: str = ""

    def filled(self, context: str | None = None) -> str:
        """The words that are sent. `context` stands in for the prompt's own where that had to be cut."""
        return self.text.replace(CONTEXT, self.context if context is None else context).strip()


@dataclass(frozen=True)
class Reply:
    """`failure` says in words why there is no answer, and `failure_kind` whose fault that is: the model's by default.

    `answer_mass` is the share of a local model's probability that lay on the answers where they were read.
    `cut_off` marks a `raw` text that the token limit ended, and `truncated` a prompt whose context was cut.
    `too_long` marks a prompt that did not fit at all, and might in fewer words.
    """

    choice: int | None = None
    probabilities: tuple[float, ...] = ()
    analysis: str = ""
    raw: str = ""
    failure: str = ""
    failure_kind: str = ""
    truncated: bool = False
    tokens: int = 0
    answer_mass: float | None = None
    cut_off: bool = False
    too_long: bool = False

    def __post_init__(self) -> None:
        if self.failure and not self.failure_kind:
            object.__setattr__(self, "failure_kind", UNUSABLE)


@dataclass(frozen=True)
class Capabilities:
    """What callers may rely on. The defaults describe a hosted chat model.

    Attributes:
        uses_machine: It computes here, so it waits for any other job that does.
        deterministic: A repeat could only say the same again.
        scores_options: Every reply has a probability for each option, and costs little without an analysis.
        explains_on_demand: It can explain a choice that is `given`, so reasons can be left for later.
        short_context: Its context window is small, so prompts should be brief.
        trainable: It can be fine-tuned here.
        classifier: It reads a premise and a hypothesis, and writes nothing.
        deferred: Its replies come back later, in a file.
    """

    uses_machine: bool = False
    deterministic: bool = False
    scores_options: bool = False
    explains_on_demand: bool = False
    short_context: bool = False
    trainable: bool = False
    classifier: bool = False
    deferred: bool = False


class Backend(ABC):
    """A model that can be asked. Making one is cheap: nothing is loaded or called until it responds."""

    capabilities = Capabilities()

    @property
    @abstractmethod
    def identity(self) -> str:
        """The model, adapter and settings: all that a cached reply depends on besides its prompt."""

    @abstractmethod
    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        """Replies by the position of their prompt, a batch at a time and in any order."""

    def also_reads(self, prompt: Prompt) -> dict[str, object]:
        """Whatever else in `prompt` changes this back end's reply, beyond the fields that every cache key holds."""
        return {}

    def reread(self, prompt: Prompt, cached: Reply) -> Reply:
        """What the `cached` reply to `prompt` means today. A back end that parses text parses it again."""
        return cached

    def as_step_judge(self) -> Backend:
        """The same model, set up to judge steps. This may look at the model's files, so pages do not call it."""
        return self

    @property
    def is_local(self) -> bool:
        return self.capabilities.uses_machine
