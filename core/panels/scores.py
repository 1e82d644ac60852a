"""Scores over rows, as SemEval counts them, and over questions. Intervals resample whole questions."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.errors import CannotCompute
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question

SCORES = {
    "f1_macro": ("Macro F1", "The mean of the F1 for right and for wrong candidates, over rows: the task's metric."),
    "precision_macro": ("Macro precision", "The mean of the precision for right and for wrong candidates, over rows."),
    "recall_macro": ("Macro recall", "The mean of the recall for right and for wrong candidates, over rows."),
    "accuracy": ("Row accuracy", "The share of candidates marked rightly as right or wrong."),
    "question_accuracy": ("Question accuracy", "The share of questions given a right answer."),
}
RESAMPLES = 2000

Interval = tuple[float, float]


def tally(questions: Sequence[Question], opinions: Sequence[Opinion]) -> Floats:
    """A row for each question with a known answer: tp, fp, fn, tn over its candidates, right or not, and 1.

    A failed reply is wrong on every row, so failing can never raise a score.
    """
    rows = []
    for question, opinion in zip(questions, opinions, strict=True):
        if question.right:
            truth = np.isin(np.arange(question.rows), question.right)
            said = ~truth if opinion.failure else np.array(opinion.labels(question))
            cells = [(said & truth).sum(), (said & ~truth).sum(), (~said & truth).sum(), (~said & ~truth).sum()]
            rows.append([*cells, opinion.is_right(question), 1])
    if not rows:
        raise CannotCompute("None of these questions has a known answer, so there is nothing to score.")
    return np.array(rows, dtype=float)


def _from_totals(totals: Floats) -> dict[str, Floats]:
    tp, fp, fn, tn, right, questions = totals.T

    def share(hits: Floats, total: Floats) -> Floats:
        # As in scikit-learn and the task's scorer, a class that is never predicted adds 0 to a macro mean.
        return np.asarray(hits / np.maximum(total, 1))

    classes = (tp + fp + fn > 0).astype(float) + (tn + fp + fn > 0)
    return {
        "f1_macro": (share(2 * tp, 2 * tp + fp + fn) + share(2 * tn, 2 * tn + fp + fn)) / classes,
        "precision_macro": (share(tp, tp + fp) + share(tn, tn + fn)) / classes,
        "recall_macro": (share(tp, tp + fn) + share(tn, tn + fp)) / classes,
        "accuracy": share(tp + tn, tp + fp + fn + tn),
        "question_accuracy": share(right, questions),
    }


def point_scores(tallies: Floats) -> dict[str, float]:
    return {name: float(value) for name, value in _from_totals(tallies.sum(axis=0)).items()}


def score(questions: Sequence[Question], opinions: Sequence[Opinion]) -> dict[str, float | None]:
    """Every score and the count of failed replies. Scores are None where no answer is known."""
    failed = {"failed": sum(bool(opinion.failure) for opinion in opinions)}
    if not any(question.right for question in questions):
        return {**dict.fromkeys(SCORES), **failed}
    return {**point_scores(tally(questions, opinions)), **failed}


@lru_cache(maxsize=2)
def _draws(questions: int) -> Floats:
    """How often each question falls in each resample: the same for every method, which pairs them."""
    return np.random.default_rng(0).multinomial(questions, np.full(questions, 1 / questions), RESAMPLES).astype("f4")


def intervals(tallies: Floats, against: Floats | None = None) -> dict[str, Interval]:
    """95% bootstrap intervals of each score, or of its paired difference from `against`."""
    draws = _draws(len(tallies))
    resampled = _from_totals(draws @ tallies)
    if against is not None:
        others = _from_totals(draws @ against)
        resampled = {name: values - others[name] for name, values in resampled.items()}
    return {name: (float(np.quantile(v, 0.025)), float(np.quantile(v, 0.975))) for name, v in resampled.items()}
