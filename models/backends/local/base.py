"""What every model on this machine does with prompts: encode them, and answer those that fit in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from voirdire.core.judgments.failures import NOT_ASKED
from voirdire.models.backends.local.batching import batches_by_length
from voirdire.models.backends.local.encoding import DoesNotFit, Encoded
from voirdire.models.messages import Prompt, Reply


class LocalModel(ABC):
    @abstractmethod
    def encode(self, prompt: Prompt) -> Encoded:
        """The `prompt` as the model reads it. Raises DoesNotFit."""

    @abstractmethod
    def answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        """A reply to each of one batch of `prompts`, which are `encoded` so."""

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        """Replies by the position of their prompt. The model never sees one that does not fit, and is not scored."""
        encoded = {}
        for position, prompt in enumerate(prompts):
            try:
                encoded[position] = self.encode(prompt)
            except DoesNotFit as error:
                yield {position: Reply(failure=str(error), failure_kind=NOT_ASKED, too_long=True)}
        for batch in batches_by_length({position: len(tokens) for position, (tokens, _) in encoded.items()}):
            yield dict(zip(batch, self.answer([prompts[i] for i in batch], [encoded[i] for i in batch]), strict=True))
