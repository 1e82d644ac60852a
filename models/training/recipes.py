"""The settings of a fine-tuning, and the two presets."""

import math
from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.words import listing
from voirdire.models.answering import PROMPTINGS


@dataclass(frozen=True)
class Recipe:
    """Training ends after `epochs` passes, or after `steps` steps where that is given.

    `frozen_share` is the share of the lowest layers that get no adapter.
    """

    learning_rate: float
    batch_size: int
    context_tokens: int
    analysis_tokens: int
    epochs: float = 3
    steps: int | None = None
    eight_bit: bool = False
    rank: int = 16
    frozen_share: float = 0
    answer_weight: float = 8
    prompting: str = "multiple"
    with_analysis: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if self.prompting not in PROMPTINGS:
            raise VoirdireError(f"Prompting is one of {listing(PROMPTINGS)}, not “{self.prompting}”.")
        for name in ("learning_rate", "batch_size", "context_tokens", "epochs", "steps", "rank", "answer_weight"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise VoirdireError(f"The setting “{name.replace('_', ' ')}” must be above zero, not {value}.")

    def total_steps(self, examples: int, processes: int = 1) -> int:
        return self.steps or math.ceil(self.epochs * examples / (self.batch_size * processes))


DEFAULT_BASE_MODEL = "google/flan-t5-base"
PRESETS = {
    "quick": Recipe(2e-3, batch_size=8, context_tokens=512, analysis_tokens=48, steps=100, frozen_share=0.5),
    "paper": Recipe(learning_rate=5e-5, batch_size=4, context_tokens=4096, analysis_tokens=512, eight_bit=True),
}


def make_recipe(preset: str, **changes: Any) -> Recipe:
    """A preset with changes; None leaves a setting as it is."""
    if preset not in PRESETS:
        raise VoirdireError(f"There is no preset “{preset}”. Choose one of: {listing(PRESETS)}.")
    given = {name: value for name, value in changes.items() if value is not None}
    if "epochs" in given:
        given.setdefault("steps", None)
    return replace(PRESETS[preset], **given)
