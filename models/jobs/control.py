"""Start, cancel and resume jobs. This module loads no model, so the dashboard's server can call it."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil
from filelock import FileLock

from voirdire import ROOT
from voirdire.core.errors import VoirdireError
from voirdire.core.store import jobs
from voirdire.core.store.workspace import Workspace

_TITLES = {
    "train": "Train {name} from {model}",
    "zero-shot": "Score {model} zero-shot",
    "run": "Run a panel on {set}",
    "pipeline": "Train three collaborators on {set}, and run the detective",
    "experiment": "Compare {kind} for {model} on {set}",
    "reasons": "Write the detective's reasons in {run}",
    "judge": "{model} judges {study}",
}


def machine_lock(workspace: Workspace) -> FileLock:
    """Held by whatever runs a model. The system frees it when its process dies, however it dies."""
    return FileLock(workspace.folder / "machine.lock")


def spawn(workspace: Workspace, log_name: int | str, *arguments: str) -> int:
    """Run a `voirdire` command in a session of its own, so that it outlives this process."""
    with jobs.log_file(workspace, log_name).open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", str(ROOT / "__main__.py"), *arguments],
            env={**os.environ, "VOIRDIRE_HOME": str(workspace.folder), "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid


def start_job(workspace: Workspace, kind: str, spec: Mapping[str, Any], *, here: bool = False) -> int:
    """Asking twice starts one job. With `here`, this process takes the job on, and must then work it."""
    spec = json.loads(json.dumps(spec))
    with workspace.write() as db:
        for job in jobs.read_jobs(db):
            if (job.kind, job.spec) == (kind, spec) and job.state in jobs.ACTIVE:
                if here:
                    raise VoirdireError(f"Job {job.id} is already doing this.")
                return job.id
        job_id = jobs.insert_job(db, kind, spec, _TITLES[kind].format_map(spec))
        jobs.assign_process(db, job_id, _worker(workspace, job_id, here))
    return job_id


def resume_job(workspace: Workspace, job_id: int, *, here: bool = False) -> None:
    with workspace.write() as db:
        job = jobs.job_in(db, job_id)
        if job.state not in jobs.RESUMABLE:
            raise VoirdireError(f"Job {job_id} is {job.state}, so there is nothing to resume.")
        jobs.assign_process(db, job_id, _worker(workspace, job_id, here))


def cancel_job(workspace: Workspace, job_id: int) -> None:
    job = jobs.load_job(workspace, job_id)
    if job.state not in jobs.ACTIVE:
        raise VoirdireError(f"Job {job_id} is {job.state}, so there is nothing to cancel.")
    # Every write is a transaction and every checkpoint a rename, so the process can be stopped at any point.
    with workspace.write() as db:
        db.execute("update jobs set state = 'cancelled' where id = ? and state != 'done'", [job_id])
    if process := jobs.living_process(job.pid, job.pid_started):
        with suppress(psutil.NoSuchProcess):
            process.terminate()


def _worker(workspace: Workspace, job_id: int, here: bool) -> int:
    return os.getpid() if here else spawn(workspace, job_id, "jobs", "work", str(job_id))
