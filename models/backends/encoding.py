"""Prompts and completions as tokens, the same way in training and in use."""

from collections.abc import Sequence
from typing import Any

import torch

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.base import Prompt

ANSWER_CUE = "Answer:"
ANALYSIS_CUE = ". Reason:"


class DoesNotFit(VoirdireError):
    """Even with no context, the prompt is longer than the model can read."""


class Encoder:
    """A completion is one token for the answer, then ANALYSIS_CUE and the analysis, then the end token."""

    def __init__(self, tokenizer: Any, config: Any, most_tokens: int) -> None:
        self.tokenizer = tokenizer
        self.is_seq2seq = bool(config.is_encoder_decoder)
        self.most_tokens = min(most_tokens, getattr(config, "max_position_embeddings", None) or most_tokens)
        self.analysis_cue = self._tokens("A" + ANALYSIS_CUE)[len(self._tokens("A")) :]

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    def label_tokens(self, labels: Sequence[str]) -> list[int]:
        # The last token, since some tokenizers put a bare space before a rare letter.
        tokens = [self._tokens(label if self.is_seq2seq else f" {label}")[-1] for label in labels]
        if len(set(tokens)) < len(tokens):
            raise VoirdireError(f"This model's tokenizer cannot tell the answers {', '.join(labels)} apart.")
        return tokens

    def completion(self, label: str, analysis: str, most_tokens: int) -> list[int]:
        explained = [*self.analysis_cue, *self._tokens(f" {analysis}")[:most_tokens]] if analysis else []
        return [*self.label_tokens([label]), *explained, self.tokenizer.eos_token_id]

    def prompt(self, prompt: Prompt, reserve: int = 0) -> tuple[list[int], bool]:
        """The prompt's tokens, and whether its context was cut to leave `reserve` tokens for the completion."""
        room = self.most_tokens - (0 if self.is_seq2seq else reserve)
        tokens = self._render(prompt.filled())
        if len(tokens) <= room:
            return tokens, False
        context = self._tokens(prompt.context)
        while len(tokens) > room:
            if not context:
                raise DoesNotFit(f"the question and candidates alone take {len(tokens)} tokens, and {room} fit")
            context = context[: max(0, len(context) - (len(tokens) - room))]
            tokens = self._render(prompt.filled(self.tokenizer.decode(context)))
        return tokens, True

    def _render(self, text: str) -> list[int]:
        if self.is_seq2seq or not self.tokenizer.chat_template:
            return list(self.tokenizer.encode(f"{text}\n{ANSWER_CUE}"))
        chat = [{"role": "user", "content": text}]
        rendered = self.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        return list(self.tokenizer.encode(rendered + ANSWER_CUE, add_special_tokens=False))


def padded(rows: Sequence[Sequence[float]], fill: float, *, left: bool = False) -> Any:
    width = max(map(len, rows))
    gaps = [[fill] * (width - len(row)) for row in rows]
    return torch.tensor([[*gap, *row] if left else [*row, *gap] for row, gap in zip(rows, gaps, strict=True)])
