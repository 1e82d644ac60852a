"""The rules that need no fitting: how a tie is settled, the collaborators' agreement, and the no-reading baseline."""

from collections import Counter
from collections.abc import Sequence

from voirdire.core.arrays import Floats
from voirdire.core.judgments.aggregators import leaders
from voirdire.core.judgments.aggregators.majority import Majority
from voirdire.core.judgments.failures import NOT_ASKED, SERVER, UNUSABLE
from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question, QuestionSet

TIE_RULE = f"A failed reply casts no vote. {Majority.about} Scores of rows take the one that the predictions name."


def settled(question: Question, probabilities: Floats, opinions: Sequence[Opinion]) -> Opinion:
    """An aggregator's `probabilities` on a `question` as an opinion.

    Where it has no answer, the failure is its own only if one of the `opinions` that it read had its say.
    """
    if not (best := leaders(probabilities[None])[0]).any():
        kinds = {opinion.failure_kind for opinion in opinions}
        kind = SERVER if SERVER in kinds else NOT_ASKED if kinds == {NOT_ASKED} else UNUSABLE
        return Opinion(failure="no collaborator answered", failure_kind=kind)
    tied = tuple(best.nonzero()[0].tolist()) if best.sum() > 1 else ()
    return Opinion(likeliest(best.tolist(), question.candidates), tied=tied)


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
