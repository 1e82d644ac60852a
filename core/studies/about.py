"""What a study says of itself."""

import uuid
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, with_config

from voirdire.core.documents import typed, untyped
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.sampling import STRATEGIES


@dataclass(frozen=True)
class Draw:
    """`size` items, drawn when the study had `items` in all."""

    strategy: Literal["uniform", "uncertain"]
    size: int
    seed: int
    items: int


@dataclass(frozen=True)
class Sample:
    """The items to be checked, in the order in which they are handed out, each with its chance of being drawn.

    `assumed` counts those that were checked before any of the `draws`, and are taken to have been drawn uniformly.
    With `of_claims`, they are checked as true or false, on whatever scale they were judged.
    """

    chances: dict[str, Annotated[float, Field(gt=0, le=1)]] = field(default_factory=dict)
    draws: tuple[Draw, ...] = ()
    assumed: int = 0
    of_claims: bool = False

    def describe(self) -> str:
        """How it was drawn, for a methods paragraph; "" where only the chances are known."""
        parts = [f"{self.assumed:,} checked earlier and assumed to be uniform"] * bool(self.assumed)
        parts += [f"{one.size:,} drawn {STRATEGIES[one.strategy]} (seed {one.seed})" for one in self.draws]
        return f"The sample holds {', then '.join(parts)}." * bool(parts)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class About:
    """`measure`, `categories` and `scale` describe the first criterion, as programs know it from version 0.2.0.

    Attributes:
        origin: "ought", "simulated", "model-written", "synthetic" (model-written, on synthetic questions) or empty.
        budget: The characters of evidence and rebuttal that a written step may show.
        identities: For each model judge, all that decides its answers.
        variants: What each variant is, where that was stated.
        group: The metadata in which items that are not independent agree.
        truths_by: "people" where they are known to have made the truths.
        prices: An amount by judge, for each of the unit `price_per`.
        samples: By the name of their criterion.
        headers: For each field that an import took from a column of another name, that name. Rubrics go by it.
    """

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    origin: str = ""
    credit: str = ""
    min_judgments: int = 1
    budget: int = 400
    warnings: list[str] = field(default_factory=list)
    identities: dict[str, dict[str, Any]] = field(default_factory=dict)
    criteria: Annotated[tuple[Criterion, ...], Field(min_length=1)] = (Criterion(),)
    variants: dict[str, Literal["order", "repeat"]] = field(default_factory=dict)
    group: str = ""
    truths_by: Literal["", "people"] = ""
    prices: dict[str, Annotated[float, Field(ge=0, allow_inf_nan=False)]] = field(default_factory=dict)
    price_per: Literal["judgment", "million-tokens"] = "judgment"
    samples: dict[str, Sample] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def measure(self) -> str:
        return self.criteria[0].scale.measure

    @property
    def categories(self) -> list[str]:
        return list(self.criteria[0].scale.labels)

    @property
    def scale(self) -> list[float]:
        return [] if (ends := self.criteria[0].scale.ends) == (0, 100) else list(map(float, ends))

    def to_dict(self) -> dict[str, Any]:
        """The stored form, for JSON."""
        return dict(untyped(self))

    @classmethod
    def from_dict(cls, stored: Any) -> Self:
        """From what `to_dict` `stored`. Anything else is a ValueError."""
        return typed(cls, stored)
