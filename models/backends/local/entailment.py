"""An NLI classifier as a judge: the prompt's context is the premise, and its text the hypothesis."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.local.batching import batches_by_length
from voirdire.models.backends.local.failures import too_long
from voirdire.models.backends.local.loading import load_config, load_model, load_tokenizer


def _support(model: str, config: Any) -> list[float]:
    """What each label gives the claim: entailment all, contradiction nothing, and neutral an even chance."""
    labels = [config.id2label[position].lower() for position in range(config.num_labels)]
    if not any(label.startswith("entail") for label in labels):
        raise VoirdireError(f"“{model}” is a classifier with no entailment label ({', '.join(labels)}), so no judge.")
    return [1.0 if label.startswith("entail") else 0.5 if label == "neutral" else 0.0 for label in labels]


class EntailmentModel:
    def __init__(self, model: str) -> None:
        self.support = torch.tensor(_support(model, load_config(model)))
        self.model, self.tokenizer = load_model(model, classifier=True), load_tokenizer(model)

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        encoded = [self.tokenizer(prompt.context, prompt.text, split_special_tokens=True) for prompt in prompts]
        lengths = {position: len(tokens["input_ids"]) for position, tokens in enumerate(encoded)}
        room = min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings)
        yield {i: too_long(f"the step takes {n} tokens, and {room} fit") for i, n in lengths.items() if n > room}
        for batch in batches_by_length({position: length for position, length in lengths.items() if length <= room}):
            inputs = self.tokenizer.pad([encoded[i] for i in batch], return_tensors="pt").to(self.model.device)
            with torch.inference_mode():
                shares = (self.model(**inputs).logits.float().softmax(1).cpu() @ self.support).tolist()
            yield {
                i: Reply(int(share <= 0.5), probabilities=(share, 1 - share), tokens=lengths[i])
                for i, share in zip(batch, shares, strict=True)
            }
