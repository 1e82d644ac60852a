"""Start, cancel and resume jobs. This module loads no model, so the dashboard's server can call it."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

import psutil
from filelock import FileLock

from voirdire import ROOT
from voirdire.core.errors import VoirdireError
from voirdire.core.store import jobs
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.endpoints import environment
from voirdire.models.jobs.spec import JobSpec

# Windows' own values, which `subprocess` defines only there. A hidden console, unlike none, passes to children.
_CREATE_NEW_PROCESS_GROUP, _CREATE_NO_WINDOW = 0x00000200, 0x08000000
_UNDER_WAY = (*jobs.ACTIVE, *jobs.PAUSED)


def machine_lock(workspace: Workspace) -> FileLock:
    """Held by whatever runs a model. The system frees it when its process dies, however it dies."""
    return FileLock(workspace.folder / "machine.lock")


def detached(platform: str = sys.platform) -> dict[str, Any]:
    """Popen's arguments for a process that neither Ctrl-C nor the closing of this terminal reaches on `platform`."""
    if platform == "win32":
        return {"creationflags": _CREATE_NEW_PROCESS_GROUP | _CREATE_NO_WINDOW}
    return {"start_new_session": True}


def spawn(workspace: Workspace, log_name: int | str, *arguments: str) -> int:
    """Run `voirdire` with these `arguments` so that it outlives this process, and return its process id.

    Its output goes to the workspace's log called `log_name`.
    """
    with jobs.log_file(workspace, log_name).open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", str(ROOT / "__main__.py"), *arguments],
            env={**environment(), "VOIRDIRE_HOME": str(workspace.folder), "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **detached(),
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid


def start_job(workspace: Workspace, spec: JobSpec[Any], *, here: bool = False) -> int:
    """Start the job that `spec` describes, and return its id. Asking twice starts one job.

    An earlier job with the same spec that is incomplete, or awaits a batch, is taken up again.
    With `here`, this process takes the job on, and must then work it.
    """
    title, spec = spec.named(workspace).title, spec.pinned(workspace)
    with workspace.write() as db:
        of_kind = [job for job in jobs.read_jobs(db) if job.kind == spec.job_kind and job.state in _UNDER_WAY]
        same = [job for job in of_kind if spec.repeats_job(job.spec)]
        if active := [job.id for job in same if job.state in jobs.ACTIVE]:
            if here:
                raise VoirdireError(f"Job {active[0]} is already doing this.")
            return active[0]
        job_id = same[0].id if same else jobs.insert_job(db, spec.job_kind, spec.to_dict(), title)
        jobs.assign_process(db, job_id, _worker(workspace, job_id, here))
    return job_id


def resume_job(workspace: Workspace, job_id: int, *, here: bool = False, skip_failed: bool = False) -> None:
    """Go on with the job `job_id`. With `here`, this process takes it on, and must then work it.

    With `skip_failed`, a job in the background ends without the requests that a server still fails.
    """
    with workspace.write() as db:
        job = jobs.job_in(db, job_id)
        if job.state not in (*jobs.RESUMABLE, *jobs.PAUSED):
            raise VoirdireError(f"Job {job_id} is {job.state}, so there is nothing to resume.")
        jobs.assign_process(db, job_id, _worker(workspace, job_id, here, *(["--skip-failed"] if skip_failed else [])))


def cancel_job(workspace: Workspace, job_id: int) -> None:
    """Stop the job `job_id`, which can be resumed later."""
    job = jobs.load_job(workspace, job_id)
    if job.state not in jobs.CANCELLABLE:
        raise VoirdireError(f"Job {job_id} is {job.state}, so there is nothing to cancel.")
    # Every write is a transaction and every checkpoint a rename, so the process can be stopped at any point.
    with workspace.write() as db:
        db.execute("update jobs set state = 'cancelled' where id = ? and state != 'done'", [job_id])
    if job.state in jobs.ACTIVE and (process := jobs.living_process(job.pid, job.pid_started)):
        with suppress(psutil.NoSuchProcess):
            # On Windows a virtual environment's python.exe only launches the real one, as its child.
            for doomed in [*process.children(recursive=True), process]:
                doomed.terminate()


def _worker(workspace: Workspace, job_id: int, here: bool, *flags: str) -> int:
    return os.getpid() if here else spawn(workspace, job_id, "jobs", "work", str(job_id), *flags)
