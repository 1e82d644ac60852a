"""The state of background jobs, which outlives the dashboard and the job's own process."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import psutil
from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.store.workspace import Workspace

ACTIVE = ("waiting", "running")
# A server left the first with requests unanswered; the second has written a batch file.
PAUSED = ("incomplete", "awaiting")
RESUMABLE = ("interrupted", "failed", "cancelled", "incomplete")
CANCELLABLE = (*ACTIVE, "awaiting")
_LOG_TAIL_BYTES = 6000


def living_process(pid: int | None, started: float | None) -> psutil.Process | None:
    """The process `pid`, if it is alive. When it `started` guards against another that has since been given its id."""
    try:
        process = psutil.Process(pid) if pid and started else None
        if process and abs(process.create_time() - (started or 0)) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    except psutil.Error:
        pass
    return None


@dataclass(frozen=True)
class Job:
    """`state` is one of ACTIVE or RESUMABLE, or "awaiting" or "done". `spec` and `result` are as stored."""

    id: int
    kind: str
    spec: dict[str, Any]
    title: str
    state: str
    pid: int | None
    pid_started: float | None
    stage: str
    stage_started: float | None
    done_at_start: int
    done: int
    total: int
    updated: float | None
    result: dict[str, Any] | None
    error: str

    @property
    def position(self) -> str:
        if self.state == "done":
            return ""
        return f"{self.stage}: {self.done:,} of {self.total:,}" if self.total else self.stage

    @property
    def seconds_left(self) -> float | None:
        """In this stage, at the pace so far."""
        if self.state != "running" or self.done <= self.done_at_start or not (self.updated and self.stage_started):
            return None
        return (self.updated - self.stage_started) / (self.done - self.done_at_start) * (self.total - self.done)


def read_jobs(db: Database) -> list[Job]:
    """Newest first. A job whose process died without a word is interrupted."""
    jobs = []
    for row in db.query("select * from jobs order by id desc"):
        if row["state"] in ACTIVE and not living_process(row["pid"], row["pid_started"]):
            row["state"] = "interrupted"
        jobs.append(Job(**{**row, "spec": json.loads(row["spec"]), "result": json.loads(row["result"] or "null")}))
    return jobs


def list_jobs(workspace: Workspace) -> list[Job]:
    """The jobs in the `workspace`, newest first."""
    with workspace.read() as db:
        return read_jobs(db)


def job_in(db: Database, job_id: int) -> Job:
    """The job `job_id`, read inside a transaction on `db`."""
    for job in read_jobs(db):
        if job.id == job_id:
            return job
    raise VoirdireError(f"There is no job {job_id}.")


def load_job(workspace: Workspace, job_id: int) -> Job:
    """The job `job_id`, as it stands now."""
    with workspace.read() as db:
        return job_in(db, job_id)


def insert_job(db: Database, kind: str, spec: Mapping[str, Any], title: str) -> int:
    """Add a waiting job of this `kind`, `spec` and `title`, and return its id."""
    statement = "insert into jobs (kind, spec, title, state) values (?, ?, ?, 'waiting') returning id"
    return int(db.execute(statement, [kind, json.dumps(spec), title]).fetchone()[0])


def assign_process(db: Database, job_id: int, pid: int) -> None:
    """Have the job `job_id` wait for the process `pid` to work it."""
    started = psutil.Process(pid).create_time()
    waiting = {"state": "waiting", "stage": "Starting", "done": 0, "total": 0, "error": ""}
    db.table("jobs").update(job_id, {"pid": pid, "pid_started": started, **waiting})


def update_job(workspace: Workspace, job_id: int, **changes: Any) -> None:
    """Make `changes`, by column, to the job `job_id`. A job that was cancelled meanwhile stays cancelled."""
    changes["updated"] = time.time()
    assignments = ", ".join(f"{column} = ?" for column in changes)
    with workspace.write() as db:
        db.execute(f"update jobs set {assignments} where id = ? and state != 'cancelled'", [*changes.values(), job_id])


def follow_rename(db: Database, what: Literal["study", "run"], name: str, new_name: str) -> None:
    """Have every job whose spec or result speaks of `what` by its old `name` use the `new_name`."""
    for column in ("spec", "result"):
        statement = f"update jobs set {column} = json_set({column}, ?, ?) where json_extract({column}, ?) = ?"
        db.execute(statement, [f"$.{what}", new_name, f"$.{what}", name])


def record_loss(workspace: Workspace, job_id: int, series: str, step: int, loss: float) -> None:
    """Keep the `loss` at this `step` of the training curve called `series`."""
    with workspace.write() as db:
        db.execute("insert or replace into losses values (?, ?, ?, ?)", [job_id, series, step, loss])


def job_losses(workspace: Workspace, job_id: int) -> pd.DataFrame:
    """The series, step and loss of each point that the job `job_id` recorded."""
    with workspace.read() as db:
        rows = db.execute("select series, step, loss from losses where job = ? order by series, step", [job_id])
        return pd.DataFrame(rows.fetchall(), columns=["series", "step", "loss"])


def log_file(workspace: Workspace, job_id: int | str) -> Path:
    """The log of the job `job_id`, or of a worker with that name."""
    return workspace.subfolder("jobs") / f"{job_id}.log"


def log_tail(workspace: Workspace, job_id: int | str) -> str:
    """The end of the log of the job `job_id`, or of a worker with that name."""
    file = log_file(workspace, job_id)
    return file.read_bytes()[-_LOG_TAIL_BYTES:].decode(errors="replace") if file.exists() else ""
