"""A run: a panel applied to a split, with all that is needed to show it again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.voting import collaborators_agreement, majority_vote

RUN_FORMAT = 1
METHODS = {
    "best_collaborator": "Best collaborator",
    "agreement": "Collaborators' agreement",
    "majority": "Majority vote",
    "detective_alone": "Detective alone",
    "cluedo": "CLUEDO",
    "calibrated": "Calibrated detective",
    "no_reading": "No-reading baseline",
}

# Collaborator or method -> its opinion on each of the run's questions.
Answers = dict[str, list[Opinion]]


@dataclass(frozen=True)
class Run:
    """`collaborators` are ranked by dev macro F1, best first.

    `repeats` are whole passes, of which the first is the one shown. `shuffles` are passes with the order of
    collaborators and of candidates changed, and the answers mapped back.
    """

    name: str
    set_name: str
    split: str
    questions: list[Question]
    collaborators: list[str]
    detective: str | None
    repeats: list[Answers]
    shuffles: list[Answers] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)  # member -> what it is, in words
    settings: dict[str, Any] = field(default_factory=dict)
    deterministic: bool = True
    synthetic: bool = False
    credit: str = ""
    fingerprint: str = ""
    created: str = ""
    command: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        synthetic = " (synthetic)" if self.synthetic else ""
        return f"{self.set_name}{synthetic}, {self.split} split, {len(self.questions):,} questions"

    @cached_property
    def answers(self) -> Answers:
        return self.with_votes(self.repeats[0])

    def with_votes(self, recorded: Answers) -> Answers:
        """A pass, with the methods that follow from the collaborators' opinions, in the order of METHODS."""
        panels = list(zip(*(recorded[name] for name in self.collaborators), strict=True))
        methods = {
            **recorded,
            "best_collaborator": recorded[self.collaborators[0]],
            "agreement": [collaborators_agreement(panel) for panel in panels],
            "majority": [majority_vote(q, panel) for q, panel in zip(self.questions, panels, strict=True)],
        }
        return {name: methods[name] for name in (*self.collaborators, *METHODS) if name in methods}

    def to_dict(self) -> dict[str, Any]:
        def brief(fields: list[tuple[str, Any]]) -> dict[str, Any]:
            return {name: value for name, value in fields if name not in _OPTIONAL or value}

        return {"format": RUN_FORMAT, **asdict(self, dict_factory=brief)}

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Run:
        fields = dict(stored)
        if fields.pop("format") > RUN_FORMAT:
            raise VoirdireError("This run was stored by a newer version of Voirdire. Upgrade to open it.")
        for passes in ("repeats", "shuffles"):
            fields[passes] = [
                {name: [Opinion.from_dict(opinion) for opinion in opinions] for name, opinions in answers.items()}
                for answers in fields[passes]
            ]
        return cls(**{**fields, "questions": [Question.from_dict(question) for question in fields["questions"]]})


# Fields of opinions and questions that are stored only when they hold something.
_OPTIONAL = {"probabilities", "row_labels", "analysis", "raw", "failure", "truncated", "tokens", "row_ids", "outcomes"}


def method_label(name: str) -> str:
    return METHODS.get(name, name)
