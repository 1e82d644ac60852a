"""Scores over questions, and over rows as SemEval counts them. The unit of every interval is the question."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.judgments.intervals import LEVEL, paired_difference, proportion
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question

SCORES = {
    "question_accuracy": ("Question accuracy", "The share of questions given a right answer."),
    "f1_macro": ("Macro F1", "The mean of the F1 for right and for wrong candidates. Guessing gets about 0.5."),
    "precision_macro": ("Macro precision", "The mean of the precision for right and for wrong candidates, over rows."),
    "recall_macro": ("Macro recall", "The mean of the recall for right and for wrong candidates, over rows."),
    "accuracy": ("Row accuracy", "The share of candidates marked rightly as right or wrong."),
}
# The key of each count of failures, by their kind.
FAILURE_COUNTS = {UNUSABLE: "failed", SERVER: "server_failures", NOT_ASKED: "not_asked"}
_DRAWS = 10_000
_RIGHT, _SCORED = 4, 5  # columns of a tally

Interval = tuple[float, float]


def _cells(question: Question, opinion: Opinion) -> list[float]:
    if not opinion.is_scored:
        return [0] * 6
    marks = Counter((said, row in (question.right or ())) for row, said in enumerate(opinion.labels(question)))
    cells = [marks[True, True], marks[True, False], marks[False, True], marks[False, False]]
    return [*cells, opinion.credit(question), 1]


def tally(questions: Sequence[Question], opinions: Sequence[Opinion]) -> Floats:
    """A row for each of the `questions` with a known answer: tp, fp, fn, tn over its rows, right or not, and 1.

    An unusable one among the `opinions` is a wrong answer that accepts no row, as in the exported predictions.
    One that the server failed, or that was never asked for, is a row of zeros and so enters no score.
    """
    rows = [_cells(question, opinion) for question, opinion in zip(questions, opinions, strict=True) if question.right]
    if not rows:
        raise CannotCompute("None of these questions has a known answer, so there is nothing to score.")
    return np.array(rows, dtype=float)


def from_totals(totals: Floats) -> dict[str, Floats]:
    """Every score, from `totals` whose last axis holds sums of tallies."""
    tp, fp, fn, tn, right, questions = np.moveaxis(totals, -1, 0)

    def share(hits: Floats, total: Floats) -> Floats:
        # As in scikit-learn and the task's scorer, a class that is never predicted adds 0 to a macro mean.
        return np.asarray(hits / np.maximum(total, 1e-12))

    classes = (tp + fp + fn > 0).astype(float) + (tn + fp + fn > 0)
    return {
        "question_accuracy": share(right, questions),
        "f1_macro": share(share(2 * tp, 2 * tp + fp + fn) + share(2 * tn, 2 * tn + fp + fn), classes),
        "precision_macro": share(share(tp, tp + fp) + share(tn, tn + fn), classes),
        "recall_macro": share(share(tp, tp + fn) + share(tn, tn + fp), classes),
        "accuracy": share(tp + tn, tp + fp + fn + tn),
    }


def point_scores(tallies: Floats) -> dict[str, float]:
    """Every score, from the `tallies` of some questions."""
    return {name: float(value) for name, value in from_totals(tallies.sum(axis=0)).items()}


def failure_counts(opinions: Sequence[Opinion]) -> dict[str, int]:
    """How many of the `opinions` were unusable (`failed`), lost to the server, or never asked for."""
    kinds = Counter(opinion.failure_kind for opinion in opinions)
    return {key: kinds[kind] for kind, key in FAILURE_COUNTS.items()}


def score(questions: Sequence[Question], opinions: Sequence[Opinion]) -> dict[str, float | None]:
    """Every score of the `opinions` on the `questions`, None where none can be scored, and the `failure_counts`."""
    if not any(question.right and opinion.is_scored for question, opinion in zip(questions, opinions, strict=True)):
        return {**dict.fromkeys(SCORES), **failure_counts(opinions)}
    return {**point_scores(tally(questions, opinions)), **failure_counts(opinions)}


def _best_and_worst(tallies: Floats) -> tuple[Floats, Floats]:
    """The tallies of a typical question when it is answered rightly, and when wrongly."""
    tp, fp, fn, tn = tallies[:, :4].mean(axis=0)
    accepted = min(1, fp + tn)
    return np.array([tp + fn, 0, 0, fp + tn, 1, 1]), np.array([0, accepted, tp + fn, fp + tn - accepted, 0, 1])


def intervals(tallies: Floats, against: Floats | None = None) -> dict[str, Interval]:
    """95% intervals of each score of `tallies`, or of its paired difference from `against` where both were scored.

    Question accuracy gets exact intervals. The others come from a Bayesian bootstrap of whole questions, with one
    wrong answer added for the lower end and one right answer for the upper. For a plain proportion that is Clopper and
    Pearson's interval; an ordinary bootstrap has no width when a few answers are all right.
    """
    sides = np.stack([tallies] if against is None else [tallies, against], axis=1)
    sides = sides[sides[:, :, _SCORED].all(axis=1)]
    if not len(sides):
        raise CannotCompute("No question was answered by all who are compared, so there is nothing to score.")
    patterns, counts = np.unique(sides, axis=0, return_counts=True)
    random = np.random.default_rng(0)
    totals = np.tensordot(random.standard_gamma(counts, (_DRAWS, len(counts))), patterns, 1)
    added_weight, signs = random.standard_exponential((_DRAWS, 1, 1)), np.array([1, -1])[: sides.shape[1]]
    best, worst = _best_and_worst(sides[:, 0])

    def end(added: list[Floats], share: float) -> dict[str, float]:
        drawn = from_totals(totals + added_weight * np.array(added[: len(signs)]))
        return {name: float(np.quantile(values @ signs, share)) for name, values in drawn.items()}

    lows, highs = end([worst, best], (1 - LEVEL) / 2), end([best, worst], (1 + LEVEL) / 2)
    values = {name: float(pair @ signs) for name, pair in from_totals(sides.sum(axis=0)).items()}
    right = sides[:, :, _RIGHT]
    exact = proportion(right.sum(), len(right)) if against is None else paired_difference(right[:, 0], right[:, 1])
    bounds = {name: (min(lows[name], value), max(highs[name], value)) for name, value in values.items()}
    return {**bounds, "question_accuracy": (exact.low, exact.high)}
