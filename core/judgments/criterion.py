"""What a judge is asked about an item."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, FiniteFloat, PlainSerializer

from voirdire.core.judgments.scales import Scale, scales
from voirdire.core.judgments.scales.credence import Credence


class _StoredScale(BaseModel):
    model_config = ConfigDict(extra="forbid")
    measure: str
    labels: tuple[str, ...]
    ends: tuple[FiniteFloat, FiniteFloat]


def stored_scale(stored: Any) -> Scale:
    """The scale that `Scale.to_dict` `stored`."""
    found = _StoredScale.model_validate(stored)
    if found.measure not in scales() or found.ends[0] == found.ends[1]:
        raise ValueError("its scale is unknown")
    return scales()[found.measure](found.labels, found.ends)


@dataclass(frozen=True)
class Criterion:
    """A study's only criterion needs no `name`. Without a `question`, the usual one for the scale is asked.

    A `rubric` is the whole text that a judge reads, with an item's columns in its slots. With two columns to `swap`,
    a model is asked in both orders.
    """

    name: str = ""
    scale: Annotated[Scale, BeforeValidator(stored_scale), PlainSerializer(Scale.to_dict)] = field(
        default_factory=Credence
    )
    question: str = ""
    rubric: str = ""
    swap: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """What pages and commands call it."""
        return self.name or "unnamed"

    @property
    def wording(self) -> str:
        """What a person or a model is asked; "" leaves that to the step."""
        if self.question or not self.name:
            return self.question or self.scale.question
        return f"The criterion is “{self.name}”. {self.scale.question or 'Does this meet it?'}"
