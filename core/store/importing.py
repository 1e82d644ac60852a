"""Storing questions and opinions that were read from a file."""

from dataclasses import asdict
from typing import Any

from voirdire.core.formats.contents import AnsweredSet, Opinions
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.scores import score
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, save_collaborators
from voirdire.core.store.question_sets import save_set
from voirdire.core.store.workspace import Workspace


def store_answered_set(workspace: Workspace, found: AnsweredSet, *, append: bool = False) -> list[str]:
    """Store the questions and opinions that were `found`, and give warnings. `append` lets a split grow."""
    stored = save_set(workspace, found.questions, append=append)
    return stored.leak_warnings() + store_opinions(workspace, found.questions, found.opinions)


def store_opinions(workspace: Workspace, question_set: QuestionSet, opinions: Opinions) -> list[str]:
    """Store `opinions` on the questions of `question_set`, and give warnings."""
    for name, own in opinions.items():
        report: dict[str, Any] = {}
        if dev := [question for question in question_set.labelled("dev") if question.id in own]:
            report["dev_questions"] = len(dev)
            report["dev_after"] = score(dev, [own[question.id] for question in dev])
            report["no_reading"] = score(dev, no_reading_baseline(question_set, dev))
        stored = {question: asdict(opinion) for question, opinion in own.items()}
        save_collaborators(workspace, Collaborator(name, set_name=question_set.name, opinions=stored, report=report))
    return []
