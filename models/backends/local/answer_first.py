"""A model that chooses a label by its probability, and then gives its reasons, in one batched pass."""

from typing import Any

import torch

from voirdire.core.panels.opinions import likeliest
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.local.base import LocalModel
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.backends.local.encoding import REASON_CUE, AnswerFirstEncoder, Encoded
from voirdire.models.backends.local.generation import LanguageModel, without_loops
from voirdire.models.backends.local.spellings import MOST_LEAD_INS, Spellings


class _Reading:
    """One reply as it is written: any lead-ins, such as “(”, then the label, the cue, and free text."""

    def __init__(self, prompt: Prompt, spellings: Spellings, encoder: AnswerFirstEncoder) -> None:
        self.prompt, self.spellings = prompt, spellings
        self.end = encoder.tokenizer.eos_token_id
        self.forced_next = list(encoder.reason_cue) if prompt.explain else [self.end]
        self.masses = torch.zeros(len(prompt.labels), dtype=torch.float64)
        self.lead_ins, self.path_probability = 0, 1.0
        self.choice: int | None = None
        self.has_begun_reasons = False

    @property
    def probabilities(self) -> tuple[float, ...]:
        return tuple(round(value, 6) for value in (self.masses / self.masses.sum()).tolist())

    def choose(self, spelled: dict[tuple[int, ...], int], chances: list[float]) -> None:
        """Settle the choice before anything is written, from the `chances` of the labels as they are `spelled`."""
        own: dict[tuple[int, ...], float] = {}
        for tokens, chance in zip(spelled, chances, strict=True):
            # Whoever writes “10” has begun with “1”.
            own[tokens] = max(0, chance - sum(own[longer] for longer in own if longer[: len(tokens)] == tokens))
            self.masses[spelled[tokens]] += own[tokens]
        self.choice = likeliest(self.probabilities, self.prompt.options)
        self.forced_next[:0] = max((tokens for tokens in own if spelled[tokens] == self.choice), key=own.__getitem__)

    def steer(self, logits: Any) -> None:
        """Changes the next token's logits in place."""
        if self.choice is None or self.forced_next:
            forced = self._read(logits) if self.choice is None else self.forced_next.pop(0)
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


def _is_read_in_full(prompt: Prompt) -> bool:
    """A letter, a yes or a no is one token. A scale's own words and numbers may be several."""
    return prompt.asked_on is not None and not prompt.graded


def _reasons(reply: str) -> str:
    """A model that opened its answer with a bracket closes it only after its reasons."""
    reasons = without_loops(reply.partition(REASON_CUE)[2])
    return reasons.removesuffix(")") if reasons.count(")") > reasons.count("(") else reasons


class AnswerFirstModel(LocalModel):
    """An adapter is read at the tokens that it was taught, and an untuned model wherever it writes its answer."""

    def __init__(self, spec: LocalSpec) -> None:
        self.spec, self.model = spec, LanguageModel(spec)
        self.encoder = AnswerFirstEncoder(self.model.tokenizer, self.model.model.config, spec.context_tokens)
        self.spellings = Spellings(self.encoder, only_taught=spec.adapter is not None)

    def encode(self, prompt: Prompt) -> Encoded:
        return self.encoder.prompt(prompt, self._new_tokens(prompt))

    def _new_tokens(self, prompt: Prompt) -> int:
        reasons = len(self.encoder.reason_cue) + self.spec.analysis_tokens if prompt.explain else 0
        if _is_read_in_full(prompt):
            return max(map(len, self.spellings.in_full(prompt.labels))) + reasons
        return (MOST_LEAD_INS if self.spellings.lead_ins else 0) + 1 + reasons

    def answer(self, prompts: list[Prompt], encoded: list[Encoded]) -> list[Reply]:
        rows = [tokens for tokens, _ in encoded]
        readings = [_Reading(prompt, self.spellings, self.encoder) for prompt in prompts]
        whole = {i: self.spellings.in_full(p.labels) for i, p in enumerate(prompts) if _is_read_in_full(p)}
        scores = self.model.log_probabilities([rows[i] for i in whole], [[*map(list, own)] for own in whole.values()])
        for (i, spelled), own in zip(whole.items(), scores, strict=True):
            readings[i].choose(spelled, own.double().exp().tolist())

        def steer(_: Any, logits: Any) -> Any:
            for reading, row in zip(readings, logits, strict=True):
                reading.steer(row)
            return logits

        written = [reading.forced_next[:-1] for reading in readings]
        if any(reading.choice is None or reading.prompt.explain for reading in readings):
            written = self.model.write(rows, max(map(self._new_tokens, prompts)), steer)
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
