"""Whether a model fits on its device, before it is loaded."""

from dataclasses import dataclass
from typing import Any

import psutil
import torch

from voirdire.core.errors import VoirdireError

_GIGABYTE = 1e9
_HEADROOM = 1.2
# What a transformer layer keeps for the backward pass, in multiples of a token's hidden state.
_STATES_PER_LAYER = 24


@dataclass(frozen=True)
class TrainingLoad:
    """A step's `batch_size` examples have at most `tokens` each, of which the model writes `written`."""

    batch_size: int
    tokens: int
    written: int

    def activation_bytes(self, config: Any, itemsize: int, *, checkpointed: bool) -> int:
        """A `checkpointed` model keeps only each layer's input, and works one layer out again at a time."""
        text = config.get_text_config()
        layer = self.tokens * (_STATES_PER_LAYER * text.hidden_size + text.num_attention_heads * self.tokens)
        layers = text.num_hidden_layers
        kept = layer + layers * self.tokens * text.hidden_size if checkpointed else layers * layer
        # The logits, their softmax and its gradient are in float32.
        return int(self.batch_size * (kept * itemsize + 3 * 4 * self.written * text.vocab_size))


def free_memory(device: Any) -> int:
    """In bytes. What PyTorch has cached from an earlier model is taken to the system, but free to the next model."""
    if device.type != "cuda":
        return int(psutil.virtual_memory().available)
    cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return int(torch.cuda.mem_get_info(device)[0] + cached)


def fits(device: Any, weight_bytes: int, activation_bytes: int) -> bool:
    """Whether the device has room for both now."""
    return weight_bytes * _HEADROOM + activation_bytes <= free_memory(device)


def require_memory(model: str, device: Any, weight_bytes: int, activation_bytes: int) -> None:
    """`activation_bytes` is 0 unless the model is to be trained."""
    if not fits(device, weight_bytes, activation_bytes):
        needed, free = weight_bytes * _HEADROOM + activation_bytes, free_memory(device)
        purpose, smaller = ("training", "model, batch or context") if activation_bytes else ("inference", "model")
        raise VoirdireError(
            f"Not enough memory: {purpose} with “{model}” needs about {needed / _GIGABYTE:.1f} GB, and the "
            f"{device.type} has {free / _GIGABYTE:.1f} GB free. Choose a smaller {smaller}, or 8-bit loading."
        )
