"""The workspace and what is in it, kept in memory until it changes. Results are shared, so treat them as read-only."""

import os
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.store.question_sets import load_set, set_versions
from voirdire.core.store.references import name_of
from voirdire.core.store.runs import load_run, run_versions
from voirdire.core.store.studies import load_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.pages.parts.frame.access import is_demo

Result = TypeVar("Result")


@lru_cache(maxsize=1)
def _workspace(folder: str | None, read_only: bool) -> Workspace:
    return Workspace(folder, read_only=read_only)


def workspace() -> Workspace:
    """In a demo it refuses every write, whatever a page might offer."""
    return _workspace(os.environ.get("VOIRDIRE_HOME"), is_demo())


@lru_cache(maxsize=8)
def _loaded(load: Callable[[Workspace, str], Any], where: Workspace, name: str, version: str | None) -> Any:
    return load(where, name)


def study(name: str) -> Study:
    """The stored or embedded study called `name`."""
    found: Study = _loaded(load_study, workspace(), name, study_versions(workspace()).get(name))
    return found


def question_set(name: str) -> QuestionSet:
    """The stored or embedded question set with this `name` or id."""
    name = name_of(workspace(), "set", name)
    found: QuestionSet = _loaded(load_set, workspace(), name, set_versions(workspace()).get(name))
    return found


def run(name: str) -> Run:
    """The stored or embedded run with this `name` or id."""
    name = name_of(workspace(), "run", name)
    found: Run = _loaded(load_run, workspace(), name, run_versions(workspace()).get(name))
    return found


@lru_cache(maxsize=64)
def _remembered(function: Callable[..., Any], *arguments: Hashable) -> Any:
    return function(*arguments)


def remembered(function: Callable[..., Result], *arguments: Hashable) -> Result:
    """`function(*arguments)`, worked out once. Studies and cohorts count by identity, so a changed one starts anew."""
    result: Result = _remembered(function, *arguments)
    return result
