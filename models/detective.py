"""The zero-shot detective: it reads the question and the anonymous opinions, and gives the verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question
from voirdire.models.answering import opinion_of
from voirdire.models.backends.base import Prompt, Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.prompts import DetectivePrompts, describe_opinions, multiple_choice

# With averaging over orders, this did best on dev: see docs/results.md.
DEFAULT_DETECTIVE = "google/flan-t5-base"
_MOST_ORDERS = 4


@dataclass(frozen=True)
class DetectiveSettings:
    """The last three apply to local models only: an endpoint is asked once, and always gives its reasons."""

    prompts: DetectivePrompts = field(default_factory=DetectivePrompts)
    average_orders: bool = True
    remove_letter_prior: bool = False
    write_reasons: bool = True

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> DetectiveSettings:
        return cls(**{**fields, "prompts": DetectivePrompts(**fields.get("prompts", {}))})


@dataclass(frozen=True)
class Detective:
    asker: Asker
    settings: DetectiveSettings

    def verdicts(self, questions: Sequence[Question], panels: Sequence[Sequence[Opinion]] | None) -> list[Opinion]:
        """With no panels, the detective answers alone."""
        stage = "The detective " + ("answers alone" if panels is None else "weighs the opinions")
        cases = [(question, panels[position] if panels else None) for position, question in enumerate(questions)]
        if not self.asker.backend.is_local:
            return [opinion_of(reply) for reply in self.asker.ask([self._prompt(*case, True) for case in cases], stage)]

        orders = [self._orders(question) for question in questions]
        prompts = [
            self._prompt(question.reordered(order), panel and [o.reordered(question.full_order(order)) for o in panel])
            for (question, panel), own_orders in zip(cases, orders, strict=True)
            for order in own_orders
        ]
        replies = iter(self._without_prior(self.asker.ask(prompts, stage), panels))
        return [
            _averaged(question, own_orders, list(islice(replies, len(own_orders))))
            for question, own_orders in zip(questions, orders, strict=True)
        ]

    def explained(
        self, questions: Sequence[Question], panels: Sequence[Sequence[Opinion]], verdicts: Sequence[Opinion]
    ) -> list[Opinion]:
        """The verdicts, each with the reasons that a local model writes once the choice is made."""
        prompts = {
            position: replace(self._prompt(questions[position], panels[position], True), given=verdict.answer)
            for position, verdict in enumerate(verdicts)
            if verdict.answer is not None and self.asker.backend.is_local
        }
        replies = dict(zip(prompts, self.asker.ask(list(prompts.values()), "The detective explains"), strict=True))
        return [
            replace(verdict, analysis=replies[position].analysis) if position in replies else verdict
            for position, verdict in enumerate(verdicts)
        ]

    def _prompt(self, question: Question, panel: Sequence[Opinion] | None, explain: bool = False) -> Prompt:
        if panel is None:
            return multiple_choice(question, explain, self.settings.prompts.alone)
        opinions = describe_opinions(question, panel, brief=self.asker.backend.is_local)
        return multiple_choice(question, explain, self.settings.prompts.with_panel, opinions)

    def _orders(self, question: Question) -> list[list[int]]:
        turns = min(question.rows, _MOST_ORDERS) if self.settings.average_orders else 1
        return [[(row + turn) % question.rows for row in range(question.rows)] for turn in range(turns)]

    def _without_prior(self, replies: list[Reply], panels: object) -> list[Reply]:
        """Divide by what the model says of a question with no content, which is its liking for each letter."""
        if not self.settings.remove_letter_prior:
            return replies
        sizes = sorted({len(reply.probabilities) for reply in replies} - {0})
        blanks = [self._prompt(Question("", "N/A", ("N/A",) * size), None if panels is None else []) for size in sizes]
        priors = dict(zip(sizes, self.asker.ask(blanks, "The detective's liking for letters"), strict=True))
        corrected = []
        for reply in replies:
            if reply.probabilities:
                odds = np.array(reply.probabilities) / (np.array(priors[len(reply.probabilities)].probabilities) + 1e-6)
                reply = replace(reply, probabilities=tuple(odds / odds.sum()))
            corrected.append(reply)
        return corrected


def _averaged(question: Question, orders: list[list[int]], replies: list[Reply]) -> Opinion:
    opinions = [opinion_of(r).restored(question.full_order(order)) for order, r in zip(orders, replies, strict=True)]
    if failed := [opinion for opinion in opinions if opinion.failure]:
        return failed[0]
    mean = tuple(np.mean([opinion.probabilities for opinion in opinions], axis=0).round(6).tolist())
    tokens = sum(opinion.tokens for opinion in opinions)
    return replace(opinions[0], answer=likeliest(mean, question.candidates), probabilities=mean, tokens=tokens)
