"""A run's methods side by side, as numbers. Every figure is on the questions that all were asked."""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats
from voirdire.core.errors import CannotCompute
from voirdire.core.panels.aggregating import RANKED_METHODS, VOTE, Answered
from voirdire.core.panels.runs import DETECTIVE, NO_READING, Run
from voirdire.core.panels.scores import SCORES, failure_counts, intervals, point_scores, score, tally
from voirdire.core.words import count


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
            "Nothing is concluded from it. Resume its job under Models → Jobs, or run the panel again."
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
    """The first of the `run`'s questions on which collaborators disagree and the most of them wrote an analysis.

    Whether the verdict is right plays no part.
    """

    def interest(position: int) -> tuple[bool, int]:
        explained = sum(run.answers[name][position].explains for name in run.collaborators)
        return len(_answers_given(run, position)) > 1, explained

    return max(range(len(run.questions)), key=interest)


def same_analyses(run: Run) -> tuple[int, int]:
    """Of the pairs of a `run`'s collaborators that explained different answers: how many wrote the same, and all."""
    pairs = [
        (first, second)
        for one, other in combinations(run.collaborators, 2)
        for first, second in zip(run.answers[one], run.answers[other], strict=True)
        if first.analysis and second.analysis and None not in (first.answer, second.answer)
        if first.answer != second.answer
    ]
    return sum(first.shares_analysis_with(second) for first, second in pairs), len(pairs)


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
