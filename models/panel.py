"""Run a panel on a split: collaborators answer, are ranked on dev, and the detective decides."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from random import Random
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.calibration import FEWEST_QUESTIONS, calibrated_opinion, cross_fitted, fit_weights
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question, QuestionSet
from voirdire.core.panels.runs import METHODS, Answers, Run
from voirdire.core.panels.scores import score
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, list_collaborators
from voirdire.core.words import listing
from voirdire.models.detective import Detective, DetectiveSettings
from voirdire.models.members import ModelPool

PANEL_SIZE = 3


@dataclass(frozen=True)
class PanelSpec:
    """With no `collaborators`, the panel is the set's best three. `prompting` applies to zero-shot models."""

    collaborators: Sequence[str] = ()
    detective: str | None = None
    split: str = "test"
    limit: int | None = None
    repeats: int = 1
    shuffles: int = 0
    prompting: str = "multiple"
    with_analysis: bool = True
    settings: DetectiveSettings = field(default_factory=DetectiveSettings)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> PanelSpec:
        return cls(**{**fields, "settings": DetectiveSettings.from_dict(fields.get("settings", {}))})

    def command(self, set_name: str, collaborators: Sequence[str]) -> str:
        words = ["voirdire", "run", set_name, *(word for name in collaborators for word in ("--collaborator", name))]
        for name in ("detective", "split", "limit", "repeats", "shuffles", "prompting"):
            if (value := getattr(self, name)) != getattr(PanelSpec(), name):
                words += [f"--{name}", str(value)]
        flags = {
            "--no-analysis": not self.with_analysis,
            "--no-average-orders": not self.settings.average_orders,
            "--remove-letter-prior": self.settings.remove_letter_prior,
            "--no-reasons": not self.settings.write_reasons,
        }
        return shlex.join([*words, *(flag for flag, given in flags.items() if given)])


@dataclass(frozen=True)
class Panel:
    pool: ModelPool
    spec: PanelSpec
    members: list[Collaborator]

    def detective(self, repeat: int = 0) -> Detective | None:
        if not self.spec.detective:
            return None
        return Detective(self.pool.asker(self.pool.member(self.spec.detective), repeat), self.spec.settings)

    def collaborate(self, questions: Sequence[Question], repeat: int = 0) -> Answers:
        return {member.name: self.pool.opinions(member, questions, repeat=repeat) for member in self.members}

    def by_question(self, answers: Answers, *others: str) -> list[list[Opinion]]:
        names = [*(member.name for member in self.members), *others]
        return [list(panel) for panel in zip(*(answers[name] for name in names), strict=True)]

    def decide(
        self, questions: Sequence[Question], answers: Answers, repeat: int = 0, random: Random | None = None
    ) -> Answers:
        """The answers with the detective's added. With `random`, it reads the collaborators in a shuffled order."""
        detective = self.detective(repeat)
        if detective is None:
            return answers
        panels = [random.sample(panel, len(panel)) if random else panel for panel in self.by_question(answers)]
        alone, verdicts = detective.verdicts(questions, None), detective.verdicts(questions, panels)
        return {**answers, "detective_alone": alone, "cluedo": verdicts}

    def with_reasons(self, questions: Sequence[Question], answers: Answers) -> Answers:
        detective = self.detective()
        if detective is None or not self.spec.settings.write_reasons:
            return answers
        return {**answers, "cluedo": detective.explained(questions, self.by_question(answers), answers["cluedo"])}

    def shuffled(self, questions: Sequence[Question], seed: int) -> Answers:
        random = Random(seed)
        orders = [random.sample(range(question.rows), question.rows) for question in questions]
        reordered = [question.reordered(order) for question, order in zip(questions, orders, strict=True)]
        orders = [question.full_order(order) for question, order in zip(questions, orders, strict=True)]
        answers = self.collaborate(reordered)
        for name in (member.name for member in self.members if member.opinions):
            answers[name] = [opinion.reordered(order) for opinion, order in zip(answers[name], orders, strict=True)]
        return {
            name: [opinion.restored(order) for opinion, order in zip(opinions, orders, strict=True)]
            for name, opinions in self.decide(reordered, answers, random=random).items()
        }


def seat_panel(pool: ModelPool, spec: PanelSpec, set_name: str) -> Panel:
    names = list(spec.collaborators) or [c.name for c in list_collaborators(pool.workspace, set_name)[:PANEL_SIZE]]
    if not names:
        raise VoirdireError(f"The set “{set_name}” has no collaborators yet. Train some, or name models to use.")
    if clashes := sorted({name for name in names if names.count(name) > 1 or name in METHODS}):
        raise VoirdireError(f"Each collaborator needs a name of its own: {listing(clashes)}.")
    members = [pool.member(name, spec.prompting, spec.with_analysis) for name in names]
    if foreign := [member.name for member in members if member.opinions and member.set_name != set_name]:
        raise VoirdireError(f"The opinions of {listing(foreign)} were imported for another question set.")
    panel = Panel(pool, spec, members)
    panel.detective()  # an endpoint that is not configured should stop the run before any work
    return panel


def run_panel(pool: ModelPool, question_set: QuestionSet, spec: PanelSpec) -> Run:
    questions = question_set.require(spec.split, spec.limit)
    panel = seat_panel(pool, spec, question_set.name)
    dev = question_set.labelled("dev", spec.limit)
    dev = [question for question in dev if all(question.id in m.opinions for m in panel.members if m.opinions)]
    notes = question_set.leak_warnings()

    dev_answers, answers = {}, {}
    for member in panel.members:  # both splits at once, so that each model is loaded once
        dev_answers[member.name], answers[member.name] = (pool.opinions(member, part) for part in (dev, questions))
    if dev:
        panel.members.sort(key=lambda member: (-(score(dev, dev_answers[member.name])["f1_macro"] or 0), member.name))
    else:
        notes.append("There are no answered dev questions, so collaborators are ranked in the order given.")
    names = [member.name for member in panel.members]

    repeats = [panel.with_reasons(questions, panel.decide(questions, answers))]
    repeats += [panel.decide(questions, panel.collaborate(questions, n), n) for n in range(1, spec.repeats)]
    shuffles = [panel.shuffled(questions, seed) for seed in range(spec.shuffles)]

    weights: list[float] = []
    if spec.detective and len(dev) >= FEWEST_QUESTIONS:
        weights = fit_weights(dev, panel.by_question(panel.decide(dev, dev_answers), "cluedo"))
        for recorded in (*repeats, *shuffles):
            recorded["calibrated"] = _calibrated(questions, panel.by_question(recorded, "cluedo"), weights)
        if spec.split == "dev":
            notes.append("On dev, the calibrated detective is cross-fitted, but the ranking has seen these questions.")
    elif spec.detective:
        notes.append(f"The calibrated detective needs at least {FEWEST_QUESTIONS} answered dev questions.")
    if any(question_set.labelled(split) for split in ("train", "dev")):
        repeats[0]["no_reading"] = no_reading_baseline(question_set, questions)

    everyone = [*panel.members, *([pool.member(spec.detective)] if spec.detective else [])]
    return Run(
        name="",
        set_name=question_set.name,
        split=spec.split,
        questions=questions,
        collaborators=names,
        detective=spec.detective,
        repeats=repeats,
        shuffles=shuffles,
        weights=dict(zip([*names, "cluedo"], weights, strict=False)),
        models={member.name: member.describe() for member in panel.members},
        settings={**asdict(spec), "recipes": {member.name: member.recipe for member in panel.members}},
        deterministic=all(member.opinions or pool.backend(member).is_local for member in everyone),
        synthetic=question_set.synthetic,
        credit=question_set.credit,
        fingerprint=question_set.fingerprint,
        created=date.today().isoformat(),
        command=spec.command(question_set.name, names),
        notes=notes,
    )


def _calibrated(questions: list[Question], panels: list[list[Opinion]], weights: list[float]) -> list[Opinion]:
    if questions[0].split == "dev":
        return cross_fitted(questions, panels)
    return [calibrated_opinion(question, panel, weights) for question, panel in zip(questions, panels, strict=True)]
