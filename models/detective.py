"""The zero-shot detective: it reads the question and the anonymous opinions, and gives the verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question
from voirdire.models.backends.base import Prompt
from voirdire.models.backends.cache import Asker
from voirdire.models.prompts import DetectivePrompts, describe_confidences, describe_opinions, multiple_choice

DEFAULT_DETECTIVE = "google/flan-t5-base"  # the zero-shot one that needs no key
LIVE_DETECTIVE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"  # for one question, where the reasons are read
# In place of a model: the best on dev with that model among the candidates, the best without it, and no detective.
AUTO, FITTED, NONE = "auto", "fitted", "none"

_MOST_ORDERS = 4
_SHORTEST_CUT = 100  # characters of an analysis; less is not worth reading


@dataclass(frozen=True)
class DetectiveSettings:
    """The last three apply to local models only: an endpoint is asked once, and always gives its reasons."""

    prompts: DetectivePrompts = field(default_factory=DetectivePrompts)
    average_orders: bool = True
    remove_letter_prior: bool = False
    write_reasons: bool = True


@dataclass(frozen=True)
class Case:
    """A question, with the collaborators' `opinions` on it, or None where the detective answers alone."""

    question: Question
    opinions: Sequence[Opinion] | None = None

    def reordered(self, order: Sequence[int]) -> Case:
        """With the candidates in another `order`, as in `Question.reordered`."""
        full = self.question.full_order(order)
        return Case(self.question.reordered(order), self.opinions and [o.reordered(full) for o in self.opinions])

    @property
    def analysis_lengths(self) -> list[int]:
        return [len(opinion.analysis) for opinion in self.opinions or () if opinion.answer is not None]


@dataclass(frozen=True)
class Detective:
    asker: Asker
    settings: DetectiveSettings

    def verdicts(self, cases: Sequence[Case]) -> list[Opinion]:
        """One for each of the `cases`."""
        is_alone = all(case.opinions is None for case in cases)
        stage = "The detective " + ("answers alone" if is_alone else "weighs the opinions")
        if not self.asker.backend.capabilities.scores_options:
            return self._ask(cases, stage, explain=True)
        orders = [self._orders(case) for case in cases]
        turned = [case.reordered(order) for case, own in zip(cases, orders, strict=True) for order in own]
        opinions = iter(self._without_prior(self._ask(turned, stage), is_alone))
        return [
            _averaged(case.question, own, list(islice(opinions, len(own))))
            for case, own in zip(cases, orders, strict=True)
        ]

    def explained(self, cases: Sequence[Case], verdicts: Sequence[Opinion]) -> list[Opinion]:
        """The `verdicts` on these `cases`, each with the reasons that a local model writes once the choice is made."""
        can_explain = self.asker.backend.capabilities.explains_on_demand
        decided = [i for i, verdict in enumerate(verdicts) if verdict.answer is not None and can_explain]
        given = [verdicts[i].answer for i in decided]
        reasons = self._ask([cases[i] for i in decided], "The detective explains", explain=True, given=given)
        analyses = {i: opinion.analysis for i, opinion in zip(decided, reasons, strict=True)}
        return [replace(verdict, explanation=analyses.get(i, verdict.analysis)) for i, verdict in enumerate(verdicts)]

    def prompt(self, case: Case, explain: bool = False, longest: int | None = None) -> Prompt:
        """The prompt for a `case`, with analyses of at most `longest` characters. `explain` asks for reasons."""
        if case.opinions is None:
            return multiple_choice(case.question, explain, self.settings.prompts.alone)
        opinions = describe_opinions(case.question, case.opinions, longest)
        template = self.settings.prompts.with_panel
        return multiple_choice(case.question, explain, template, opinions, describe_confidences(case.opinions))

    def _ask(
        self, cases: Sequence[Case], stage: str, explain: bool = False, given: Sequence[int | None] = ()
    ) -> list[Opinion]:
        """Analyses are read whole. Where the model finds a prompt too long, the longest are halved until it fits."""
        opinions: dict[int, Opinion] = {}
        limits = {i: max(case.analysis_lengths, default=0) for i, case in enumerate(cases)}
        while limits:
            prompts = [
                replace(self.prompt(cases[i], explain, longest), given=given[i] if given else None)
                for i, longest in limits.items()
            ]
            shorter = {}
            for (i, longest), reply in zip(limits.items(), self.asker.ask(prompts, stage), strict=True):
                cut = sum(length > longest for length in cases[i].analysis_lengths)
                opinions[i] = Opinion(**vars(reply), analyses_cut=0 if reply.failure else cut)
                if reply.too_long and longest > _SHORTEST_CUT:
                    shorter[i] = max(longest // 2, _SHORTEST_CUT)
            limits = shorter
        return [opinions[i] for i in range(len(cases))]

    def _orders(self, case: Case) -> list[list[int]]:
        rows = case.question.rows
        is_fixed = case.question.keeps_order or any(opinion.cites_letters for opinion in case.opinions or ())
        turns = min(rows, _MOST_ORDERS) if self.settings.average_orders and not is_fixed else 1
        return [[(row + turn) % rows for row in range(rows)] for turn in range(turns)]

    def _without_prior(self, opinions: list[Opinion], is_alone: bool) -> list[Opinion]:
        """Divide by what the model says of a question with no content, which is its liking for each letter."""
        if not self.settings.remove_letter_prior:
            return opinions
        sizes = sorted({len(opinion.probabilities) for opinion in opinions} - {0})
        blanks = [Case(Question("", "N/A", ("N/A",) * size), None if is_alone else []) for size in sizes]
        priors = dict(zip(sizes, self._ask(blanks, "The detective's liking for letters"), strict=True))
        corrected = []
        for opinion in opinions:
            if opinion.probabilities and (prior := priors[len(opinion.probabilities)].probabilities):
                odds = np.array(opinion.probabilities) / (np.array(prior) + 1e-6)
                opinion = replace(opinion, probabilities=tuple(odds / odds.sum()))
            corrected.append(opinion)
        return corrected


def _averaged(question: Question, orders: list[list[int]], turned: list[Opinion]) -> Opinion:
    opinions = [opinion.restored(question.full_order(order)) for order, opinion in zip(orders, turned, strict=True)]
    if failed := [opinion for opinion in opinions if opinion.failure]:
        return failed[0]
    mean = tuple(np.mean([opinion.probabilities for opinion in opinions], axis=0).round(6).tolist())
    return replace(
        opinions[0],
        value=likeliest(mean, question.candidates),
        probabilities=mean,
        raw="" if len(opinions) > 1 else opinions[0].raw,  # one order's letter may not be the mean's
        tokens=sum(opinion.tokens for opinion in opinions),
        analyses_cut=max(opinion.analyses_cut for opinion in opinions),
    )
