"""Work one job in this process: wait for the machine, report progress, and name the cause of a failure."""

import errno
import json
import os
import sys
import time
import traceback
from contextlib import suppress
from typing import Any

from filelock import Timeout

from voirdire.core.errors import VoirdireError
from voirdire.core.store import jobs
from voirdire.core.store.workspace import Workspace
from voirdire.models.jobs.control import machine_lock
from voirdire.models.jobs.tasks import TASKS
from voirdire.models.members import ModelPool
from voirdire.models.progress import Progress

_SECONDS_BETWEEN_LINES = 15


class JobProgress(Progress):
    def __init__(self, workspace: Workspace, job_id: int, echo: bool) -> None:
        self.workspace, self.job_id, self.echo = workspace, job_id, echo
        self.name, self.done, self.total, self.logged = "", 0, 0, 0.0

    def stage(self, name: str, total: int = 0, done: int = 0) -> None:
        self.name, self.done, self.total = name, done, total
        counters = {"total": total, "done": done, "done_at_start": done}
        jobs.update_job(self.workspace, self.job_id, stage=name, stage_started=time.time(), **counters)
        self._log_position()

    def advance(self, units: int = 1) -> None:
        self.done += units
        jobs.update_job(self.workspace, self.job_id, done=self.done)
        if self.done == self.total or time.monotonic() - self.logged > _SECONDS_BETWEEN_LINES:
            self._log_position()

    def loss(self, series: str, step: int, value: float) -> None:
        jobs.record_loss(self.workspace, self.job_id, series, step, value)

    def log(self, message: str) -> None:
        line = f"{time.strftime('%H:%M:%S')} {message}"
        with suppress(OSError), jobs.log_file(self.workspace, self.job_id).open("a", encoding="utf-8") as log:
            print(line, file=log)
        if self.echo:
            print(line, file=sys.stderr, flush=True)

    def _log_position(self) -> None:
        self.logged = time.monotonic()
        self.log(f"{self.name}: {self.done:,} of {self.total:,}" if self.total else self.name)


def work_job(workspace: Workspace, job_id: int, *, echo: bool = True) -> dict[str, Any]:
    with workspace.write() as db:  # waits for the transaction that created the job
        job = jobs.job_in(db, job_id)
    if job.pid not in (os.getpid(), os.getppid()) or job.state != "waiting":
        raise VoirdireError(f"Job {job_id} is not waiting for this process.")
    progress, lock = JobProgress(workspace, job_id, echo), machine_lock(workspace)
    try:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress.stage("Waiting for the job that has the machine")
            lock.acquire(poll_interval=0.5)
        jobs.update_job(workspace, job_id, state="running")
        result = TASKS[job.kind](ModelPool(workspace, progress), job.spec)
        jobs.update_job(workspace, job_id, state="done", result=json.dumps(result))
    except KeyboardInterrupt:
        jobs.update_job(workspace, job_id, state="cancelled")
        raise
    except Exception as error:
        cause = cause_of(error)
        progress.echo = False
        progress.log(cause or traceback.format_exc())
        message = cause or f"An unexpected {type(error).__name__}: {error}. The job's log has the details."
        with suppress(VoirdireError):  # a full disk may refuse this too; the job then shows as interrupted
            jobs.update_job(workspace, job_id, state="failed", error=message)
        raise VoirdireError(message) from error
    finally:
        lock.release()
    return result


def cause_of(error: BaseException) -> str | None:
    """What went wrong in the user's terms, or None for a fault of ours."""
    if isinstance(error, VoirdireError):
        return str(error)
    said = str(error).lower()
    if isinstance(error, MemoryError) or "out of memory" in said or "can't allocate memory" in said:
        return "The machine ran out of memory. Use a smaller model, batch or context, or 8-bit loading."
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "no space left" in said:
        return "The disk is full. Free some space and resume the job: nothing stored was lost."
    return cause_of(error.__context__) if error.__context__ else None
