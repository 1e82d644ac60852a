"""Prompts and completions as tokens, the same way in training and in use."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.base import CONTEXT, Prompt

ANSWER_CUE = "Answer:"
REASON_CUE = ". Reason:"
ANALYSIS_CUE = "Analysis:"

# A prompt's tokens, and whether its context was cut.
Encoded = tuple[list[int], bool]


class DoesNotFit(VoirdireError):
    """Even with no context, the prompt is longer than the model can read."""


class Encoder:
    """Text as tokens, within `most_tokens` or the model's own limit, whichever is less."""

    def __init__(self, tokenizer: Any, config: Any, most_tokens: int) -> None:
        self.tokenizer = tokenizer
        self.is_seq2seq = bool(config.is_encoder_decoder)
        own_limit = getattr(config.get_text_config(), "max_position_embeddings", None)
        self.most_tokens = min(most_tokens, own_limit or most_tokens)

    def tokens(self, text: str) -> list[int]:
        """A special token that `text` spells out stays text."""
        return list(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    def _fitted(self, prompt: Prompt, render: Callable[[str], list[int]], reserve: int = 0) -> Encoded:
        room = self.most_tokens - (0 if self.is_seq2seq else reserve)
        tokens = render(prompt.filled())
        if len(tokens) <= room:
            return tokens, False
        context = self.tokens(prompt.context)
        while len(tokens) > room:
            if not context:
                raise DoesNotFit(f"what cannot be cut takes {len(tokens)} tokens, and {room} fit")
            context = context[: max(0, len(context) - (len(tokens) - room))]
            tokens = render(prompt.filled(self.tokenizer.decode(context)))
        return tokens, True


class AnswerFirstEncoder(Encoder):
    """A completion is one token for the answer, then REASON_CUE and the analysis, then the end token."""

    def __init__(self, tokenizer: Any, config: Any, most_tokens: int) -> None:
        super().__init__(tokenizer, config, most_tokens)
        self.reason_cue = self.tokens("A" + REASON_CUE)[len(self.tokens("A")) :]

    def label_tokens(self, labels: Sequence[str]) -> list[int]:
        """The token that training teaches for each label."""
        # The last token, since some tokenizers put a bare space before a rare letter.
        tokens = [self.tokens(label if self.is_seq2seq else f" {label}")[-1] for label in labels]
        if len(set(tokens)) < len(tokens):
            raise VoirdireError(f"This model's tokenizer cannot tell the answers {', '.join(labels)} apart.")
        return tokens

    def as_answer(self, label: str) -> list[int]:
        """All the tokens of a `label` where it follows the prompt."""
        before = "" if self.is_seq2seq else ANSWER_CUE
        return self.tokens(f"{before} {label}".strip())[len(self.tokens(before)) :]

    def completion(self, label: str, analysis: str, most_tokens: int) -> list[int]:
        """`most_tokens` limits the analysis."""
        explained = [*self.reason_cue, *self.tokens(f" {analysis}")[:most_tokens]] if analysis else []
        return [*self.label_tokens([label]), *explained, self.tokenizer.eos_token_id]

    def prompt(self, prompt: Prompt, reserve: int = 0) -> Encoded:
        """The context is cut where it must be, to leave `reserve` tokens for the completion."""
        return self._fitted(prompt, partial(self._render, "" if prompt.form else ANSWER_CUE), reserve)

    def _render(self, cue: str, text: str) -> list[int]:
        if self.is_seq2seq or not self.tokenizer.chat_template:
            return list(self.tokenizer.encode(f"{text}\n{cue}"))
        chat = [{"role": "user", "content": text}]
        # A template that knows nothing of thinking ignores the variable.
        rendered = self.tokenizer.apply_chat_template(
            chat, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return list(self.tokenizer.encode(rendered + cue, add_special_tokens=False))


class AnalysisFirstEncoder(Encoder):
    """Two steps: write the analysis; then read it beside the options, and write out the option that it supports.

    A causal model takes both in one sequence. A sequence-to-sequence model gets a second prompt, without the context.
    """

    def __init__(self, tokenizer: Any, config: Any, most_tokens: int, analysis_tokens: int, sees_options: bool) -> None:
        super().__init__(tokenizer, config, most_tokens)
        self.analysis_tokens, self.sees_options = analysis_tokens, sees_options

    def completion(self, text: str) -> list[int]:
        """An analysis or an option as the model writes it."""
        return [*self.tokens(" " + " ".join(text.split())), self.tokenizer.eos_token_id]

    def analysis(self, text: str) -> list[int]:
        """As `completion`, within the limit on an analysis."""
        return [*self.completion(text)[:-1][: self.analysis_tokens], self.tokenizer.eos_token_id]

    def analysis_prompt(self, prompt: Prompt) -> Encoded:
        """The first step's prompt, with room left for all that a causal model adds to it."""
        text = prompt.text if self.sees_options else prompt.stem or prompt.text
        longest_option = max(len(self.completion(option)) for option in prompt.options)
        reserve = self.analysis_tokens + 1 + len(self.tokens(_options(prompt))) + longest_option
        return self._fitted(replace(prompt, text=f"{text}\n{ANALYSIS_CUE}"), self.tokenizer.encode, reserve)

    def choice_prompt(self, prompt: Prompt, analysis: str) -> Encoded:
        """All that the model has read when it chooses."""
        if not self.is_seq2seq:
            tokens, truncated = self.analysis_prompt(prompt)
            return [*tokens, *self.analysis(analysis), *self.tokens(_options(prompt))], truncated
        question = (prompt.stem or prompt.text).replace(CONTEXT, "")
        text = f"{question}\n{ANALYSIS_CUE} {CONTEXT}{_options(prompt)}"
        return self._fitted(replace(prompt, text=text, context=analysis), self.tokenizer.encode)


def _options(prompt: Prompt) -> str:
    lines = (f"({label}) {option}" for label, option in zip(prompt.labels, prompt.options, strict=True))
    return "\n".join(["", "Options:", *lines, ANSWER_CUE])
