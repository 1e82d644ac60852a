"""Which local model is meant, and how it is loaded and read."""

from dataclasses import dataclass
from pathlib import Path

ANALYSIS_FIRST, ANSWER_FIRST = ORDERS = ("analysis-first", "answer-first")


@dataclass(frozen=True)
class LocalSpec:
    """`model` is a Hugging Face id or a folder.

    `order` is the one that the adapter was trained in; a model without one answers first.
    `analysis_sees_options` says whether an analysis that comes first is written with the options in view.
    With `writes_forms`, it is asked for JSON and not for a choice.
    """

    model: str
    adapter: Path | None = None
    eight_bit: bool = False
    context_tokens: int = 1024
    analysis_tokens: int = 48
    classifier: bool = False
    order: str = ANSWER_FIRST
    analysis_sees_options: bool = False
    writes_forms: bool = False
