"""The rules that need no fitting: how a tie is settled, the collaborators' agreement, and the no-reading baseline."""

import math
from collections import Counter
from collections.abc import Sequence

from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question, QuestionSet

TIE_RULE = (
    "A failed reply casts no vote. A tied vote goes to the candidate with the greater summed probability, and then "
    "by a digest of the candidates' text, so neither the order of collaborators nor that of candidates matters."
)


def settled(question: Question, probabilities: Sequence[float], opinions: Sequence[Opinion]) -> Opinion:
    """An aggregator's `probabilities` on a `question` as one answer. The `opinions` that it read settle a tie.

    Where it has no answer, the failure is its own only if some collaborator had its say.
    """
    if not any(probabilities):
        kinds = {opinion.failure_kind for opinion in opinions}
        kind = SERVER if SERVER in kinds else NOT_ASKED if kinds == {NOT_ASKED} else UNUSABLE
        return Opinion(failure="no collaborator answered", failure_kind=kind)
    voters = [opinion for opinion in opinions if opinion.answer is not None]
    scores = [
        (
            round(probabilities[candidate], 9),
            sum(voter.answer == candidate for voter in voters),
            math.fsum(voter.probabilities[candidate] for voter in voters if voter.probabilities),
        )
        for candidate in range(len(question.candidates))
    ]
    return Opinion(likeliest(scores, question.candidates))


def collaborators_agreement(ranked: Sequence[Opinion]) -> Opinion:
    """Of opinions `ranked` best first, the first, unless the second and the third concur on another answer."""
    if len(ranked) >= 3 and ranked[1].answer is not None and ranked[0].answer != ranked[1].answer == ranked[2].answer:
        return ranked[1]
    return ranked[0]


def no_reading_baseline(question_set: QuestionSet, questions: Sequence[Question]) -> list[Opinion]:
    """For each of the `questions`, its family's commonest answer in the `question_set`'s train split, or else in dev.

    Without families, it is the commonest letter.
    """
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
