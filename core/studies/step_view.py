"""What a judge sees of one step, person or model alike, and nothing more."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from operator import itemgetter
from typing import Any

from voirdire.core.documents import typed
from voirdire.core.frames import records
from voirdire.core.studies.study import Study

_SEPARATOR = re.compile(r"[\s,;:]*")


def split_quotes(text: str) -> tuple[str, ...]:
    """The quotes in a `text` that sets them between backticks, balanced or not.

    The comma, semicolon or colon with which people list their quotes is not one of them.
    """
    return tuple(part.strip() for part in re.split(r"`+", text) if not _SEPARATOR.fullmatch(part))


def join_quotes(quotes: Iterable[str]) -> str:
    """The text that `split_quotes` takes apart into `quotes`."""
    return " ".join(f"`{quote}`" for quote in quotes)


@dataclass(frozen=True)
class StepView:
    """One revision of a step. Two views are equal exactly when a judge would see the same words.

    In a chain, `position` counts from 1 and `earlier` holds the steps before this one; later ones appear nowhere.
    `context` is the problem.
    """

    claim: str
    quotes: str = ""
    subclaims: tuple[str, ...] = ()
    rebuttal: str = ""
    rebuttal_known: bool = True
    rebuttal_explanation: str = ""
    context: str = ""
    earlier: tuple[str, ...] = ()
    position: int = 0

    @property
    def question(self) -> str:
        if self.position:
            given = [("the problem", self.context), ("the earlier steps", self.earlier)]
            shown = " and ".join(words for words, part in given if part)
            return f"{f'Given {shown}, how' if shown else 'How'} likely is this step to be correct?"
        if self.subclaims:
            return "Assuming all of the subclaims are true, how likely is the claim to be true?"
        if self.quotes:
            return "Given these quotes, how likely is the claim to be true?"
        return "How likely is the claim to be true?"

    @property
    def all_quotes(self) -> tuple[str, ...]:
        return (*split_quotes(self.quotes), *split_quotes(self.rebuttal))

    def as_read(self) -> StepView:
        """The view without what no judge can tell: the marks between quotes, and whether a rebuttal is unknown."""
        quotes, rebuttal = (join_quotes(split_quotes(text)) for text in (self.quotes, self.rebuttal))
        return replace(self, quotes=quotes, rebuttal=rebuttal, rebuttal_known=True)

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> StepView:
        """The view that `to_json` wrote as `text`, in this version or an earlier one."""
        return typed(cls, json.loads(text))


def views_of(steps: Sequence[Mapping[str, Any]], contexts: Mapping[str, str]) -> list[StepView]:
    """The view of each of `steps`, which must be whole versions of trees. `contexts` holds each tree's problem.

    A rebutting claim is not shown with its parent: it is judged on its own evidence, and counts once.
    """
    subclaims, chains = defaultdict(list), defaultdict(list)
    for step in sorted(steps, key=itemgetter("position")):
        if step["position"]:
            chains[step["tree"], step["depth"]].append(step)
        elif not step["rebuts"]:
            subclaims[step["tree"], step["depth"], step["parent"]].append(step["claim"])
    return [
        StepView(
            claim=step["claim"],
            quotes=step["evidence"],
            subclaims=tuple(subclaims[step["tree"], step["depth"], step["step"]]),
            rebuttal=step["rebuttal"],
            rebuttal_known=bool(step["rebuttal_known"]),
            rebuttal_explanation=step["rebuttal_explanation"],
            context=contexts.get(step["tree"], ""),
            earlier=tuple(
                other["claim"] for other in chains[step["tree"], step["depth"]] if other["position"] < step["position"]
            ),
            position=step["position"],
        )
        for step in steps
    ]


def step_views(study: Study, tree: str | None = None) -> dict[int, StepView]:
    """Views by position in `study.steps`, for one `tree` or for all."""
    steps = study.steps if tree is None else study.steps[study.steps["tree"] == tree]
    framed = study.trees[study.trees["context"] != ""]
    contexts = dict(zip(framed["tree"], framed["context"], strict=True))
    return dict(zip(steps.index, views_of(records(steps), contexts), strict=True))
