"""Where the two papers meet: each collaborator's analysis as a chain, and a vote weighed by its weakest link."""

import random
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.auroc import auroc
from voirdire.core.panels.aggregating import VOTE
from voirdire.core.panels.comparison import final_method, paired_frame, score_frame
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question, digest, keys_of, without_letters
from voirdire.core.panels.runs import CHECKED, Run
from voirdire.core.panels.voting import settled
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.words import comparing_verb, count, decimal, difference, interval

# Where every analysis has a step at 0, the vote is the plain one.
_LEAST_WEIGHT = 1e-3


def analyses_id(run: Run) -> str:
    """The id of the study of this `run`'s analyses. It follows from them, so it outlasts a renaming or an export."""
    said = [[(one.answer, one.analysis) for one in run.repeats[0][name]] for name in run.collaborators]
    return f"analyses-{digest([[question.content_key for question in run.questions], run.collaborators, said])[:24]}"


def _chain_name(key: str, collaborator: str) -> str:
    return f"{key}, {collaborator}"


def _problem(question: Question) -> str:
    options = (f"({a}) {text}" for a, text in zip(question.letters, without_letters(question.candidates), strict=True))
    return "\n".join(filter(None, [question.context, question.text, *options]))


def _steps(question: Question, opinion: Opinion) -> list[str]:
    """Its sentences, and then its choice, which may not follow from them."""
    from sentencex import segment

    assert opinion.answer is not None
    choice = f"({question.letters[opinion.answer]}) {without_letters(question.candidates)[opinion.answer]}"
    return [*filter(None, map(str.strip, segment("en", opinion.analysis))), f"So the answer is {choice}"]


def analyses_study(run: Run, name: str, limit: int | None = None, seed: int = 0) -> Study:
    """A study with this `name` and a chain for each answer of the `run`'s collaborators, true where that is right.

    It covers all questions, or a `limit` of them, drawn with the `seed`.
    """
    if not any(opinion.analysis for member in run.collaborators for opinion in run.answers[member]):
        raise CannotCompute(f"No collaborator of “{run.name}” wrote an analysis, so there are no steps to judge.")
    keys, total, trees, steps = keys_of(run.questions), len(run.questions), [], []
    for position in sorted(random.Random(seed).sample(range(total), min(limit or total, total))):
        question = run.questions[position]
        for member in run.collaborators:
            if (opinion := run.answers[member][position]).answer is None:
                continue
            tree = _chain_name(keys[position], member)
            known = {**question.metadata, "family": question.family, "question": keys[position], "collaborator": member}
            truth = opinion.is_right(question) if question.right else None
            trees.append(
                {"tree": tree, "truth": truth, "context": _problem(question), "metadata": metadata_text(known)}
            )
            steps += [
                {"tree": tree, "step": str(number), "position": number, "claim": claim}
                for number, claim in enumerate(_steps(question, opinion), 1)
            ]
    credit = f"The analyses of the run “{run.name}”, on {run.title}. {run.credit}".strip()
    origin = "synthetic" if run.synthetic else "model-written"
    return Study(name, trees, steps, [], {}, About(analyses_id(run), origin, credit, group="question"))


@dataclass(frozen=True)
class Link:
    """The weakest `step` of the `chain` of one analysis, with its `score` from 0 to 100."""

    chain: str
    step: str
    score: float

    @property
    def is_flagged(self) -> bool:
        return self.score <= Setting.threshold


@dataclass(frozen=True, eq=False)
class CheckedRun:
    """A `whole` run with the `study` of its analyses, whose steps a `selection` of judges scores at a `percentile`."""

    whole: Run
    study: Study
    selection: Selection = field(default_factory=Selection)
    percentile: float = Setting.percentile

    @cached_property
    def links(self) -> dict[tuple[int, str], Link]:
        """By the question's position and the collaborator, for each chain that was judged in full."""
        if not (cohort := select_cohort(self.study, self.selection)).trees:
            return {}
        scores = evaluate(cohort, Setting(self.percentile)).step_scores
        steps = cohort.study.steps.take(cohort.step_rows).assign(score=scores).sort_values(["score", "position"])
        weakest = {row.tree: Link(row.tree, row.claim, row.score) for row in steps.drop_duplicates("tree").itertuples()}
        return {
            (position, member): link
            for position, key in enumerate(keys_of(self.whole.questions))
            for member in self.whole.collaborators
            if (link := weakest.get(_chain_name(key, member)))
        }

    @cached_property
    def verdicts(self) -> dict[int, Opinion]:
        """The checked vote, by the position of each question all of whose answers have their weakest link."""
        found = {}
        for position in sorted({position for position, _ in self.links}):
            opinions = {member: self.whole.answers[member][position] for member in self.whole.collaborators}
            given = {member: one.answer for member, one in opinions.items() if one.answer is not None}
            if all((position, member) in self.links for member in given):
                question = self.whole.questions[position]
                weights = [self.links[position, member].score + _LEAST_WEIGHT for member in given]
                votes = np.bincount(list(given.values()), weights, len(question.candidates))
                found[position] = settled(question, votes / votes.sum(), list(opinions.values()))
        return found

    def filtered(self, part: Run) -> dict[str, list[int]]:
        """The positions in a `part` of the run of the questions that were checked, and of those with a flawed step."""
        flawed = {position for (position, _), link in self.links.items() if link.is_flagged}
        place = {id(question): position for position, question in enumerate(self.whole.questions)}
        return {
            name: [i for i, question in enumerate(part.questions) if place[id(question)] in positions]
            for name, positions in (("Checked", self.verdicts), ("Flawed step", flawed))
        }

    @cached_property
    def run(self) -> Run:
        """The run on those questions, with the checked vote among its methods."""
        if not any(self.whole.questions[position].right for position in self.verdicts):
            raise CannotCompute(
                f"No question with a known answer has had every step of its analyses judged in “{self.study.name}”."
            )
        part = self.whole.among(list(self.verdicts))
        shown = {**part.repeats[0], CHECKED: list(self.verdicts.values())}
        size = max(part.split_size, len(self.whole.questions))
        return replace(part, repeats=[shown], shuffles=[], split_size=size).as_complete_as(self.whole)

    @cached_property
    def signals(self) -> pd.DataFrame:
        """How well each `signal` tells right answers from wrong: its `auroc`, for each `collaborator` and for all.

        Both signals are scored on the same answers.
        """
        rows = [
            (member, position, opinion.is_right(question), link.score, opinion.confidence)
            for (position, member), link in self.links.items()
            if (question := self.whole.questions[position]).right
            for opinion in [self.whole.answers[member][position]]
        ]
        answers = pd.DataFrame(rows, columns=["member", "question", "right", "weakest link", "confidence"])
        found = []
        for member, own in [("", answers), *answers.groupby("member", sort=False)]:
            right = own["right"].to_numpy(bool)
            for signal in ("weakest link", "confidence"):
                if own[signal].notna().all() and 0 < right.sum() < len(right):
                    area = auroc(own[signal].to_numpy(float), right, own["question"].to_numpy())
                    found.append((member, signal, len(own), int((~right).sum()), *vars(area).values()))
        return pd.DataFrame(found, columns=["collaborator", "signal", "answers", "wrong", "auroc", "low", "high"])

    @property
    def rivals(self) -> list[str]:
        return list(dict.fromkeys([VOTE, final_method(self.run)]))

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The checked vote's question accuracy minus that of the vote and of the detective, by the method."""
        frames = [paired_frame(self.run, rival, CHECKED).assign(method=rival) for rival in self.rivals]
        return pd.concat(frames).query("score == 'question_accuracy'").set_index("method").drop(columns="score")

    @property
    def conclusion(self) -> str:
        run, accuracy = self.run, self.to_frame().set_index("method")["value"]
        clauses = [
            f"{comparing_verb(row.low, row.high)} the {run.label(row.Index).lower()}'s {decimal(accuracy[row.Index])}"
            f", with a difference of {difference(row.value, row.low, row.high)}"
            for row in self.differences.itertuples()
        ]
        overall = self.signals[self.signals["collaborator"] == ""]
        areas = [f"{interval(row.auroc, row.low, row.high)} for the {row.signal}" for row in overall.itertuples()]
        return " ".join(
            [
                f"On {count(run.compared.known, 'question')}, the checked vote gets {decimal(accuracy[CHECKED])}.",
                *(f"It {clause}." for clause in clauses),
                *[f"The AUROC for telling wrong answers from right ones is {', and '.join(areas)}."] * bool(areas),
            ]
        )

    @property
    def warning(self) -> str:
        """What is left out is no random part: a judge may fail on just the steps that are flawed."""
        left = int(self.study.metadata["question"].nunique()) - len(self.verdicts)
        return (
            f"Left out for a step without a usable judgment: {count(left, 'question')}. The others may not be typical."
        ) * (left > 0)

    @cached_property
    def _accuracies(self) -> pd.DataFrame:
        return score_frame(self.run).query("score == 'question_accuracy'").drop(columns="score").reset_index(drop=True)

    def to_frame(self) -> pd.DataFrame:
        """Each method's question accuracy on the checked questions."""
        return self._accuracies

    def to_dict(self) -> dict[str, Any]:
        return {
            "study": self.study.name,
            "questions": self.run.compared.known,
            "methods": self.to_frame().set_index("method").to_dict("index"),
            "differences": self.differences.to_dict("index"),
            "signals": self.signals.to_dict("records"),
            "conclusion": self.conclusion,
        }
