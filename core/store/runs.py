"""Runs, experiment tables and cached model replies in the workspace."""

import json
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.runs import Run
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import listing


def run_versions(workspace: Workspace) -> dict[str, str]:
    """Every run's name, newest first, with a token that changes whenever the run does."""
    with workspace.read() as db:
        stored = dict(db.execute("select name, version from runs order by key desc").fetchall())
    return stored | dict.fromkeys(EMBEDDED_RUNS, "embedded")


def load_run(workspace: Workspace, name: str) -> Run:
    with workspace.read() as db:
        row = db.execute("select run from runs where name = ?", [name]).fetchone()
    if row:
        return Run.from_dict(json.loads(row[0]))
    if name in EMBEDDED_RUNS:
        return EMBEDDED_RUNS[name]()
    raise VoirdireError(f"There is no run called “{name}”. Runs: {listing(run_versions(workspace))}.")


def save_run(workspace: Workspace, run: Run) -> Run:
    """Store a new run under the first free name of the form SET-SPLIT-N."""
    with workspace.write() as db:
        taken = {name for (name,) in db.execute("select name from runs")}
        names = (f"{run.set_name}-{run.split}-{number}" for number in count(1))
        run = replace(run, name=next(name for name in names if name not in taken))
        db.table("runs").insert({"name": run.name, "run": json.dumps(run.to_dict()), "version": uuid.uuid4().hex})
    return run


def set_reasons(workspace: Workspace, name: str, position: int, reasons: str) -> None:
    """Keep the reasons that the detective wrote on demand for one question."""
    with workspace.write() as db:
        db.execute(
            "update runs set run = json_set(run, ?, ?), version = ? where name = ?",
            [f"$.repeats[0].cluedo[{position}].analysis", reasons, uuid.uuid4().hex, name],
        )


def save_experiment(workspace: Workspace, kind: str, result: Mapping[str, Any]) -> None:
    with workspace.write() as db:
        db.table("experiments").insert({"kind": kind, "result": json.dumps(result)})


def list_experiments(workspace: Workspace, kind: str) -> list[dict[str, Any]]:
    with workspace.read() as db:
        rows = db.execute("select result from experiments where kind = ? order by key desc", [kind]).fetchall()
    return [json.loads(result) for (result,) in rows]


def cached_replies(workspace: Workspace, digests: Sequence[str]) -> dict[str, dict[str, Any]]:
    with workspace.read() as db:
        query = "select digest, reply from replies where digest in (select value from json_each(?))"
        return {digest: json.loads(reply) for digest, reply in db.execute(query, [json.dumps(list(digests))])}


def cache_replies(workspace: Workspace, replies: Mapping[str, Mapping[str, Any]]) -> None:
    with workspace.write() as db:
        rows = [(digest, json.dumps(reply)) for digest, reply in replies.items()]
        db.conn.executemany("insert or replace into replies (digest, reply) values (?, ?)", rows)
