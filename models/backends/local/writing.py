"""A model that writes a JSON object, such as an arguer's tree."""

from dataclasses import replace
from typing import Any

import torch
from llguidance import LLMatcher, hf, numpy

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.local.base import LocalModel
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.backends.local.encoding import AnswerFirstEncoder, Encoded
from voirdire.models.backends.local.generation import LanguageModel
from voirdire.models.backends.local.loading import load_tokenizer
from voirdire.models.messages import Prompt, Reply
from voirdire.models.parsing import parse_reply


class WritingModel(LocalModel):
    """It may write only what keeps to its prompt's form, since small models seldom close their brackets."""

    def __init__(self, spec: LocalSpec) -> None:
        if not load_tokenizer(spec.model).chat_template:
            raise VoirdireError(f"“{spec.model}” is no chat model, and cannot write a tree. Name one that is.")
        self.spec, self.model = spec, LanguageModel(spec)
        config = self.model.model.config
        self.encoder = AnswerFirstEncoder(self.model.tokenizer, config, spec.context_tokens)
        self.vocabulary = hf.from_tokenizer(self.model.tokenizer, config.get_text_config().vocab_size)

    def encode(self, prompt: Prompt) -> Encoded:
        return self.encoder.prompt(prompt, self.spec.analysis_tokens)

    def _matcher(self, prompt: Prompt) -> LLMatcher:
        assert prompt.form
        grammar = LLMatcher.grammar_from_json_schema(prompt.form.model_json_schema(), {"whitespace_pattern": " ?"})
        return LLMatcher(self.vocabulary, grammar)

    def answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        rows, most = [tokens for tokens, _ in encoded], self.spec.analysis_tokens
        matchers = list(map(self._matcher, prompts))
        allowed = numpy.allocate_token_bitmask(len(rows), self.vocabulary.vocab_size)

        def keep_to_the_forms(_: Any, logits: Any) -> Any:
            scores = logits.float().cpu().numpy()
            for row, matcher in enumerate(matchers):
                numpy.fill_next_token_bitmask(matcher, allowed, row)
            numpy.apply_token_bitmask_inplace(scores, allowed)
            for matcher, token in zip(matchers, scores.argmax(axis=1).tolist(), strict=True):
                if not matcher.is_stopped():
                    matcher.consume_token(token)  # decoding is greedy
            return torch.from_numpy(scores).to(logits)

        return [
            replace(parse_reply(prompt, self.model.text(written), len(written) >= most), tokens=len(read + written))
            for prompt, read, written in zip(
                prompts, rows, self.model.write(rows, most, keep_to_the_forms), strict=True
            )
        ]
