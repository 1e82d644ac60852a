"""What a back end is, what it takes and what it gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from voirdire.models.messages import CONTEXT, Prompt, Reply

__all__ = ["CONTEXT", "Backend", "Capabilities", "Prompt", "Reply"]


@dataclass(frozen=True)
class Capabilities:
    """What callers may rely on. The defaults describe a hosted chat model.

    Attributes:
        uses_machine: It computes here, so it waits for any other job that does.
        deterministic: A repeat could only say the same again.
        scores_options: Every reply has a probability for each option, and costs little without an analysis.
        explains_on_demand: It can explain a choice that is `given`, so reasons can be left for later.
        trainable: It can be fine-tuned here.
        classifier: It reads a premise and a hypothesis, and writes nothing.
        deferred: Its replies come back later, in a file.
    """

    uses_machine: bool = False
    deterministic: bool = False
    scores_options: bool = False
    explains_on_demand: bool = False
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
        """The same model, set up to judge steps."""
        return self

    def as_writer(self) -> Backend:
        """The same model, set up for long prompts that have a form."""
        return self
