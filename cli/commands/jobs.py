"""voirdire jobs"""

from dataclasses import asdict

import click

from voirdire.cli.foreground_jobs import show_outcome
from voirdire.cli.output import json_option, show
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.workspace import Workspace
from voirdire.models.jobs.control import cancel_job, resume_job
from voirdire.models.jobs.worker import work_job
from voirdire.models.live import serve_verdicts


@click.group("jobs", invoke_without_command=True)
@json_option
@click.pass_context
def jobs_command(ctx: click.Context, as_json: bool) -> None:
    """List jobs, or cancel or resume one."""
    if ctx.invoked_subcommand is None:
        jobs = list_jobs(Workspace())
        lines = [f"{job.id:>4}  {job.state:<12}{job.title}  {job.error or job.position}".rstrip() for job in jobs]
        show(as_json, {"jobs": [asdict(job) for job in jobs]}, "\n".join(lines) or "There are no jobs.")


@jobs_command.command("cancel")
@click.argument("job_id", metavar="ID", type=int)
@json_option
def _cancel(job_id: int, as_json: bool) -> None:
    """Stop a job. It can be resumed later."""
    cancel_job(Workspace(), job_id)
    show(as_json, {"id": job_id, "state": "cancelled"}, f"Cancelled job {job_id}.")


@jobs_command.command("resume")
@click.argument("job_id", metavar="ID", type=int)
@json_option
def _resume(job_id: int, as_json: bool) -> None:
    """Go on from the last checkpoint or the last answered question."""
    resume_job(Workspace(), job_id, here=True)
    show_outcome(work_job(Workspace(), job_id), as_json)


@jobs_command.command("work", hidden=True)
@click.argument("job_id", type=int)
def _work_in_background(job_id: int) -> None:
    work_job(Workspace(), job_id, echo=False)


@jobs_command.command("live", hidden=True)
def _live() -> None:
    serve_verdicts(Workspace())
