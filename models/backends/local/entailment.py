"""An NLI classifier as a judge: the prompt's context is the premise, and its text the hypothesis."""

from typing import Any

import torch

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.local.base import LocalModel
from voirdire.models.backends.local.encoding import DoesNotFit, Encoded
from voirdire.models.backends.local.loading import load_config, load_model, load_tokenizer


def _support(model: str, config: Any) -> list[float]:
    """What each label gives the claim: entailment all, contradiction nothing, and neutral an even chance."""
    labels = [config.id2label[position].lower() for position in range(config.num_labels)]
    if not any(label.startswith("entail") for label in labels):
        raise VoirdireError(f"“{model}” is a classifier with no entailment label ({', '.join(labels)}), so no judge.")
    return [1.0 if label.startswith("entail") else 0.5 if label == "neutral" else 0.0 for label in labels]


class EntailmentModel(LocalModel):
    def __init__(self, model: str) -> None:
        self.support = torch.tensor(_support(model, load_config(model)))
        self.model, self.tokenizer = load_model(model, classifier=True), load_tokenizer(model)

    def _pair(self, prompt: Prompt) -> Any:
        return self.tokenizer(prompt.context, prompt.text, split_special_tokens=True)

    def encode(self, prompt: Prompt) -> Encoded:
        tokens = self._pair(prompt)["input_ids"]
        room = min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings)
        if len(tokens) > room:
            raise DoesNotFit(f"the prompt takes {len(tokens)} tokens, and {room} fit")
        return tokens, False

    def answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        inputs = self.tokenizer.pad([self._pair(prompt) for prompt in prompts], return_tensors="pt")
        with torch.inference_mode():
            shares = self.model(**inputs.to(self.model.device)).logits.float().softmax(1).cpu() @ self.support
        return [
            Reply(int(share <= 0.5), probabilities=(share, 1 - share), tokens=len(tokens))
            for share, (tokens, _) in zip(shares.tolist(), encoded, strict=True)
        ]
