"""A collaborator's opinions, by multiple-choice or single-choice prompting."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from voirdire.core.judgments.failures import UNUSABLE
from voirdire.core.panels.opinions import Opinion, likeliest
from voirdire.core.panels.questions import Question
from voirdire.models.backends.base import Reply
from voirdire.models.backends.cache import Asker
from voirdire.models.prompts import multiple_choice, single_choice

PROMPTINGS = ("multiple", "single")


def answer_questions(
    asker: Asker, questions: Sequence[Question], prompting: str, explain: bool, stage: str
) -> list[Opinion]:
    """An opinion on each question, with an analysis if `explain`. `stage` names the work in the job's progress."""
    if prompting == "multiple":
        return [Opinion(**vars(reply)) for reply in asker.ask([multiple_choice(q, explain) for q in questions], stage)]

    # A local model explains only the candidate that wins; an endpoint's reasons come with each reply.
    explain_later = explain and asker.backend.capabilities.explains_on_demand
    prompts = [single_choice(q, row, explain and not explain_later) for q in questions for row in range(q.rows)]
    replies = iter(asker.ask(prompts, stage))
    opinions = [_from_rows(question, list(islice(replies, question.rows))) for question in questions]
    if explain_later:
        winners = {
            position: single_choice(question, min(opinion.answer, question.rows - 1), explain=True)
            for position, (question, opinion) in enumerate(zip(questions, opinions, strict=True))
            if opinion.answer is not None
        }
        for position, reply in zip(winners, asker.ask(list(winners.values()), f"{stage}: analyses"), strict=True):
            opinions[position] = replace(opinions[position], explanation=reply.analysis)
    return opinions


def _from_rows(question: Question, replies: list[Reply]) -> Opinion:
    """The likeliest yes is the answer; where "none of the above" is on offer, it wins if no row got a yes."""
    opinion = Opinion(
        raw="\n".join(f"({letter}) {reply.raw}" for letter, reply in zip(question.letters, replies, strict=False)),
        truncated=any(reply.truncated for reply in replies),
        tokens=sum(reply.tokens for reply in replies),
        answer_mass=min((reply.answer_mass for reply in replies if reply.answer_mass is not None), default=None),
    )
    # Where one row was never answered, the question cannot be held against the model for another.
    if failed := sorted((reply for reply in replies if reply.failure), key=lambda r: r.failure_kind == UNUSABLE):
        return replace(opinion, failure=failed[0].failure, failure_kind=failed[0].failure_kind)
    labels = tuple(reply.choice == 0 for reply in replies)
    weighed = all(reply.probabilities for reply in replies)
    yes = [reply.probabilities[0] for reply in replies] if weighed else [float(label) for label in labels]
    best = likeliest(yes, question.candidates)
    answer = best if weighed or any(labels) else None
    if question.row_ids:
        answer = best if any(labels) else question.rows
        yes.append(1 - yes[best])
    total = sum(yes)
    probabilities = tuple(value / total for value in yes) if weighed and total else ()
    analysis = replies[best].analysis
    return replace(opinion, value=answer, probabilities=probabilities, row_labels=labels, explanation=analysis)
