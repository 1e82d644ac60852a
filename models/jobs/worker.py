"""Work one job in this process: report progress, take the machine if it is needed, and name the cause of a failure."""

import errno
import json
import os
import sys
import time
import traceback
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from filelock import Timeout

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import SERVER
from voirdire.core.panels.questions import tuples_for_lists
from voirdire.core.store import batches, jobs
from voirdire.core.store.references import SUBJECTS, is_id, names_by_id
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count
from voirdire.models.backends.rounds import AwaitingReplies
from voirdire.models.jobs.batch_files import await_replies
from voirdire.models.jobs.control import machine_lock
from voirdire.models.jobs.kinds import read_spec
from voirdire.models.members import ModelPool
from voirdire.models.messages import Reply
from voirdire.models.progress import Progress

_SECONDS_BETWEEN_LINES = 15


class _Incomplete(Exception):
    """Stops a job that can do nothing with part of its replies."""


class JobProgress(Progress):
    """Keeps a job's state in the workspace. With `echo`, its log goes to standard error too."""

    def __init__(self, workspace: Workspace, job_id: int, echo: bool) -> None:
        self.workspace, self.job_id, self.echo = workspace, job_id, echo
        self.machine = machine_lock(workspace)
        self.stops_at_faults = True
        self.faults: dict[str, Counter[str]] = {}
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

    def need_machine(self) -> None:
        if self.machine.is_locked:
            return
        try:
            self.machine.acquire(timeout=0.5)
        except Timeout:
            jobs.update_job(self.workspace, self.job_id, state="waiting")
            self.stage("Waiting for the job that has the machine")
            self.machine.acquire(poll_interval=0.5)
            jobs.update_job(self.workspace, self.job_id, state="running")

    def server_failed(self, model: str, faults: Sequence[str]) -> None:
        self.faults.setdefault(model, Counter()).update(faults)
        if self.stops_at_faults:
            raise _Incomplete

    @property
    def why_incomplete(self) -> str:
        """Empty where no server has failed."""
        return " ".join(
            f"The server of “{model}” left {count(faults.total(), 'request')} unanswered: "
            f"{faults.most_common(1)[0][0].rstrip('.')}."
            for model, faults in self.faults.items()
        )

    def _log_position(self) -> None:
        self.logged = time.monotonic()
        self.log(f"{self.name}: {self.done:,} of {self.total:,}" if self.total else self.name)


def work_job(workspace: Workspace, job_id: int, *, echo: bool = True, skip_failed: bool = False) -> jobs.Job:
    """Work the job `job_id` until it is done, incomplete or awaits a batch, and return it. A failure is raised.

    With `echo`, its log goes to standard error too. With `skip_failed`, it does without what a server still fails
    and without the replies to a batch that it has already written.
    """
    with workspace.write() as db:  # waits for the transaction that created the job
        job = jobs.job_in(db, job_id)
    if job.pid not in (os.getpid(), os.getppid()) or job.state != "waiting":
        raise VoirdireError(f"Job {job_id} is not waiting for this process.")
    progress = JobProgress(workspace, job_id, echo)
    try:
        _attempt(workspace, job, progress, skip_failed)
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
        progress.machine.release()
    return jobs.load_job(workspace, job_id)


def _attempt(workspace: Workspace, job: jobs.Job, progress: JobProgress, skip_failed: bool) -> None:
    spec = read_spec(job.kind, job.spec)
    # Asked again, a prompt that failed might get another reply, and what was built on it would need another round.
    failed = {
        key: Reply(**tuples_for_lists(fields)) for key, fields in batches.held_failures(workspace, job.id).items()
    }
    progress.given_up = batches.request_ids(workspace, job.id) if skip_failed else ()
    progress.skips_failed = skip_failed or any(reply.failure_kind == SERVER for reply in failed.values())
    progress.stops_at_faults = not (spec.keeps_partial_results or progress.skips_failed)
    if job.result and not spec.supersedes:
        spec.discard(workspace, job.result)
        jobs.update_job(workspace, job.id, result=None)
    for kind in SUBJECTS:
        if is_id(reference := job.spec.get(kind, "")) and reference not in names_by_id(workspace, kind):
            raise VoirdireError(f"The {kind} that this job was for has been deleted.")
    jobs.update_job(workspace, job.id, state="running", title=spec.named(workspace).title)
    requests = []
    try:
        result = spec.work(ModelPool(workspace, progress, failed=failed))
        if partial := jobs.load_job(workspace, job.id).result:
            result = spec.supersede(workspace, partial, result)
        jobs.update_job(workspace, job.id, result=json.dumps(result))
    except AwaitingReplies as awaiting:
        requests = awaiting.requests
    except _Incomplete:
        pass
    if progress.faults and not progress.skips_failed:  # no batch goes out, since it may depend on what is missing
        jobs.update_job(workspace, job.id, state="incomplete", error=progress.why_incomplete)
    elif requests:
        batches.hold_failures(workspace, job.id, {key: vars(reply) for key, reply in failed.items()})
        progress.stage(await_replies(workspace, job.id, requests))
        jobs.update_job(workspace, job.id, state="awaiting")
    else:
        jobs.update_job(workspace, job.id, state="done")
        batches.forget_requests(workspace, job.id)


def cause_of(error: BaseException) -> str | None:
    """The cause of `error` in the user's terms, or None for a fault of ours."""
    if isinstance(error, VoirdireError):
        return str(error)
    said = str(error).lower()
    if isinstance(error, MemoryError) or "out of memory" in said or "can't allocate memory" in said:
        return "The machine ran out of memory. Use a smaller model, batch or context, or 8-bit loading."
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or "no space left" in said:
        return "The disk is full. Free some space and resume the job: nothing stored was lost."
    return cause_of(error.__context__) if error.__context__ else None
