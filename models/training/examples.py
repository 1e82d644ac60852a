"""Training examples and batches. Step N's batch depends on the seed alone, so a resumed job sees the same ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import Question
from voirdire.models.backends.encoding import DoesNotFit, Encoder, padded
from voirdire.models.prompts import multiple_choice, single_choice
from voirdire.models.training.recipes import Recipe

IGNORED = -100
_BATCHES_PER_POOL = 4


@dataclass(frozen=True)
class Example:
    prompt: list[int]
    completion: list[int]
    truncated: bool


class TrainingData:
    def __init__(self, questions: Sequence[Question], encoder: Encoder, recipe: Recipe) -> None:
        self.encoder, self.recipe = encoder, recipe
        self.items: list[tuple[Question, int]] = []
        self.truncated = self.too_long = 0
        for question in questions:
            for row in range(question.rows if recipe.prompting == "single" else 1):
                try:
                    self.truncated += self._example(question, row, Random(0)).truncated
                    self.items.append((question, row))
                except DoesNotFit:
                    self.too_long += 1
        if not self.items:
            raise VoirdireError(
                f"No training question fits in {encoder.most_tokens} tokens, even without its context. "
                "Raise the context length."
            )

    def _example(self, question: Question, row: int, random: Random) -> Example:
        recipe = self.recipe
        if recipe.prompting == "single":
            prompt = single_choice(question, row, recipe.with_analysis)
            label = prompt.labels[row not in (question.right or ())]
        else:
            # Reshuffling stops the model from learning letters. An analysis from SemEval names them, so those stay.
            if not (question.row_ids and recipe.with_analysis):
                question = question.reordered(random.sample(range(question.rows), question.rows))
            prompt = multiple_choice(question, recipe.with_analysis)
            label = prompt.labels[random.choice(question.right or ())]
        analysis = question.analysis if recipe.with_analysis else ""
        completion = self.encoder.completion(label, analysis, recipe.analysis_tokens)
        tokens, truncated = self.encoder.prompt(prompt, len(completion))
        return Example(tokens, completion, truncated)

    def batches(self) -> Iterator[list[Example]]:
        """Without end. Examples of like length share a batch, within a small pool, so that little is padding."""
        random = Random(self.recipe.seed)
        stream = (item for _ in count() for item in random.sample(self.items, len(self.items)))
        size = self.recipe.batch_size
        while True:
            pool = [self._example(*next(stream), random) for _ in range(size * _BATCHES_PER_POOL)]
            pool.sort(key=lambda example: len(example.prompt))
            for number in random.sample(range(_BATCHES_PER_POOL), _BATCHES_PER_POOL):
                yield pool[number * size : (number + 1) * size]

    def collate(self, batch: Sequence[Example]) -> tuple[dict[str, Any], Any, Any]:
        """The model's inputs, and the targets and loss weights for the last positions of its logits."""
        pad, causal = self.encoder.tokenizer.pad_token_id, not self.encoder.is_seq2seq
        targets = padded([example.completion for example in batch], IGNORED, left=causal)
        weights = [[float(self.recipe.answer_weight)] + [1.0] * (len(e.completion) - 1) for e in batch]
        rows = [example.prompt + (example.completion[:-1] if causal else []) for example in batch]
        mask = padded([[1] * len(row) for row in rows], 0, left=causal)
        inputs = {"input_ids": padded(rows, pad, left=causal), "attention_mask": mask}
        if causal:
            # Logits for the prompt would be thrown away, and they are the costliest layer of a small model.
            inputs |= {"position_ids": (mask.cumsum(1) - 1).clamp(min=0), "logits_to_keep": targets.shape[1]}
        return inputs, targets, padded(weights, 0.0, left=causal)
