"""Ways to turn a panel's opinions into one answer without a detective."""

import math
from collections import Counter
from collections.abc import Sequence

from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question, QuestionSet

TIE_RULE = (
    "A failed reply casts no vote. A tied vote goes to the candidate with the greater summed probability, and then "
    "by a digest of the candidates' text, so neither the order of collaborators nor that of candidates matters."
)


def majority_vote(question: Question, opinions: Sequence[Opinion]) -> Opinion:
    voters = [opinion for opinion in opinions if opinion.answer is not None]
    if not voters:
        return Opinion(failure="no collaborator answered")
    votes = Counter(opinion.answer for opinion in voters)
    scores = [
        (votes[candidate], math.fsum(voter.probabilities[candidate] for voter in voters if voter.probabilities))
        for candidate in range(len(question.candidates))
    ]
    return Opinion(likeliest(scores, question.candidates))


def collaborators_agreement(ranked: Sequence[Opinion]) -> Opinion:
    """The best collaborator's answer, unless the second and the third concur on another."""
    if len(ranked) >= 3 and ranked[1].answer is not None and ranked[0].answer != ranked[1].answer == ranked[2].answer:
        return ranked[1]
    return ranked[0]


def no_reading_baseline(question_set: QuestionSet, questions: Sequence[Question]) -> list[Opinion]:
    """Each family's commonest answer in train, or else in dev. Without families, the commonest letter."""
    seen = Counter(
        (question.family, (question.outcomes or question.letters)[right])
        for question in question_set.labelled("train") or question_set.labelled("dev")
        for right in question.right or ()
    )
    answers = []
    for question in questions:
        outcomes = question.outcomes or question.letters
        answers.append(Opinion(likeliest([seen[question.family, outcome] for outcome in outcomes], outcomes)))
    return answers
