"""The settings of a fine-tuning, and the presets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import Question
from voirdire.core.words import listing
from voirdire.models.answering import PROMPTINGS
from voirdire.models.backends.local.description import ANALYSIS_FIRST, ANSWER_FIRST, ORDERS


@dataclass(frozen=True)
class Recipe:
    """Training ends after `epochs` passes, or after `steps` steps where that is given.

    `frozen_share` is the share of the lowest layers that get no adapter. A recipe that was stored without an `order`
    answers first. Where the analysis comes first, `choice_share` of a sequence-to-sequence model's examples teach the
    choice, and `analysis_sees_options` is decided from the questions unless it is given.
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
    order: str = ANSWER_FIRST
    choice_share: float = 0.35
    analysis_sees_options: bool | None = None

    def __post_init__(self) -> None:
        if self.prompting not in PROMPTINGS:
            raise VoirdireError(f"Prompting is one of {listing(PROMPTINGS)}, not “{self.prompting}”.")
        if self.order not in ORDERS:
            raise VoirdireError(f"The order is one of {listing(ORDERS)}, not “{self.order}”.")
        for name in ("learning_rate", "batch_size", "context_tokens", "epochs", "steps", "rank", "answer_weight"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise VoirdireError(f"The setting “{name.replace('_', ' ')}” must be above zero, not {value}.")

    def total_steps(self, examples: int, examples_per_step: int) -> int:
        """For a training set of so many `examples`."""
        return self.steps or math.ceil(self.epochs * examples / examples_per_step)

    def suited_to(self, questions: Sequence[Question]) -> Recipe:
        """The recipe as it applies to these training questions. An analysis can come first only where there is one."""
        has_analyses = self.with_analysis and any(question.analysis for question in questions)
        if self.order == ANSWER_FIRST or self.prompting == "single" or not has_analyses:
            return replace(self, order=ANSWER_FIRST)
        if self.analysis_sees_options is not None:
            return self
        return replace(self, analysis_sees_options=_rest_on_their_options(questions))


def _rest_on_their_options(questions: Sequence[Question]) -> bool:
    """Whether many questions say too little without their options, like “Which of the following is true?”"""
    distinct = len({(question.context, question.text) for question in questions})
    pointing = sum(bool(question.row_ids) or "following" in question.text.lower() for question in questions)
    return max(len(questions) - distinct, pointing) > len(questions) / 5


DEFAULT_BASE_MODEL = "google/flan-t5-base"
# Different base models make different errors, which gives a detective something to do.
DEFAULT_PANEL_MODELS = (DEFAULT_BASE_MODEL, "HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small")
_QUICK = Recipe(2e-3, batch_size=8, context_tokens=512, analysis_tokens=64, steps=110, order=ANALYSIS_FIRST)
PRESETS = {
    "quick": _QUICK,
    "thorough": replace(_QUICK, learning_rate=1.5e-3, steps=300),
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
