"""The settings of a fine-tuning, and the presets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import Question
from voirdire.core.words import listing
from voirdire.models.answering import PROMPTINGS
from voirdire.models.backends.local.description import ANALYSIS_FIRST, ANSWER_FIRST, ORDERS

MUON, ADAMW = OPTIMIZERS = ("muon", "adamw")
AUTO_ORDER = "auto"
ORDER_CHOICES = (AUTO_ORDER, *ORDERS)
Number = int | float  # an adapter's folder is a digest of its recipe, so a stored 3 must not come back as 3.0


@dataclass(frozen=True)
class Recipe:
    """Training ends after `epochs` passes, or after `steps` steps where that is given.

    `frozen_share` is the share of the lowest layers that get no adapter. A recipe that was stored without an `order`
    answers first, and `suited_to` settles the order "auto". Where the analysis comes first, `choice_share` of a
    sequence-to-sequence model's examples teach the choice, and `analysis_sees_options` is decided from the questions
    unless it is given. Under "muon", a layer's rate is the `learning_rate` scaled by the size of its weights.
    The result is scored on at most `dev_questions`, unless a job names another limit.
    """

    learning_rate: Number
    batch_size: int
    context_tokens: int
    analysis_tokens: int
    epochs: Number = 3
    steps: int | None = None
    eight_bit: bool = False
    rank: int = 16
    frozen_share: Number = 0
    answer_weight: Number = 8
    prompting: str = "multiple"
    with_analysis: bool = True
    seed: int = 0
    order: str = ANSWER_FIRST
    choice_share: Number = 0.35
    analysis_sees_options: bool | None = None
    optimizer: str = ADAMW
    dev_questions: int | None = None

    def __post_init__(self) -> None:
        if self.prompting not in PROMPTINGS:
            raise VoirdireError(f"Prompting is one of {listing(PROMPTINGS)}, not “{self.prompting}”.")
        if self.order not in ORDER_CHOICES:
            raise VoirdireError(f"The order is one of {listing(ORDER_CHOICES)}, not “{self.order}”.")
        if self.optimizer not in OPTIMIZERS:
            raise VoirdireError(f"The optimizer is one of {listing(OPTIMIZERS)}, not “{self.optimizer}”.")
        if not 0 < self.choice_share < 1:
            raise VoirdireError(f"The choice share must lie between 0 and 1, not {self.choice_share}.")
        for name in ("learning_rate", "batch_size", "context_tokens", "epochs", "steps", "rank", "answer_weight"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise VoirdireError(f"The setting “{name.replace('_', ' ')}” must be above zero, not {value}.")

    @property
    def tuning(self) -> dict[str, Any]:
        """The settings that shape the adapter."""
        return {name: value for name, value in asdict(self).items() if name != "dev_questions"}

    @property
    def flags(self) -> list[str]:
        """The words of a command that ask for this recipe, starting from the preset that is most like it."""

        def changes(preset: str) -> dict[str, Any]:
            return {name: value for name, value in self.tuning.items() if value != getattr(PRESETS[preset], name)}

        preset = min(PRESETS, key=lambda name: len(changes(name)))
        words, changed = ["--preset", preset], changes(preset)
        if changed.get("steps", 0) is None:
            del changed["steps"]
            changed["epochs"] = self.epochs
        for name, value in changed.items():
            flag = {"eight_bit": "8bit", "with_analysis": "analysis"}.get(name, name.replace("_", "-"))
            words += [f"--{'' if value else 'no-'}{flag}"] if isinstance(value, bool) else [f"--{flag}", str(value)]
        return words

    def total_steps(self, examples: int, examples_per_step: int) -> int:
        """For a training set of so many `examples`."""
        return self.steps or math.ceil(self.epochs * examples / examples_per_step)

    def suited_to(self, questions: Sequence[Question]) -> Recipe:
        """The recipe as it applies to these training questions. An analysis can come first only where there is one."""
        has_analyses = self.with_analysis and any(question.analysis for question in questions)
        if self.order == ANSWER_FIRST or self.prompting == "single" or not has_analyses:
            return replace(self, order=ANSWER_FIRST)
        repeated = len(questions) - len({(question.context, question.text) for question in questions})
        pointing = sum(bool(question.row_ids) or "following" in question.text.lower() for question in questions)
        # Where only the options differ, a small model that must write before it chooses does worse.
        if self.order == AUTO_ORDER and repeated > len(questions) / 2:
            return replace(self, order=ANSWER_FIRST)
        sees_options = self.analysis_sees_options
        if sees_options is None:
            sees_options = max(repeated, pointing) > len(questions) / 5
        return replace(self, order=ANALYSIS_FIRST, analysis_sees_options=sees_options)


DEFAULT_BASE_MODEL = "google/flan-t5-base"
# Different base models make different errors, which gives a detective something to do.
DEFAULT_PANEL_MODELS = (DEFAULT_BASE_MODEL, "ibm-granite/granite-4.0-350m", "google/flan-t5-large")
_QUICK = Recipe(4e-3, batch_size=8, context_tokens=512, analysis_tokens=64, steps=80, order=AUTO_ORDER, optimizer=MUON)
PRESETS = {
    "demo": replace(_QUICK, steps=16, dev_questions=50),
    "quick": _QUICK,
    "thorough": replace(_QUICK, learning_rate=3e-3, steps=160),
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
