"""A panel: how it is specified and seated, and how its collaborators and detectives are asked."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import SERVER
from voirdire.core.panels.aggregating import Answered, run_aggregators
from voirdire.core.panels.confidence import Calibration, calibrated
from voirdire.core.panels.opinions import UNASKED, Answers, Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.runs import ALONE, BESIDE, DETECTIVE, is_method
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.opinions import stored_opinions
from voirdire.core.words import listing
from voirdire.models.backends.rounds import in_one_round
from voirdire.models.detective import AUTO, DEFAULT_DETECTIVE, FITTED, NONE, Case, Detective, DetectiveSettings
from voirdire.models.members import ModelPool
from voirdire.models.prompts import DetectivePrompts
from voirdire.models.training.recipes import PRESETS, Recipe

# An edited prompt is too long for a command line, so a run's command names it by these files.
PROMPT_FILES = {"with_panel": ("--prompt", "prompt.txt"), "alone": ("--alone-prompt", "alone-prompt.txt")}


@dataclass(frozen=True)
class PanelSpec:
    """What a run is asked to do.

    Attributes:
        collaborators: With none, the set's default panel.
        detective: A model, an aggregator's name, AUTO, FITTED or NONE. None means FITTED.
        prompting: How collaborators that are not stored are asked; likewise `with_analysis`.
        beside: The models of further zero-shot detectives, to compare with it.
        hosted_on_dev: Whether detectives that do not run here are asked the dev questions, and so can be weighed.
        alone: Whether the first zero-shot detective also answers without the opinions.
        loading: The settings of local models that are not stored collaborators: see `loading_settings`.
        descriptions: What to say of a member, by its name, in place of the usual words.
        where: COLUMN=VALUE conditions on the split's questions.
        escalate: Whether detectives are asked only where the collaborators are not unanimous, and never alone.
    """

    collaborators: Sequence[str] = ()
    detective: str | None = None
    split: str = "test"
    limit: int | None = None
    repeats: int = 1
    shuffles: int = 0
    prompting: str = "multiple"
    with_analysis: bool = True
    settings: DetectiveSettings = field(default_factory=DetectiveSettings)
    beside: Sequence[str] = ()
    hosted_on_dev: bool = True
    alone: bool = True
    loading: dict[str, Any] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    where: Sequence[str] = ()
    escalate: bool = False

    @property
    def zero_shot(self) -> list[str]:
        """The models that are asked as detectives."""
        if self.detective == AUTO:
            return list(dict.fromkeys(self.beside or [DEFAULT_DETECTIVE]))
        is_model = self.detective and self.detective not in (FITTED, NONE, *run_aggregators())
        return list(dict.fromkeys([*([str(self.detective)] if is_model else []), *self.beside]))

    @property
    def edited_prompts(self) -> dict[str, str]:
        """Those of the detective's prompts that are not the usual ones, by their field's name."""
        prompts = {name: getattr(self.settings.prompts, name) for name in PROMPT_FILES}
        return {name: text for name, text in prompts.items() if text != getattr(DetectivePrompts, name)}

    def command(self, reference: str) -> str:
        """The command that does the same on the set with this `reference`, a name or a file."""
        options = [("--collaborator", name) for name in self.collaborators]
        for name in ("detective", "split", "limit", "repeats", "shuffles", "prompting"):
            if (value := getattr(self, name)) != getattr(PanelSpec, name):
                options.append((f"--{name}", str(value)))
        options += [("--beside", model) for model in self.beside] + [("--where", text) for text in self.where]
        options += [PROMPT_FILES[name] for name in self.edited_prompts]
        options += [(f"--{name.replace('_', '-')}", str(n)) for name, n in self.loading.items() if name != "eight_bit"]
        options += [("--describe", f"{name}={text}") for name, text in self.descriptions.items()]
        flags = {
            "--8bit": self.loading.get("eight_bit"),
            "--no-analysis": not self.with_analysis,
            "--no-average-orders": not self.settings.average_orders,
            "--remove-letter-prior": self.settings.remove_letter_prior,
            "--no-reasons": not self.settings.write_reasons,
            "--no-hosted-on-dev": not self.hosted_on_dev,
            "--no-alone": not self.alone,
            "--escalate": self.escalate,
        }
        words = [*(word for option in options for word in option), *(flag for flag, given in flags.items() if given)]
        return shlex.join(["voirdire", "run", reference, *words])


def loading_settings(recipe: Recipe) -> dict[str, Any]:
    """What an untuned local model takes from a `recipe`: 8-bit loading, and the lengths of context and analysis.

    The quick preset's lengths are left out. They are short to make training fast, and a detective needs more room.
    """
    names = ("eight_bit", "context_tokens", "analysis_tokens")
    return {name: getattr(recipe, name) for name in names if getattr(recipe, name) != getattr(PRESETS["quick"], name)}


@dataclass(frozen=True)
class Pass:
    """One time through some questions.

    Attributes:
        repeat: Its number among the repeats, each of which is a real call to an endpoint.
        shuffle: The seed with which candidates and collaborators are reordered, if they are.
        is_for_fitting: Whether it only serves to rank and weigh the members, so that no more is asked than that needs.
        with_reasons: Whether local detectives explain their verdicts.
        is_live: Whether its questions are of no set, so that each collaborator is calibrated as it was when made.
    """

    questions: Sequence[Question]
    repeat: int = 0
    shuffle: int | None = None
    is_for_fitting: bool = False
    with_reasons: bool = False
    is_live: bool = False


@dataclass(frozen=True)
class Panel:
    """`members` are the collaborators, and `detectives` the zero-shot detectives.

    Confidences are calibrated on the pass that is for fitting, or else on `dev`. With None there, they never are.
    """

    pool: ModelPool
    spec: PanelSpec
    members: list[Collaborator]
    detectives: list[Collaborator]
    dev: Answered | None = field(default_factory=Answered)

    @property
    def weighed(self) -> list[Collaborator]:
        """The detectives that are asked the dev questions, and that the calibrated detective may weigh."""
        is_local = {one.name: self.pool.backend(one).capabilities.uses_machine for one in self.detectives}
        return [one for one in self.detectives if self.spec.hosted_on_dev or is_local[one.name]]

    def detective(self, member: Collaborator, repeat: int = 0) -> Detective:
        """One `member` of `detectives`, ready to be asked for this `repeat`."""
        return Detective(self.pool.asker(member, repeat), self.spec.settings)

    def answer(self, questions: Sequence[Question]) -> Answers:
        """Everyone's opinions on the `questions`, in one plain pass, by the keys that a run gives them."""
        [answers] = self.work([Pass(questions, with_reasons=self.spec.settings.write_reasons, is_live=True)])
        return {DETECTIVE if name == f"{BESIDE}{self.spec.detective}" else name: own for name, own in answers.items()}

    def work(self, passes: Sequence[Pass]) -> list[Answers]:
        """Everyone's opinions in each of the `passes`, on the candidates in their own order. Detectives stand BESIDE.

        Each model does all its passes at once, so that it is loaded once. All that can go in one batch does.
        """
        shown = [_Shown.of(one, self._imported(one.questions)) for one in passes]
        in_one_round([partial(self._collaborate_and_decide, shown), partial(self._answer_alone, shown)])
        self._calibrate(shown)
        return [one.restored() for one in shown]

    def _calibrate(self, shown: Sequence[_Shown]) -> None:
        if self.dev is None:
            return
        dev = next((Answered(one.questions, dict(one.answers)) for one in shown if one.plan.is_for_fitting), self.dev)
        for one in shown:
            lacking = {name: own for name, own in one.answers.items() if all(o.calibrated is None for o in own)}
            one.answers.update(calibrated(Answered(one.questions, lacking), dev))
            for member in self.members if one.plan.is_live else ():
                if stored := member.report.get("calibration"):
                    one.answers[member.name] = list(map(Calibration(**stored).applied, one.answers[member.name]))

    def _imported(self, questions: Sequence[Question]) -> Answers:
        return {m.name: stored_opinions(self.pool.workspace, m.name, questions) for m in self.members if m.imported}

    def _collaborate_and_decide(self, shown: Sequence[_Shown]) -> None:
        def collaborate(member: Collaborator, one: _Shown) -> None:
            one.answers[member.name] = self.pool.opinions(member, one.questions, repeat=one.plan.repeat)

        in_one_round(partial(collaborate, m, one) for m in self.members if not m.imported for one in shown)
        self._calibrate(shown)
        weighed = self.weighed
        in_one_round(
            partial(self._decide, member, one)
            for member in reversed(self.detectives)  # the first goes last, and so is still loaded to answer alone
            for one in shown
            if member in weighed or not one.plan.is_for_fitting
        )

    def _decide(self, member: Collaborator, one: _Shown) -> None:
        """A question that a collaborator's server left unanswered is not put to the detective until it is."""
        cases = one.cases([collaborator.name for collaborator in self.members])
        ready = {i: c for i, c in enumerate(cases) if all(o.failure_kind != SERVER for o in c.opinions or ())}
        answers = {i: {opinion.answer for opinion in case.opinions or ()} for i, case in ready.items()}
        agreed = {
            i: Opinion(next(iter(own)), waived=True)
            for i, own in answers.items()
            if self.spec.escalate and len(own) == 1 and None not in own
        }
        ready = {i: case for i, case in ready.items() if i not in agreed}
        detective = self.detective(member, one.plan.repeat)
        verdicts = detective.verdicts(list(ready.values()))
        if one.plan.with_reasons:
            verdicts = detective.explained(list(ready.values()), verdicts)
        decided = agreed | dict(zip(ready, verdicts, strict=True))
        one.answers[BESIDE + member.name] = [decided.get(i, UNASKED) for i in range(len(cases))]

    def _answer_alone(self, shown: Sequence[_Shown]) -> None:
        def answer(one: _Shown) -> None:
            detective = self.detective(self.detectives[0], one.plan.repeat)
            one.answers[ALONE] = detective.verdicts([Case(question) for question in one.questions])

        if self.detectives and self.spec.alone and not self.spec.escalate:
            in_one_round(partial(answer, one) for one in shown if not one.plan.is_for_fitting)


@dataclass(frozen=True)
class _Shown:
    """A pass as the models see it, with the answers so far. `orders` give each candidate's own position."""

    plan: Pass
    questions: list[Question]
    orders: list[list[int]]
    answers: Answers

    @classmethod
    def of(cls, plan: Pass, imported: Answers) -> _Shown:
        random, questions, orders = Random(plan.shuffle or 0), [], []
        for i, question in enumerate(plan.questions):
            # An imported analysis cannot be written again, so the letters that it cites must keep their meaning.
            is_fixed = plan.shuffle is None or any(opinions[i].cites_letters for opinions in imported.values())
            order = list(range(question.rows)) if is_fixed else question.shuffled_order(random)
            questions.append(question.reordered(order))
            orders.append(question.full_order(order))
        answers = {name: list(map(Opinion.reordered, opinions, orders)) for name, opinions in imported.items()}
        return cls(plan, questions, orders, answers)

    def cases(self, collaborators: Sequence[str]) -> list[Case]:
        random, cases = Random(f"seats {self.plan.shuffle}"), []
        for i, question in enumerate(self.questions):
            opinions = [self.answers[name][i] for name in collaborators]
            cases.append(
                Case(question, opinions if self.plan.shuffle is None else random.sample(opinions, len(opinions)))
            )
        return cases

    def restored(self) -> Answers:
        return {name: list(map(Opinion.restored, opinions, self.orders)) for name, opinions in self.answers.items()}


def seat_panel(pool: ModelPool, spec: PanelSpec, set_name: str, on: Sequence[Question] = ()) -> Panel:
    """The panel that a `spec` names, to be asked through `pool` `on` some questions of the set called `set_name`."""
    names = list(spec.collaborators)
    if not names:
        raise VoirdireError(f"The set “{set_name}” has no collaborators yet. Train some, or name models to use.")
    if clashes := sorted({name for name in names if names.count(name) > 1 or is_method(name)}):
        raise VoirdireError(f"Each collaborator needs a name of its own, which is no method's: {listing(clashes)}.")
    if methods := [name for name in spec.beside if is_method(name) or name in (AUTO, FITTED, NONE)]:
        raise VoirdireError(f"Only a model can stand beside the detective, not {listing(methods)}.")
    if strangers := sorted(set(spec.descriptions) - {*names, *spec.zero_shot}):
        raise VoirdireError(f"There is a description for {listing(strangers)}, which is not on this panel.")

    if spec.escalate and not spec.zero_shot:
        raise VoirdireError("Escalating needs a model as detective.")

    def seated(name: str, on: Sequence[Question] = ()) -> Collaborator:
        member = pool.member(name, spec.prompting, spec.with_analysis, on)
        return member if member.set_name else replace(member, recipe=spec.loading)

    panel = Panel(pool, spec, [seated(name, on) for name in names], [seated(name) for name in spec.zero_shot])
    # An endpoint that is not configured should stop the run before any work.
    for member in (*(member for member in panel.members if not member.imported), *panel.detectives):
        pool.backend(member)
    return panel
