"""A model that writes a JSON object, such as an arguer's tree."""

from dataclasses import replace

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.local.base import LocalModel
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.backends.local.encoding import OPENS_A_FORM, AnswerFirstEncoder, Encoded
from voirdire.models.backends.local.generation import LanguageModel
from voirdire.models.backends.local.loading import load_config, load_tokenizer
from voirdire.models.messages import Prompt, Reply
from voirdire.models.parsing import parse_reply


class WritingModel(LocalModel):
    """Its reply is begun for it, since a small model would open with talk."""

    def __init__(self, spec: LocalSpec) -> None:
        if not load_tokenizer(spec.model).chat_template:
            raise VoirdireError(f"“{spec.model}” is no chat model, and cannot write a tree. Name one that is.")
        self.spec, self.model = spec, LanguageModel(spec)
        self.encoder = AnswerFirstEncoder(self.model.tokenizer, load_config(spec.model), spec.context_tokens)

    def encode(self, prompt: Prompt) -> Encoded:
        return self.encoder.prompt(prompt, self.spec.analysis_tokens)

    def answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        rows, most = [tokens for tokens, _ in encoded], self.spec.analysis_tokens
        return [
            replace(
                parse_reply(prompt, OPENS_A_FORM + self.model.text(written), len(written) >= most),
                tokens=len(read) + len(written),
            )
            for prompt, read, written in zip(prompts, rows, self.model.write(rows, most), strict=True)
        ]
