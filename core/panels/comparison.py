"""A run's methods side by side, as numbers. Every figure is on the questions that all were asked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.intervals import paired_difference
from voirdire.core.panels.aggregating import RANKED_METHODS, VOTE, Answered
from voirdire.core.panels.judgments import metadata_frame
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.runs import ALONE, DETECTIVE, NO_READING, Run
from voirdire.core.panels.scores import SCORES, failure_counts, intervals, point_scores, score, tally
from voirdire.core.words import count

_MOST_SLICES = 30


def method_scores(run: Run) -> dict[str, dict[str, float | None]]:
    """Each collaborator's and method's scores in a `run`, and its failures. A method that is withheld scores None."""
    scores = {
        name: {**score(run.compared.questions, run.compared.answers[name]), **failure_counts(opinions)}
        for name, opinions in run.answers.items()
    }
    return scores | {name: score([], []) for name in RANKED_METHODS if name not in scores}


def require_complete(run: Run) -> None:
    """Refuse to compare anything in a `run` that a server left incomplete: what is missing is no random sample."""
    if run.server_failures:
        raise CannotCompute(
            f"This run is incomplete: a server failed to give {count(run.server_failures, 'reply', 'replies')}. "
            "Nothing is concluded from it. Resume its job under Models → Run, or run the panel again."
        )


def _tallies(run: Run, name: str) -> Floats:
    require_complete(run)
    if not run.compared.questions:
        raise CannotCompute("No question was put to every member, so there is nothing to compare.")
    return tally(run.compared.questions, run.compared.answers[name])


def score_frame(run: Run) -> pd.DataFrame:
    """A row for each of the `run`'s methods and each score: its value and 95% interval."""
    rows = []
    for name in run.answers:
        tallies = _tallies(run, name)
        values, bounds = point_scores(tallies), intervals(tallies)
        rows += [(name, key, values[key], *bounds[key]) for key in SCORES]
    return pd.DataFrame(rows, columns=["method", "score", "value", "low", "high"])


def paired_frame(run: Run, against: str, only: str = "") -> pd.DataFrame:
    """A row for each of the `run`'s methods, or `only` one, and each score: its difference from `against`.

    `rescued` and `spoiled` count the questions that only the method, or only the other, answers rightly.
    """
    base, rows = _tallies(run, against), []
    for name in [only] if only else [name for name in run.answers if name not in (*run.collaborators, against)]:
        tallies, gains = _tallies(run, name), run.compared.rights(name) - run.compared.rights(against)
        own, other, bounds = point_scores(tallies), point_scores(base), intervals(tallies, base)
        changes = int((gains > 0).sum()), int((gains < 0).sum())
        rows += [(name, key, own[key] - other[key], *bounds[key], *changes) for key in SCORES]
    return pd.DataFrame(rows, columns=["method", "score", "value", "low", "high", "rescued", "spoiled"])


def final_method(run: Run) -> str:
    """The key of what gives the `run`'s verdicts: its detective, or else the vote."""
    return DETECTIVE if DETECTIVE in run.answers else VOTE


def _answers_given(run: Run, position: int) -> set[int]:
    return {answer for name in run.collaborators if (answer := run.answers[name][position].answer) is not None}


def _changed(run: Run, position: int, *, for_the_better: bool) -> bool:
    question = run.questions[position]
    vote, verdict = (run.answers[name][position] for name in (VOTE, final_method(run)))
    is_compared = all(opinions[position].is_scored for opinions in run.answers.values())
    return is_compared and verdict.is_right(question) == for_the_better != vote.is_right(question)


def _false_positive(run: Run, position: int) -> bool:
    """The verdict accepts a wrong candidate that has a row."""
    question, verdict = run.questions[position], run.answers[final_method(run)][position]
    return bool(question.right) and not verdict.is_right(question) and any(verdict.labels(question))


FILTERS: Mapping[str, Callable[[Run, int], bool]] = {
    "All": lambda run, position: True,
    "Disagreement": lambda run, position: len(_answers_given(run, position)) > 1,
    "Rescued": lambda run, position: _changed(run, position, for_the_better=True),
    "Spoiled": lambda run, position: _changed(run, position, for_the_better=False),
    "False positives": _false_positive,
    "Failures": lambda run, position: any(opinions[position].failure for opinions in run.answers.values()),
}


def filtered(run: Run) -> dict[str, list[int]]:
    """The positions of the `run`'s questions that each filter keeps."""
    return {name: [i for i in range(len(run.questions)) if keeps(run, i)] for name, keeps in FILTERS.items()}


def opening_position(run: Run) -> int:
    """The question of the `run` that shows best what a detective is for.

    That is a rescued one on which the opinions helped it, or else any on which collaborators disagree and explain.
    """

    def interest(position: int) -> tuple[bool, bool, bool, int]:
        rescued = _changed(run, position, for_the_better=True)
        helped = rescued and ALONE in run.answers and not run.answers[ALONE][position].is_right(run.questions[position])
        explained = sum(run.answers[name][position].explains for name in run.collaborators)
        return rescued, len(_answers_given(run, position)) > 1, helped, explained

    return max(range(len(run.questions)), key=interest)


def disagreeing_pairs(opinions: Sequence[Opinion]) -> dict[tuple[int, int], bool]:
    """For each two of the `opinions`, numbered from 1, that explain different answers: whether in the same words."""
    explained = [(number, o) for number, o in enumerate(opinions, 1) if o.analysis and o.answer is not None]
    return {
        (one, other): first.shares_analysis_with(second)
        for (one, first), (other, second) in combinations(explained, 2)
        if first.answer != second.answer
    }


def same_analyses(run: Run) -> tuple[int, int]:
    """Of the `disagreeing_pairs` of a `run`'s collaborators: how many wrote the same analysis, and all."""
    by_question = zip(*(run.answers[name] for name in run.collaborators), strict=True)
    pairs = [is_same for opinions in by_question for is_same in disagreeing_pairs(opinions).values()]
    return sum(pairs), len(pairs)


def was_asked_alone(run: Run) -> bool:
    """Whether the `run`'s own detective answered alone too. One that dev chose from among several need not have."""
    is_first = not run.beside or run.settings.get("detective") == run.detective
    return DETECTIVE in run.zero_shot and ALONE in run.answers and is_first


def slice_columns(run: Run) -> list[str]:
    """The metadata by which the `run` can show where its detective gains. There is none if that is just the vote."""
    kinds = metadata_frame(run.questions).nunique()
    return [] if run.detective in (None, VOTE) else list(kinds.index[kinds.between(2, _MOST_SLICES)])


def slice_frame(run: Run, column: str) -> pd.DataFrame:
    """A row for each value of a metadata `column` of the `run`: its `questions`, and the methods' `accuracies`.

    `value`, `low` and `high` are what the detective gains there: over itself alone, or else over the vote.
    """
    require_complete(run)
    known = run.compared.take([i for i, question in enumerate(run.compared.questions) if question.right])
    if not known.questions:
        raise CannotCompute("None of these questions has a known answer, so there is nothing to score.")
    rights = pd.DataFrame({name: known.rights(name) for name in run.answers})
    rival, rows = ALONE if was_asked_alone(run) else VOTE, {}
    values = metadata_frame(known.questions).reindex(columns=[column], fill_value="")[column]
    for value, own in rights.groupby(values):
        gain = paired_difference(own[final_method(run)].to_numpy(), own[rival].to_numpy())
        rows[value] = {"accuracies": own.mean().to_dict(), "questions": len(own), **asdict(gain)}
    return pd.DataFrame(list(rows.values()), index=list(rows))


def stability_frame(run: Run) -> pd.DataFrame:
    """A row for each of the `run`'s methods, and for "repeats" and "shuffles" where it has them.

    It holds the number of `passes`, the `mean` and `sd` of question accuracy over them, and how many answers are not
    those of the first pass (`flipped`, of `pairs`). Imported opinions are not asked again, so they have no row.
    """
    require_complete(run)
    if len(run.repeats) < 2 and not run.shuffles:
        raise CannotCompute("This run has one pass and no shuffles, so its stability is unknown.")
    rows = []
    for kind, recorded in (("repeats", run.repeats if len(run.repeats) > 1 else []), ("shuffles", run.shuffles)):
        passes = [Answered(run.questions, run.with_methods(answers)) for answers in recorded]
        common = sorted(
            set.intersection(*(set(p.asked_of_all()) for p in (Answered(run.questions, run.answers), *passes)))
        )
        passes = [one.take(common) for one in passes]
        for name in (name for name in run.answers if passes and name not in (NO_READING, *run.imported)):
            accuracies = np.array([score(p.questions, p.answers[name])["question_accuracy"] for p in passes], float)
            flips = [
                run.answers[name][i].answer != again.answer
                for one in passes[kind == "repeats" :]
                for i, again in zip(common, one.answers[name], strict=True)
            ]
            spread = accuracies.std(ddof=1) if len(passes) > 1 else np.nan
            rows.append((name, kind, len(passes), accuracies.mean(), spread, sum(flips), len(flips)))
    return pd.DataFrame(rows, columns=["method", "kind", "passes", "mean", "sd", "flipped", "pairs"])
