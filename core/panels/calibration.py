"""The calibrated detective: a weighted product of everyone's probabilities, with weights fitted on dev."""

from collections.abc import Sequence

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question

FEWEST_QUESTIONS = 10
_FOLDS = 5
_FLOOR = 0.01  # keeps one overconfident member from vetoing a candidate
_RIDGE = 1.0

# For each question, one opinion from each member.
Opinions = Sequence[Sequence[Opinion]]


def _evidence(question: Question, opinions: Sequence[Opinion]) -> Floats:
    """Candidates × members, in log-probability. A bare answer counts as certain, and a failure as silence."""
    positions = range(len(question.candidates))
    rows = [opinion.probabilities or [position == opinion.answer for position in positions] for opinion in opinions]
    return np.asarray(np.log(np.array(rows, dtype=float).T + _FLOOR))


def fit_weights(questions: Sequence[Question], opinions: Opinions) -> list[float]:
    """The non-negative weights that make the right answers likeliest, under a mild ridge penalty."""
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    shape = (len(questions), max(len(question.candidates) for question in questions))
    evidence = np.zeros((*shape, len(opinions[0])))
    exists, right = np.zeros(shape), np.zeros(shape)
    for row, (question, panel) in enumerate(zip(questions, opinions, strict=True)):
        evidence[row, : len(question.candidates)] = _evidence(question, panel)
        exists[row, : len(question.candidates)] = 1
        right[row, list(question.right or ())] = 1

    def loss(weights: Floats) -> float:
        scores = evidence @ weights
        surprise = logsumexp(scores, axis=1, b=exists) - logsumexp(scores, axis=1, b=right)
        return float(surprise.sum() + _RIDGE * weights @ weights)

    members = evidence.shape[2]
    return [round(float(w), 4) for w in minimize(loss, np.full(members, 0.3), bounds=[(0, None)] * members).x]


def calibrated_opinion(question: Question, opinions: Sequence[Opinion], weights: Sequence[float]) -> Opinion:
    if all(opinion.failure for opinion in opinions):
        return Opinion(failure="no member answered")
    scores = np.round(_evidence(question, opinions) @ np.array(weights), 9)
    odds = np.exp(scores - scores.max())
    return Opinion(likeliest(scores.tolist(), question.candidates), tuple((odds / odds.sum()).tolist()))


def cross_fitted(questions: Sequence[Question], opinions: Opinions) -> list[Opinion]:
    """Verdicts on dev itself, each from weights fitted without the question's fold."""
    known = [i for i, question in enumerate(questions) if question.right]
    weights = []
    for fold in range(_FOLDS):
        others = [i for i in known if i % _FOLDS != fold] or known
        weights.append(fit_weights([questions[i] for i in others], [opinions[i] for i in others]))
    return [calibrated_opinion(question, opinions[i], weights[i % _FOLDS]) for i, question in enumerate(questions)]
