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
from voirdire.core.store.references import new_id, stored_id
from voirdire.core.store.workspace import Workspace, check_name, naming_damage
from voirdire.core.words import listing


def run_versions(workspace: Workspace) -> dict[str, str]:
    """Every run's name, newest first, with a token that changes whenever the run does."""
    with workspace.read() as db:
        stored = dict(db.execute("select name, version from runs order by key desc").fetchall())
    return stored | dict.fromkeys(EMBEDDED_RUNS, "embedded")


def load_run(workspace: Workspace, name: str) -> Run:
    """The stored or embedded run with this `name`, or this id."""
    with workspace.read() as db:
        if found := stored_id(db, "run", name):
            return _read(db, found)
    if name in EMBEDDED_RUNS:
        return EMBEDDED_RUNS[name]()
    raise VoirdireError(f"There is no run called “{name}”. Runs: {listing(run_versions(workspace))}.")


def save_run(workspace: Workspace, run: Run) -> Run:
    """Store a new `run`, under its own name if that is free, else under the first free SET-SPLIT-N."""
    with workspace.write() as db:
        taken = {"", *EMBEDDED_RUNS, *(name for (name,) in db.execute("select name from runs"))}
        names = chain([run.name], (f"{run.set_name}-{run.split}-{number}" for number in count(1)))
        run = replace(run, name=next(name for name in names if name not in taken), id=new_id())
        db.table("runs").insert({"id": run.id, **_row(run)})
    return run


def find_imported_run(workspace: Workspace, question_set: QuestionSet) -> Run | None:
    """The run that shows the opinions imported on the `question_set`, whatever it is called by now."""
    # A run that a job made has settings. One of a deleted set of this name is the only copy of its questions.
    query = (
        "select id from runs where json_valid(run) and json_extract(run, '$.set_name') = ? "
        "and json_extract(run, '$.settings') = '{}' order by key desc"
    )
    contents = {question.content_key for question in question_set.questions}
    with workspace.read() as db:
        runs = (_read(db, found) for (found,) in db.execute(query, [question_set.name]).fetchall())
        return next((run for run in runs if all(q.content_key in contents for q in run.questions)), None)


def save_imported_run(workspace: Workspace, question_set: QuestionSet) -> Run:
    """Store the run of all the opinions imported on the `question_set`, in place of the one before. No model is run."""
    opinions, earlier = opinions_on(workspace, question_set), find_imported_run(workspace, question_set)
    seated = [member.name for member in collaborators_for(workspace, question_set) if member.imported]
    before = earlier.collaborators if earlier and earlier.compared.questions else []
    run = imported_run(question_set, {member: opinions[member] for member in seated}, before)
    if earlier:
        return change_run(workspace, earlier.id, lambda old: replace(run, name=old.name))
    name = f"{question_set.name}-recorded"
    return save_run(workspace, replace(run, name=f"{question_set.name}-imported" if name in EMBEDDED_RUNS else name))


def change_run(workspace: Workspace, name: str, change: Callable[[Run], Run]) -> Run:
    """Store what `change` makes of the run with this `name` or id, in its place and in one transaction."""
    with workspace.write() as db:
        old = _read(db, _required_id(db, name))
        run = replace(change(old), id=old.id)
        if run.name != old.name and (run.name in EMBEDDED_RUNS or stored_id(db, "run", run.name)):
            raise VoirdireError(f"There is already a run called “{run.name}”.")
        db.execute(
            "update runs set name = :name, run = :run, version = :version where id = :id", _row(run) | {"id": run.id}
        )
        follow_rename(db, "run", old.name, run.name)
    return run


def rename_run(workspace: Workspace, name: str, new_name: str) -> Run:
    """Give the run with this `name` or id its `new_name`."""
    return change_run(workspace, name, lambda run: replace(run, name=check_name(new_name)))


def delete_run(workspace: Workspace, name: str) -> None:
    """Delete the run with this `name` or id. The replies that it was made from stay in the cache."""
    with workspace.write() as db:
        db.execute("delete from runs where id = ?", [_required_id(db, name)])


def _row(run: Run) -> dict[str, str]:
    return {"name": run.name, "run": json.dumps(run.to_dict()), "version": uuid.uuid4().hex}


def _read(db: Database, run_id: str) -> Run:
    name, text = db.execute("select name, run from runs where id = ?", [run_id]).fetchone()
    with naming_damage(f"run “{name}”"):
        return replace(Run.from_dict(json.loads(text)), id=run_id)


def _required_id(db: Database, reference: str) -> str:
    if found := stored_id(db, "run", reference):
        return found
    if reference in EMBEDDED_RUNS:
        raise VoirdireError(f"“{reference}” is an embedded run, which cannot be changed.")
    raise VoirdireError(f"There is no run called “{reference}”.")


def save_experiment(workspace: Workspace, kind: str, result: Mapping[str, Any]) -> None:
    """Keep the `result` of an experiment of this `kind`."""
    with workspace.write() as db:
        db.table("experiments").insert({"kind": kind, "result": json.dumps(result)})


def list_experiments(workspace: Workspace, kind: str) -> list[dict[str, Any]]:
    """The results of the experiments of this `kind`, newest first."""
    with workspace.read() as db:
        rows = db.execute("select result from experiments where kind = ? order by key desc", [kind]).fetchall()
    return [json.loads(result) for (result,) in rows]
