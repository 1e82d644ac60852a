"""What a language model on this machine can do with rows of tokens: go on from them, or score ways to go on."""

import os
import re
from collections.abc import Sequence
from typing import Any

import torch
from transformers import DynamicCache, GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

from voirdire.models.backends.local.batching import batches_by_length, mask_of, padded, positions_of
from voirdire.models.backends.local.description import LocalSpec
from voirdire.models.backends.local.loading import load_model, load_tokenizer, with_adapter

_SHORTEST_SHARED_OPENING = 16

Rows = Sequence[list[int]]


class LanguageModel:
    """A causal or sequence-to-sequence model, with its adapter, that decodes greedily."""

    def __init__(self, spec: LocalSpec) -> None:
        self.model = load_model(spec.model, eight_bit=spec.eight_bit)
        if spec.adapter:
            self.model = with_adapter(self.model, spec.adapter, merge=not spec.eight_bit)
        self.tokenizer = load_tokenizer(spec.model)
        self.is_causal = not self.model.config.is_encoder_decoder
        defaults = self.model.generation_config
        stops = defaults.eos_token_id if isinstance(defaults.eos_token_id, list) else [defaults.eos_token_id]
        self.stops = sorted({self.tokenizer.eos_token_id, *stops} - {None})
        # A fresh config, so that a checkpoint's own sampling or penalties cannot bend the probabilities.
        self.model.generation_config = GenerationConfig(
            do_sample=False,
            pad_token_id=self.tokenizer.pad_token_id,
            eos_token_id=self.stops,
            decoder_start_token_id=defaults.decoder_start_token_id,
        )

    def write(self, rows: Rows, most_tokens: int, *processors: Any) -> list[list[int]]:
        """What the model writes after each row, up to its end token. `processors` may change each step's logits."""
        with torch.inference_mode():
            inputs = self._with_shared_opening(rows) or self._inputs(rows)
            output = self.model.generate(**inputs, max_new_tokens=most_tokens, logits_processor=list(processors))
        written = output[:, inputs["input_ids"].shape[1] if self.is_causal else 1 :].tolist()
        return [row[: next((i for i, token in enumerate(row) if token in self.stops), None)] for row in written]

    def log_probabilities(self, rows: Rows, endings: Sequence[Rows]) -> list[Any]:
        """For each row, the summed log-probability of each of its `endings`. A row is read once for them all."""
        # What was read is held once for each ending, and so counts that often against a batch's size.
        sizes = {i: len(own) * (len(rows[i]) + max(map(len, own))) for i, own in enumerate(endings)}
        scores: dict[int, Any] = {}
        for batch in batches_by_length(sizes):
            scores |= zip(batch, self._scores([rows[i] for i in batch], [endings[i] for i in batch]), strict=True)
        return [scores[i] for i in range(len(rows))]

    def _scores(self, rows: Rows, endings: Sequence[Rows]) -> list[Any]:
        device, sizes = self.model.device, [len(own) for own in endings]
        owners = torch.arange(len(rows)).repeat_interleave(torch.tensor(sizes)).to(device)
        flat = [ending for own in endings for ending in own]
        targets, present = padded(flat, 0).to(device), mask_of(flat).to(device)
        with torch.inference_mode():
            inputs = self._inputs(rows)
            if self.is_causal:
                logits = self._causal_logits(inputs, owners, targets, present)
            else:
                logits = self._decoder_logits(inputs, owners, targets)
        surprise = torch.nn.functional.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
        return list((-(surprise.view_as(targets) * present).sum(1)).cpu().split(sizes))

    def _causal_logits(self, inputs: dict[str, Any], owners: Any, targets: Any, present: Any) -> Any:
        mask = inputs["attention_mask"]
        read = self.model(**inputs, position_ids=positions_of(mask), use_cache=True, logits_to_keep=1)
        read.cache.reorder_cache(owners)
        mask = torch.cat([mask[owners], present], dim=1)
        positions = positions_of(mask)[:, -targets.shape[1] :]
        rest = self.model(targets, attention_mask=mask, position_ids=positions, cache=read.cache)
        return torch.cat([read.logits[owners, -1:], rest.logits[:, :-1]], dim=1)

    def _decoder_logits(self, inputs: dict[str, Any], owners: Any, targets: Any) -> Any:
        encoded = self.model.get_encoder()(**inputs).last_hidden_state
        start = torch.full_like(targets[:, :1], self.model.generation_config.decoder_start_token_id)
        return self.model(
            encoder_outputs=BaseModelOutput(encoded[owners]),
            attention_mask=inputs["attention_mask"][owners],
            decoder_input_ids=torch.cat([start, targets[:, :-1]], dim=1),
            use_cache=False,
        ).logits

    def text(self, tokens: list[int]) -> str:
        """The tokens as they read."""
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True).strip())

    def _inputs(self, rows: Rows) -> dict[str, Any]:
        return {
            "input_ids": padded(rows, self.tokenizer.pad_token_id, left=self.is_causal).to(self.model.device),
            "attention_mask": mask_of(rows, left=self.is_causal).to(self.model.device),
        }

    def _with_shared_opening(self, rows: Rows) -> dict[str, Any] | None:
        """A template and instructions that open every row are read once, and the padding goes after them."""
        opening = os.path.commonprefix([row[:-1] for row in rows])  # noqa: RUF071
        if not self.is_causal or len(rows) < 2 or len(opening) < _SHORTEST_SHARED_OPENING:
            return None
        cache = DynamicCache(config=self.model.config)
        # Padding in the middle of a row would count towards a sliding window, or enter a recurrent state.
        if any(type(layer).__name__ != "DynamicLayer" for layer in cache.layers):
            return None
        tokens = torch.tensor([opening], device=self.model.device)
        self.model(tokens, cache=cache, use_cache=True, logits_to_keep=1)
        cache.batch_repeat_interleave(len(rows))
        rest = self._inputs([row[len(opening) :] for row in rows])
        first = {"input_ids": tokens, "attention_mask": torch.ones_like(tokens)}
        joined = {name: torch.cat([first[name].expand(len(rows), -1), rest[name]], dim=1) for name in rest}
        return {**joined, "cache": cache}


def without_loops(analysis: str) -> str:
    """Small models repeat a sentence until their tokens run out. The raw reply keeps it all."""
    kept: list[str] = []
    for sentence in re.split(r"(?<=[.!?])\s+", analysis.strip()):
        if any(earlier.startswith(sentence) for earlier in kept):
            break
        kept.append(sentence)
    return " ".join(kept)
