"""A run: a panel applied to a split, with all that is needed to show it again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from voirdire.core.documents import typed
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.failures import SERVER
from voirdire.core.judgments.table import Judge, JudgmentTable
from voirdire.core.panels.aggregating import RANKED_METHODS, VOTE, Answered, aggregated, ranked_methods, run_aggregators
from voirdire.core.panels.judgments import judgment_table, metadata_frame
from voirdire.core.panels.opinions import Answers, Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.panels.run_upgrades import RUN_FORMAT, upgraded
from voirdire.core.where import Where, describe_where, matching_rows
from voirdire.core.words import count

# The keys of a run's methods. The detective's keeps the paper's name, which programs read in `--json`.
DETECTIVE, ALONE, NO_READING = "cluedo", "detective_alone", "no_reading"
CHECKED = "checked_vote"  # only a run that is narrowed to the questions whose analyses were judged has it
BESIDE = "detective:"  # followed by the model of a zero-shot detective that stands beside the run's own

_LABELS = {
    "best_collaborator": "Best collaborator, held out",
    "agreement": "Collaborators' agreement",
    CHECKED: "Checked vote",
    ALONE: "Detective alone",
    DETECTIVE: "Detective",
    NO_READING: "No-reading baseline",
}
_STORED_AS_THEY_ARE = (
    *("name", "set_name", "split", "collaborators", "detective", "weights", "models", "settings", "deterministic"),
    *("synthetic", "credit", "fingerprint", "created", "command", "notes", "ranking", "imported", "beside"),
    *("split_size", "dev_server_failures", "skips_failures"),
)


def is_method(name: str) -> bool:
    """Whether this `name` is, or could be, the key of one of a run's methods, so that no collaborator may have it."""
    return name in _LABELS or name in run_aggregators() or name.startswith(BESIDE)


@dataclass(frozen=True, eq=False)
class Run:
    """Runs count by identity, so that what is worked out from one can be remembered.

    Attributes:
        collaborators: In the order in which pages and the detective's prompt number them.
        detective: What gives the verdict: a model, the name of an aggregator, or None.
        repeats: Whole passes, of which the first is the one shown.
        shuffles: Passes with the order of collaborators and of candidates changed, and the answers mapped back.
        weights: The calibrated detective's, by the key of each member.
        models: What each collaborator and zero-shot detective is, in words.
        ranking: The collaborators by macro F1 on dev, best first; empty where no dev questions stood apart.
        imported: The collaborators whose opinions were imported, and so are never asked again.
        beside: The models of the other zero-shot detectives.
        dev: The dev questions and opinions that methods were fitted on, without their longer texts.
        split_size: How many questions the whole split had; 0 where that was not recorded.
        dev_server_failures: Replies on dev that a server failed to give.
        skips_failures: Whether the user chose to finish it without what a server still failed to give.
        where: What it has been `narrowed` to. This is never stored.
        id: Given by the workspace that stores it.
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
    models: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    deterministic: bool = True
    synthetic: bool = False
    credit: str = ""
    fingerprint: str = ""
    created: str = ""
    command: str = ""
    notes: list[str] = field(default_factory=list)
    ranking: list[str] = field(default_factory=list)
    imported: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)
    dev: Answered = field(default_factory=Answered)
    split_size: int = 0
    dev_server_failures: int = 0
    skips_failures: bool = False
    where: Where = ()
    id: str = ""

    @property
    def reference(self) -> str:
        """What a link or a job calls it."""
        return self.id or self.name

    @property
    def title(self) -> str:
        synthetic = " (synthetic)" if self.synthetic else ""
        size = count(max(self.split_size, len(self.questions)), "question")
        part = f"{len(self.questions):,} of " if self.split_size > len(self.questions) else ""
        only = f" where {describe_where(self.where)}" if self.where else ""
        return f"{self.set_name}{synthetic}, {self.split} split, {part}{size}{only}"

    @property
    def zero_shot(self) -> dict[str, str]:
        """The model of each detective that is one, by its key. The first is also the one that answered alone."""
        own = {DETECTIVE: self.detective} if self.detective and self.detective not in run_aggregators() else {}
        return {**own, **{BESIDE + model: model for model in self.beside}}

    @cached_property
    def answers(self) -> Answers:
        """The pass that is shown, with every method."""
        return self.with_methods(self.repeats[0])

    def with_methods(self, recorded: Answers) -> Answers:
        """A `recorded` pass in the order of the tables, with the methods that it lacks and that need no model."""
        members = {name: recorded[name] for name in (*self.collaborators, *self.zero_shot) if name in recorded}
        answered, answers = Answered(self.questions, members), dict(recorded)
        if RANKED_METHODS[0] not in answers:
            answers |= ranked_methods(answered, self.collaborators, self.ranking)
        # The vote is always counted afresh, so that it is the audit's whichever version recorded the run.
        lacking = {VOTE, *run_aggregators().keys() - answers.keys()}
        answers |= aggregated(answered, self.collaborators, self.dev, self.weights, lacking)
        if self.detective in answers and DETECTIVE not in self.zero_shot:
            answers[DETECTIVE] = answers[self.detective]
        beside = [BESIDE + model for model in self.beside]
        without_a_model = (*RANKED_METHODS, *run_aggregators())
        order = (*self.collaborators, *without_a_model, CHECKED, *beside, ALONE, DETECTIVE, NO_READING)
        return {name: answers[name] for name in order if name in answers}

    def completed(self) -> Run:
        """The run with every method recorded in every pass, so that its figures are those of the day it was made."""
        repeats, shuffles = ([*map(self.with_methods, passes)] for passes in (self.repeats, self.shuffles))
        return replace(self, repeats=repeats, shuffles=shuffles)

    def label(self, name: str) -> str:
        """What pages call the collaborator or method with this `name`."""
        if name in self.collaborators:
            return name
        if name.startswith(BESIDE):
            return f"Detective ({name.removeprefix(BESIDE)})"
        if name == ALONE and DETECTIVE not in self.zero_shot and self.beside:
            return f"Detective alone ({self.beside[0]})"
        return _LABELS.get(name) or run_aggregators()[name].label

    @cached_property
    def server_failures(self) -> int:
        """Replies that a server still owes, in any pass or on dev. While there are any, the run is incomplete."""
        if self.skips_failures:
            return 0
        asked = (*self.collaborators, *self.zero_shot, ALONE)
        passes = (*self.repeats, *self.shuffles)
        opinions = (opinion for answers in passes for name in asked for opinion in answers.get(name, ()))
        return self.dev_server_failures + sum(opinion.failure_kind == SERVER for opinion in opinions)

    @cached_property
    def compared(self) -> Answered:
        """The questions on which every collaborator and method had its say. All scores are on these."""
        everything = Answered(self.questions, self.answers)
        return everything.take(everything.asked_of_all())

    def narrowed(self, where: Where) -> Run:
        """The same verdicts on only the questions whose metadata matches `where`. Nothing is fitted again."""
        if not where:
            return self
        kept = matching_rows(metadata_frame(self.questions), where).nonzero()[0].tolist()
        if not kept:
            raise CannotCompute(f"No question of this run has {describe_where(where)}.")
        return replace(self.among(kept), where=where).as_complete_as(self)

    def among(self, kept: Sequence[int]) -> Run:
        """The same verdicts on only the questions at the positions that are `kept`."""
        whole = self.completed()
        repeats, shuffles = (
            [Answered(self.questions, answers).take(kept).answers for answers in passes]
            for passes in (whole.repeats, whole.shuffles)
        )
        questions = [self.questions[i] for i in kept]
        return replace(self, questions=questions, repeats=repeats, shuffles=shuffles)

    def as_complete_as(self, whole: Run) -> Run:
        """This part of a `whole` run, which is no more complete for being a part."""
        vars(self)["server_failures"] = whole.server_failures
        return self

    @cached_property
    def judgment_table(self) -> JudgmentTable:
        """The collaborators' and zero-shot detectives' opinions, with repeats and shuffles as variants."""
        judges = {name: Judge("model", self.models.get(name, "")) for name in self.collaborators}
        detectives = {**self.zero_shot, **({ALONE: next(iter(self.zero_shot.values()))} if self.zero_shot else {})}
        keys = {**{name: name for name in judges}, **{self.label(key): key for key in detectives}}
        judges |= {self.label(key): Judge("detective", self.models.get(m, m)) for key, m in detectives.items()}
        # A greedy model's repeat, like an imported opinion's, is the first reply over again and no new judgment.
        repeats = [] if self.deterministic else self.repeats[1:]
        again = {f"repeat {number}": answers for number, answers in enumerate(repeats, 2)}
        shuffled = {f"shuffle {number}": answers for number, answers in enumerate(self.shuffles, 1)}
        asked = {
            variant: {
                judge: answers[key]
                for judge, key in keys.items()
                if key in answers and not (variant and key in self.imported)
            }
            for variant, answers in {"": self.repeats[0], **again, **shuffled}.items()
        }
        judges = {name: judge for name, judge in judges.items() if name in asked[""]}
        table = judgment_table(self.questions, asked, judges, name=self.name, synthetic=self.synthetic)
        return replace(table, variants=dict.fromkeys(again, "repeat") | dict.fromkeys(shuffled, "order"))

    def to_dict(self) -> dict[str, Any]:
        """The stored form, for JSON."""
        return {
            "format": RUN_FORMAT,
            **{name: getattr(self, name) for name in _STORED_AS_THEY_ARE},
            "questions": [question.to_dict() for question in self.questions],
            "repeats": [_stored_pass(answers) for answers in self.repeats],
            "shuffles": [_stored_pass(answers) for answers in self.shuffles],
            "dev_questions": [question.to_dict() for question in self.dev.questions],
            "dev_answers": _stored_pass(self.dev.answers),
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Run:
        """From what `to_dict` `stored`, in this or any earlier format."""
        fields = upgraded(stored)
        passes = {kind: list(map(_read_pass, fields[kind])) for kind in ("repeats", "shuffles")}
        dev = {"questions": fields.get("dev_questions", []), "answers": _read_pass(fields.get("dev_answers", {}))}
        return typed(cls, fields | passes | {"dev": dev})


def _stored_pass(answers: Answers) -> dict[str, list[dict[str, Any]]]:
    return {name: [opinion.to_dict() for opinion in opinions] for name, opinions in answers.items()}


def _read_pass(stored: Mapping[str, Any]) -> Answers:
    return {name: [Opinion.from_dict(opinion) for opinion in opinions] for name, opinions in stored.items()}
