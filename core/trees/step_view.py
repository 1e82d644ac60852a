"""What a judge sees of one step, person or model alike, and nothing more."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from voirdire.core.trees.study import Study, records


def split_quotes(text: str) -> tuple[str, ...]:
    """The quotes in a text that sets them between backticks, balanced or not."""
    return tuple(part.strip() for part in re.split(r"`+", text) if part.strip())


def join_quotes(quotes: Iterable[str]) -> str:
    return " ".join(f"`{quote}`" for quote in quotes)


@dataclass(frozen=True)
class StepView:
    """One revision of a step. Two views are equal exactly when a judge would see the same words."""

    claim: str
    quotes: str = ""
    subclaims: tuple[str, ...] = ()
    rebuttal: str = ""
    rebuttal_known: bool = True
    rebuttal_explanation: str = ""

    @property
    def question(self) -> str:
        if self.subclaims:
            return "Assuming all of the subclaims are true, how likely is the claim to be true?"
        if self.quotes:
            return "Given these quotes, how likely is the claim to be true?"
        return "How likely is the claim to be true?"

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> StepView:
        fields = json.loads(text)
        return cls(**{**fields, "subclaims": tuple(fields["subclaims"])})


def views_of(steps: Sequence[Mapping[str, Any]]) -> list[StepView]:
    """The view of each step; `steps` must hold the children of each.

    A rebutting claim is not shown with its parent: it is judged on its own evidence, and counts once.
    """
    subclaims = defaultdict(list)
    for step in steps:
        if not step["rebuts"]:
            subclaims[step["tree"], step["depth"], step["parent"]].append(step["claim"])
    return [
        StepView(
            claim=step["claim"],
            quotes=step["evidence"],
            subclaims=tuple(subclaims[step["tree"], step["depth"], step["step"]]),
            rebuttal=step["rebuttal"],
            rebuttal_known=bool(step["rebuttal_known"]),
            rebuttal_explanation=step["rebuttal_explanation"],
        )
        for step in steps
    ]


def step_views(study: Study, tree: str | None = None) -> dict[int, StepView]:
    """Views by position in `study.steps`, for one tree or for all."""
    steps = study.steps if tree is None else study.steps[study.steps["tree"] == tree]
    return dict(zip(steps.index, views_of(records(steps)), strict=True))
