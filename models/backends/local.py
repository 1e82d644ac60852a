"""A model on this machine. It chooses by log-probability, then writes its analysis, in one batched pass."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import GenerationConfig

from voirdire.core.panels.opinions import likeliest
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.encoding import ANALYSIS_CUE, DoesNotFit, Encoder, padded
from voirdire.models.backends.loading import load_model, load_tokenizer, with_adapter
from voirdire.models.backends.spec import LocalSpec

_TOKENS_PER_BATCH = 6000
_MOST_PER_BATCH = 64


class _ChooseThenExplain:
    """A logits processor: notes the labels' probabilities at the first token, then forces the choice and the cue."""

    def __init__(self, prompts: Sequence[Prompt], encoder: Encoder) -> None:
        self.prompts, self.encoder = prompts, encoder
        self.probabilities: list[tuple[float, ...]] = []
        self.choices: list[int] = []
        self.position = 0

    def __call__(self, _: Any, scores: Any) -> Any:
        cue = self.encoder.analysis_cue
        position, self.position = self.position, self.position + 1
        if position > len(cue):
            if position == len(cue) + 1:
                scores[:, self.encoder.tokenizer.eos_token_id] = -torch.inf
            return scores
        forced = self._choose(scores) if position == 0 else [cue[position - 1]] * len(scores)
        only = torch.full_like(scores, -torch.inf)
        only[range(len(scores)), forced] = 0
        return only

    def _choose(self, scores: Any) -> list[int]:
        forced = []
        for prompt, row in zip(self.prompts, scores, strict=True):
            labels = self.encoder.label_tokens(prompt.labels)
            probabilities = tuple(round(value, 6) for value in row[labels].float().softmax(0).tolist())
            choice = likeliest(probabilities, prompt.options) if prompt.given is None else prompt.given
            self.probabilities.append(probabilities)
            self.choices.append(choice)
            forced.append(labels[choice])
        return forced


class LocalModel:
    def __init__(self, spec: LocalSpec) -> None:
        self.spec = spec
        self.model = load_model(spec.model, eight_bit=spec.eight_bit)
        if spec.adapter:
            self.model = with_adapter(self.model, spec.adapter, merge=not spec.eight_bit)
        self.encoder = Encoder(load_tokenizer(spec.model), self.model.config, spec.context_tokens)

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        encoded = {}
        for position, prompt in enumerate(prompts):
            try:
                encoded[position] = self.encoder.prompt(prompt, self._new_tokens(prompt))
            except DoesNotFit as error:
                yield {position: Reply(failure=str(error))}
        for explain in (False, True):
            lengths = {i: len(tokens) for i, (tokens, _) in encoded.items() if prompts[i].explain == explain}
            for batch in batches_by_length(lengths):
                replies = self._generate([prompts[i] for i in batch], [encoded[i] for i in batch])
                yield dict(zip(batch, replies, strict=True))

    def _new_tokens(self, prompt: Prompt) -> int:
        return 1 + (len(self.encoder.analysis_cue) + self.spec.analysis_tokens if prompt.explain else 0)

    def _generate(self, prompts: list[Prompt], encoded: list[tuple[list[int], bool]]) -> list[Reply]:
        tokenizer, causal = self.encoder.tokenizer, not self.encoder.is_seq2seq
        rows = [tokens for tokens, _ in encoded]
        inputs = padded(rows, tokenizer.pad_token_id, left=causal).to(self.model.device)
        chooser = _ChooseThenExplain(prompts, self.encoder)
        defaults = self.model.generation_config
        stops = defaults.eos_token_id if isinstance(defaults.eos_token_id, list) else [defaults.eos_token_id]
        # A fresh config, so that a checkpoint's own sampling or penalties cannot bend the probabilities.
        self.model.generation_config = GenerationConfig(
            do_sample=False,
            pad_token_id=tokenizer.pad_token_id,
            eos_token_id=sorted({tokenizer.eos_token_id, *stops} - {None}),
            decoder_start_token_id=defaults.decoder_start_token_id,
        )
        with torch.inference_mode():
            output = self.model.generate(
                input_ids=inputs,
                attention_mask=padded([[1] * len(row) for row in rows], 0, left=causal).to(inputs.device),
                max_new_tokens=self._new_tokens(prompts[0]),
                logits_processor=[chooser],
            )
        replies = []
        for row, written in enumerate(output[:, inputs.shape[1] if causal else 1 :].tolist()):
            raw = tokenizer.decode(written, skip_special_tokens=True).strip()
            replies.append(
                Reply(
                    choice=chooser.choices[row],
                    probabilities=chooser.probabilities[row],
                    analysis=_without_loops(raw.partition(ANALYSIS_CUE)[2]),
                    raw=raw,
                    truncated=encoded[row][1],
                    tokens=len(rows[row]) + sum(token != tokenizer.pad_token_id for token in written),
                )
            )
        return replies


def batches_by_length(lengths: dict[int, int]) -> Iterator[list[int]]:
    """Positions grouped with others of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for position in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) == _MOST_PER_BATCH or (len(batch) + 1) * lengths[position] > _TOKENS_PER_BATCH):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def _without_loops(analysis: str) -> str:
    """Small models repeat a sentence until their tokens run out. The raw reply keeps it all."""
    kept: list[str] = []
    for sentence in re.split(r"(?<=[.!?])\s+", analysis.strip()):
        if any(earlier.startswith(sentence) for earlier in kept):
            break
        kept.append(sentence)
    return " ".join(kept)
