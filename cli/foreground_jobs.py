"""A command that runs models is a job, worked in the foreground, so it can be resumed like any other."""

from typing import Any

import click

from voirdire.cli.output import show, warn
from voirdire.core.errors import VoirdireError
from voirdire.core.lookup import set_reference
from voirdire.core.store.jobs import Job
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count
from voirdire.models.jobs.batch_files import awaited_requests, requests_file, why_split
from voirdire.models.jobs.control import start_job
from voirdire.models.jobs.kinds import read_spec
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.jobs.worker import work_job
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import is_main_process


def work_in_foreground(spec: JobSpec[Any], as_json: bool) -> None:
    """Work the job that `spec` describes in this process, and print its outcome, `as_json` or as text."""
    workspace, fields = Workspace(), spec.to_dict()
    if "set" in fields:
        spec = spec.from_dict({**fields, "set": set_reference(workspace, fields["set"])})
    if is_main_process():
        show_outcome(work_job(workspace, start_job(workspace, spec, here=True)), as_json)
    elif spec.job_kind == "train":
        spec.work(ModelPool(workspace))
    else:
        raise VoirdireError("Only `train` runs on several processes.")


def show_outcome(job: Job, as_json: bool) -> None:
    """Print what came of a `job` that was just worked, `as_json` or as text. One that is incomplete exits 1."""
    result = job.result or {}
    warn(result.get("warnings", ()))
    if job.state == "done":
        show(as_json, result, read_spec(job.kind, job.spec).describe(result))
    elif job.state == "awaiting":
        _show_batch(job, as_json)
    else:
        if as_json:
            show(as_json, {**result, "job": job.id, "state": job.state, "error": job.error}, "")
        click.echo(f"Job {job.id} is {job.state}. {job.error} To go on: voirdire jobs resume {job.id}", err=True)
        raise click.exceptions.Exit(1)


def _show_batch(job: Job, as_json: bool) -> None:
    workspace = Workspace()
    requests, file = awaited_requests(workspace, job.id), requests_file(workspace, job.id)
    if why := why_split(requests):
        warn([f"{why} Use: voirdire jobs split {job.id} --together"])
    text = (
        f"Job {job.id} wrote {count(len(requests), 'request')} to {file}\n"
        f"When the replies are back: voirdire jobs answer {job.id} FILE\n"
        f"To finish without them: voirdire jobs resume {job.id} --skip-failed"
    )
    show(as_json, {"job": job.id, "state": job.state, "requests": str(file), "awaited": len(requests)}, text)
