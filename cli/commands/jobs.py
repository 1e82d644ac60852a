"""voirdire jobs"""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from voirdire.cli.foreground_jobs import show_outcome
from voirdire.cli.output import json_option, show, warn
from voirdire.core.errors import VoirdireError
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.references import SUBJECTS, name_of
from voirdire.core.store.workspace import Workspace
from voirdire.models.jobs.batch_files import awaited_requests, part_files, requests_file, split_requests, take_replies
from voirdire.models.jobs.control import cancel_job, resume_job
from voirdire.models.jobs.worker import work_job
from voirdire.models.live import serve_verdicts

_job_argument = click.argument("job_id", metavar="ID", type=int)
_skip_failed_option = click.option(
    "--skip-failed",
    is_flag=True,
    help="Finish without the requests that a server still fails or a batch still lacks. They are never scored.",
)


def _named(spec: dict[str, Any]) -> dict[str, Any]:
    return spec | {kind: name_of(Workspace(), kind, spec[kind]) for kind in SUBJECTS if kind in spec}


@click.group("jobs", invoke_without_command=True)
@json_option
@click.pass_context
def jobs_command(ctx: click.Context, as_json: bool) -> None:
    """List jobs, cancel or resume one, or carry a batch to its model and back."""
    if ctx.invoked_subcommand is None:
        jobs = list_jobs(Workspace())
        lines = [f"{job.id:>4}  {job.state:<12}{job.title}  {job.error or job.position}".rstrip() for job in jobs]
        show(
            as_json,
            {"jobs": [asdict(job) | {"spec": _named(job.spec)} for job in jobs]},
            "\n".join(lines) or "There are no jobs.",
        )


@jobs_command.command("cancel")
@_job_argument
@json_option
def _cancel(job_id: int, as_json: bool) -> None:
    """Stop a job. It can be resumed later."""
    cancel_job(Workspace(), job_id)
    show(as_json, {"id": job_id, "state": "cancelled"}, f"Cancelled job {job_id}.")


def _go_on(job_id: int, as_json: bool, skip_failed: bool) -> None:
    resume_job(Workspace(), job_id, here=True)
    show_outcome(work_job(Workspace(), job_id, skip_failed=skip_failed), as_json)


@jobs_command.command("resume")
@_job_argument
@_skip_failed_option
@json_option
def _resume(job_id: int, skip_failed: bool, as_json: bool) -> None:
    """Go on from the last checkpoint or the last answered question."""
    _go_on(job_id, as_json, skip_failed)


@jobs_command.command("answer")
@_job_argument
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@_skip_failed_option
@json_option
def _answer(job_id: int, files: tuple[Path, ...], skip_failed: bool, as_json: bool) -> None:
    """Read a batch's replies, in any order, and go on. What is missing is written out again."""
    warn(take_replies(Workspace(), job_id, ((file.name, file.read_bytes()) for file in files)).warnings)
    _go_on(job_id, as_json, skip_failed)


@jobs_command.command("split")
@_job_argument
@click.option("--size", type=click.IntRange(1), help="The most requests in a part.")
@click.option(
    "--apart/--together",
    default=True,
    help="Apart, no part holds two prompts about one item, tree or question, or two stages of a run.",
)
@click.option("--to", "folder", type=click.Path(file_okay=False, path_type=Path), help="Default: beside the requests.")
@json_option
def _split(job_id: int, size: int | None, apart: bool, folder: Path | None, as_json: bool) -> None:
    """Write the requests that a job awaits in parts, each for one model and within the Batch API's caps."""
    workspace = Workspace()
    parts = split_requests(awaited_requests(workspace, job_id), size, apart)
    if folder is None:
        folder = requests_file(workspace, job_id).with_name("parts")
        shutil.rmtree(folder, ignore_errors=True)
    elif any(folder.glob("part-*.jsonl")):
        raise VoirdireError(f"{folder} already holds parts, which would be mixed up with these. Choose another folder.")
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for part, (name, contents) in zip(parts, part_files(parts).items(), strict=True):
            (folder / name).write_bytes(contents)
            stages = " and ".join(dict.fromkeys(request.stage for request in part))
            written.append({"file": str(folder / name), "requests": len(part), "stage": stages})
    except OSError as error:
        raise VoirdireError(f"The parts cannot be written to {folder}: {error.strerror}.") from error
    lines = [f"{part['file']}  {part['requests']:>5}  {part['stage']}" for part in written]
    show(as_json, {"job": job_id, "parts": written}, "\n".join(lines))


@jobs_command.command("work", hidden=True)
@_job_argument
@_skip_failed_option
def _work_in_background(job_id: int, skip_failed: bool) -> None:
    work_job(Workspace(), job_id, echo=False, skip_failed=skip_failed)


@jobs_command.command("live", hidden=True)
def _live() -> None:
    serve_verdicts(Workspace())
