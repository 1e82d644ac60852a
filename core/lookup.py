"""A study or a question set by its stored name or by its file. For commands and notebooks, never for pages."""

from pathlib import Path

from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_set_path, read_study_file
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.question_sets import load_set, set_versions
from voirdire.core.store.runs import run_versions
from voirdire.core.store.studies import load_study, save_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.study import Study


def is_study_file(workspace: Workspace, reference: str) -> bool:
    return reference not in study_versions(workspace) and Path(reference).is_file()


def is_run(workspace: Workspace, reference: str) -> bool:
    return reference in run_versions(workspace) and reference not in study_versions(workspace)


def open_study(workspace: Workspace, reference: str, options: ImportOptions | None = None) -> Study:
    if is_study_file(workspace, reference):
        return read_study_file(Path(reference), options=options)
    return load_study(workspace, reference)


def stored_study_name(workspace: Workspace, reference: str) -> str:
    """For commands that add to a study. A file is imported, unless its very trees are already stored."""
    study = open_study(workspace, reference)
    if is_study_file(workspace, reference):
        is_stored = study.name in study_versions(workspace) and load_study(workspace, study.name).steps.equals(
            study.steps
        )
        if not is_stored:
            save_study(workspace, study)
    return study.name


def set_reference(workspace: Workspace, reference: str) -> str:
    """The same set from any working folder, as a job that is resumed later needs."""
    is_path = reference not in set_versions(workspace) and Path(reference).exists()
    return str(Path(reference).resolve()) if is_path else reference


def open_set(workspace: Workspace, reference: str) -> QuestionSet:
    if reference not in set_versions(workspace) and Path(reference).exists():
        return read_set_path(Path(reference))[0]
    return load_set(workspace, reference)
