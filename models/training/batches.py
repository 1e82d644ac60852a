"""Training batches. Step N's batch depends on the seed alone, so a resumed job sees the same ones."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import Question
from voirdire.models.backends.local.batching import mask_of, padded, positions_of
from voirdire.models.backends.local.encoding import DoesNotFit
from voirdire.models.backends.local.memory import TrainingLoad
from voirdire.models.training.examples import Example, example_maker
from voirdire.models.training.recipes import Recipe

IGNORED = -100
_BATCHES_PER_POOL = 4


class TrainingData:
    """The `questions` that fit, as examples for a model with this tokenizer and config."""

    def __init__(self, questions: Sequence[Question], tokenizer: Any, config: Any, recipe: Recipe) -> None:
        self.recipe, self.maker = recipe, example_maker(tokenizer, config, recipe)
        self.encoder = self.maker.encoder
        self.batch_size = max(1, recipe.batch_size // self.maker.tasks_per_example)
        self.items: list[tuple[Question, int]] = []
        self.truncated = self.too_long = longest = most_written = 0
        random = Random(0)
        for question in questions:
            for row in range(question.rows if recipe.prompting == "single" else 1):
                try:
                    example = self.maker.example(question, row, random)
                except DoesNotFit:
                    self.too_long += 1
                    continue
                self.items.append((question, row))
                self.truncated += example.truncated
                longest = max(longest, len(example.prompt) + len(example.completion))
                most_written = max(most_written, len(example.completion))
        if not self.items:
            raise VoirdireError(
                f"No training question fits in {self.encoder.most_tokens} tokens, even without its context. "
                "Raise the context length."
            )
        self.load = TrainingLoad(self.batch_size, longest, most_written)

    def batches(self) -> Iterator[list[Example]]:
        """Without end. Examples of like length share a batch, within a small pool, so that little is padding."""
        random = Random(self.recipe.seed)
        stream = (item for _ in count() for item in random.sample(self.items, len(self.items)))
        size = self.batch_size
        while True:
            pool = [self.maker.example(*next(stream), random) for _ in range(size * _BATCHES_PER_POOL)]
            pool.sort(key=lambda example: (example.only_chooses, len(example.prompt)))
            for number in random.sample(range(_BATCHES_PER_POOL), _BATCHES_PER_POOL):
                yield pool[number * size : (number + 1) * size]

    def collate(self, batch: Sequence[Example]) -> tuple[dict[str, Any], Any, Any]:
        """The model's inputs, and the targets and loss weights for the last positions of its logits."""
        pad, causal = self.encoder.tokenizer.pad_token_id, not self.encoder.is_seq2seq
        targets = padded([example.completion for example in batch], IGNORED, left=causal)
        rows = [example.prompt + (example.completion[:-1] if causal else []) for example in batch]
        mask = mask_of(rows, left=causal)
        inputs = {"input_ids": padded(rows, pad, left=causal), "attention_mask": mask}
        if causal:
            # Logits for the prompt would be thrown away, and they are the costliest layer of a small model.
            inputs |= {"position_ids": positions_of(mask), "logits_to_keep": targets.shape[1]}
        return inputs, targets, padded([example.weights for example in batch], 0.0, left=causal)
