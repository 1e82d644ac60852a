"""Storing questions and opinions that were read from a file."""

from dataclasses import replace

from voirdire.core.formats.contents import AnsweredSet, Opinions
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.opinions import add_opinions, importing_as
from voirdire.core.store.question_sets import load_set, save_set, set_versions
from voirdire.core.store.runs import save_imported_run
from voirdire.core.store.workspace import Workspace


def store_answered_set(workspace: Workspace, found: AnsweredSet, *, append: bool = False) -> list[str]:
    """Store the questions and opinions that were `found`, and give warnings. `append` lets a split grow.

    A file of opinions may repeat questions that are stored, as a second model's log does.
    """
    questions = found.questions
    for name in found.opinions:  # so that a refusal leaves no questions without their opinions
        importing_as(workspace, name)
    if found.opinions and questions.name in set_versions(workspace):
        known = {question.content_key for question in load_set(workspace, questions.name).questions}
        questions = replace(questions, questions=tuple(q for q in questions.questions if q.content_key not in known))
    stored = (
        save_set(workspace, questions, append=append) if questions.questions else load_set(workspace, questions.name)
    )
    warnings = add_opinions(workspace, replace(found.questions, name=stored.name), found.opinions)
    if found.opinions:
        save_imported_run(workspace, stored)
    return stored.leak_warnings() + warnings


def store_opinions(workspace: Workspace, question_set: QuestionSet, opinions: Opinions) -> list[str]:
    """Store `opinions` on the questions of a stored `question_set`, bring its recorded run up to date, and warn."""
    warnings = add_opinions(workspace, question_set, opinions)
    if opinions:
        save_imported_run(workspace, question_set)
    return warnings
