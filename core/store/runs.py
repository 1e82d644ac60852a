"""Runs and the results of experiments in the workspace."""

import json
import uuid
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain, count
from typing import Any

from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.composing import imported_run
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.store.jobs import follow_rename
from voirdire.core.store.opinions import collaborators_for, opinions_on
from voirdire.core.store.workspace import Workspace, check_name, naming_damage
from voirdire.core.words import listing


def run_versions(workspace: Workspace) -> dict[str, str]:
    """Every run's name, newest first, with a token that changes whenever the run does."""
    with workspace.read() as db:
        stored = dict(db.execute("select name, version from runs order by key desc").fetchall())
    return stored | dict.fromkeys(EMBEDDED_RUNS, "embedded")


def load_run(workspace: Workspace, name: str) -> Run:
    """The stored or embedded run with this `name`."""
    with workspace.read() as db:
        row = db.execute("select run from runs where name = ?", [name]).fetchone()
    if row:
        return _parsed(name, row[0])
    if name in EMBEDDED_RUNS:
        return EMBEDDED_RUNS[name]()
    raise VoirdireError(f"There is no run called “{name}”. Runs: {listing(run_versions(workspace))}.")


def save_run(workspace: Workspace, run: Run) -> Run:
    """Store a new `run`, under its own name if that is free, else under the first free SET-SPLIT-N."""
    with workspace.write() as db:
        taken = {"", *EMBEDDED_RUNS, *(name for (name,) in db.execute("select name from runs"))}
        names = chain([run.name], (f"{run.set_name}-{run.split}-{number}" for number in count(1)))
        run = replace(run, name=next(name for name in names if name not in taken))
        db.table("runs").insert({"name": run.name, "run": json.dumps(run.to_dict()), "version": uuid.uuid4().hex})
    return run


def imported_run_name(set_name: str) -> str:
    """The name of the run that shows the opinions imported on the set called `set_name`."""
    return f"{set_name}-{'imported' if f'{set_name}-recorded' in EMBEDDED_RUNS else 'recorded'}"


def save_imported_run(workspace: Workspace, question_set: QuestionSet) -> Run:
    """Store the run of all the opinions imported on the `question_set`, in place of the one before. No model is run."""
    name, opinions = imported_run_name(question_set.name), opinions_on(workspace, question_set)
    seated = [member.name for member in collaborators_for(workspace, question_set) if member.imported]
    earlier = load_run(workspace, name) if name in run_versions(workspace) else None
    # A run that a job made has settings. One of a deleted set of this name is the only copy of its questions.
    contents = {question.content_key for question in question_set.questions}
    if earlier and (earlier.settings or any(question.content_key not in contents for question in earlier.questions)):
        earlier = None
    before = earlier.collaborators if earlier and earlier.compared.questions else []
    run = replace(imported_run(question_set, {member: opinions[member] for member in seated}, before), name=name)
    return change_run(workspace, name, lambda _: run) if earlier else save_run(workspace, run)


def change_run(workspace: Workspace, name: str, change: Callable[[Run], Run]) -> Run:
    """Store what `change` makes of the run with this `name`, in its place and in one transaction."""
    with workspace.write() as db:
        _require_stored(db, name)
        [text] = db.execute("select run from runs where name = ?", [name]).fetchone()
        run = change(_parsed(name, text))
        if run.name != name and (run.name in EMBEDDED_RUNS or db.table("runs").count_where("name = ?", [run.name])):
            raise VoirdireError(f"There is already a run called “{run.name}”.")
        db.execute(
            "update runs set name = ?, run = ?, version = ? where name = ?",
            [run.name, json.dumps(run.to_dict()), uuid.uuid4().hex, name],
        )
        follow_rename(db, "run", name, run.name)
    return run


def rename_run(workspace: Workspace, name: str, new_name: str) -> Run:
    """Give the run called `name` its `new_name`."""
    return change_run(workspace, name, lambda run: replace(run, name=check_name(new_name)))


def delete_run(workspace: Workspace, name: str) -> None:
    """Delete the run with this `name`. The replies that it was made from stay in the cache."""
    with workspace.write() as db:
        _require_stored(db, name)
        db.execute("delete from runs where name = ?", [name])


def _parsed(name: str, text: str) -> Run:
    with naming_damage(f"run “{name}”"):
        return Run.from_dict(json.loads(text))


def _require_stored(db: Database, name: str) -> None:
    if name in EMBEDDED_RUNS:
        raise VoirdireError(f"“{name}” is an embedded run, which cannot be changed.")
    if not db.table("runs").count_where("name = ?", [name]):
        raise VoirdireError(f"There is no run called “{name}”.")


def save_experiment(workspace: Workspace, kind: str, result: Mapping[str, Any]) -> None:
    """Keep the `result` of an experiment of this `kind`."""
    with workspace.write() as db:
        db.table("experiments").insert({"kind": kind, "result": json.dumps(result)})


def list_experiments(workspace: Workspace, kind: str) -> list[dict[str, Any]]:
    """The results of the experiments of this `kind`, newest first."""
    with workspace.read() as db:
        rows = db.execute("select result from experiments where kind = ? order by key desc", [kind]).fetchall()
    return [json.loads(result) for (result,) in rows]
