"""Storing what was read from a file, under a new name or joined to what has that name."""

from dataclasses import replace

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import AnsweredSet, Opinions, Reading
from voirdire.core.formats.options import ImportOptions
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.appending import append_study
from voirdire.core.store.opinions import add_opinions, importing_as
from voirdire.core.store.question_sets import load_set, save_set, set_versions
from voirdire.core.store.runs import save_imported_run
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study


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
    return store_opinions(workspace, stored, found.opinions, found.questions)


def store_opinions(
    workspace: Workspace, stored: QuestionSet, opinions: Opinions, part: QuestionSet | None = None
) -> list[str]:
    """Store `opinions` on the `stored` set, or on a `part` of it, bring its recorded run up to date, and warn."""
    warnings = add_opinions(workspace, replace(part or stored, name=stored.name), opinions)
    return (save_imported_run(workspace, stored).notes if opinions else stored.leak_warnings()) + warnings


def store_reading(workspace: Workspace, reading: Reading, name: str, append: bool, options: ImportOptions) -> list[str]:
    """Store the `reading` as `name`, or `append` it to that. The `options` settle names that look like stored ones.

    Gives the warnings of the storing alone, without those of the reading.
    """
    found = reading.contents
    if not isinstance(found, Study):
        named = replace(found, questions=replace(found.questions, name=name))
        return store_answered_set(workspace, named, append=append)
    if not append and found.steps.empty and len(found.trees):
        raise VoirdireError("This is a sample's sheet. Append it to the study that it was drawn from.")
    if not append:
        save_study(workspace, found if found.name == name else replace(found, name=name))
        return []
    look_alikes = options.decisions.get("look_alikes")
    added = append_study(workspace, name, found, depth_given=reading.depth_given, look_alikes=look_alikes)
    return [warning for warning in added.warnings if warning not in reading.warnings]
