"""A model that chooses a label by its probability, and then gives its reasons, in one batched pass."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from voirdire.core.panels.opinions import likeliest
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.local.batching import batches_by_length
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.backends.local.encoding import REASON_CUE, AnswerFirstEncoder, DoesNotFit, Encoded
from voirdire.models.backends.local.failures import too_long
from voirdire.models.backends.local.generation import LanguageModel, without_loops
from voirdire.models.backends.local.spellings import MOST_LEAD_INS, Spellings


class _Reading:
    """One reply as it is written: any lead-ins, such as “(”, then the label, the cue, and free text."""

    def __init__(self, prompt: Prompt, spellings: Spellings, encoder: AnswerFirstEncoder) -> None:
        self.prompt, self.spellings = prompt, spellings
        self.end = encoder.tokenizer.eos_token_id
        self.after_label = list(encoder.reason_cue) if prompt.explain else [self.end]
        self.masses = torch.zeros(len(prompt.labels), dtype=torch.float64)
        self.lead_ins, self.path_probability = 0, 1.0
        self.choice: int | None = None
        self.has_begun_reasons = False

    @property
    def probabilities(self) -> tuple[float, ...]:
        return tuple(round(value, 6) for value in (self.masses / self.masses.sum()).tolist())

    def steer(self, logits: Any) -> None:
        """Changes the next token's logits in place."""
        if self.choice is None or self.after_label:
            forced = self._read(logits) if self.choice is None else self.after_label.pop(0)
            logits[:] = -torch.inf
            logits[forced] = 0
        elif not self.has_begun_reasons:
            logits[self.end], self.has_begun_reasons = -torch.inf, True

    def _read(self, logits: Any) -> int:
        next_token, labels = logits.cpu().double().softmax(0), self.spellings.of(self.prompt.labels)
        here = torch.stack([next_token[tokens].sum() for tokens in labels])
        self.masses += self.path_probability * here
        if self.spellings.lead_ins and self.lead_ins < MOST_LEAD_INS:
            lead_in = self.spellings.lead_ins[next_token[self.spellings.lead_ins].argmax()]
            if next_token[lead_in] > here.sum():
                self.lead_ins += 1
                self.path_probability *= float(next_token[lead_in])
                return int(lead_in)
        given = self.prompt.given
        self.choice = likeliest(self.probabilities, self.prompt.options) if given is None else given
        return int(labels[self.choice][next_token[labels[self.choice]].argmax()])


def _reasons(reply: str) -> str:
    """A model that opened its answer with a bracket closes it only after its reasons."""
    reasons = without_loops(reply.partition(REASON_CUE)[2])
    return reasons.removesuffix(")") if reasons.count(")") > reasons.count("(") else reasons


class AnswerFirstModel:
    """An adapter is read at the tokens that it was taught, and an untuned model wherever it writes its answer."""

    def __init__(self, spec: LocalSpec) -> None:
        self.spec, self.model = spec, LanguageModel(spec)
        self.encoder = AnswerFirstEncoder(self.model.tokenizer, self.model.model.config, spec.context_tokens)
        self.spellings = Spellings(self.encoder, only_taught=spec.adapter is not None)

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        """Replies by the position of their prompt, a batch at a time."""
        encoded = {}
        for position, prompt in enumerate(prompts):
            try:
                encoded[position] = self.encoder.prompt(prompt, self._new_tokens(prompt))
            except DoesNotFit as error:
                yield {position: too_long(str(error))}
        for explain in (False, True):
            lengths = {i: len(tokens) for i, (tokens, _) in encoded.items() if prompts[i].explain == explain}
            for batch in batches_by_length(lengths):
                replies = self._answer([prompts[i] for i in batch], [encoded[i] for i in batch])
                yield dict(zip(batch, replies, strict=True))

    def _new_tokens(self, prompt: Prompt) -> int:
        reasons = len(self.encoder.reason_cue) + self.spec.analysis_tokens if prompt.explain else 0
        return (MOST_LEAD_INS if self.spellings.lead_ins else 0) + 1 + reasons

    def _answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        readings = [_Reading(prompt, self.spellings, self.encoder) for prompt in prompts]

        def steer(_: Any, logits: Any) -> Any:
            for reading, row in zip(readings, logits, strict=True):
                reading.steer(row)
            return logits

        written = self.model.write([tokens for tokens, _ in encoded], self._new_tokens(prompts[0]), steer)
        return [
            Reply(
                value=reading.choice,
                probabilities=reading.probabilities,
                explanation=_reasons(self.model.text(tokens)),
                raw=self.model.text(tokens),
                truncated=truncated,
                tokens=len(read) + len(tokens),
                answer_mass=round(float(reading.masses.sum()), 4),
            )
            for reading, tokens, (read, truncated) in zip(readings, written, encoded, strict=True)
        ]
