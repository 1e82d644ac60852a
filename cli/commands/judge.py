"""voirdire judge"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.output import json_option, show, warn
from voirdire.cli.storing import rubric_option
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.lookup import open_study, stored_study_name
from voirdire.core.store.workspace import Workspace
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.judge import JudgeJob
from voirdire.models.step_judges import assign_steps


def _instructions(file: Path) -> str:
    with Source.open(file).stream(verbatim=True) as stream:
        if not (text := stream.read().strip()):
            raise VoirdireError(f"The prompt file {file} is empty.")
    return text


@click.command("judge")
@click.argument("study")
@click.option(
    "--model", required=True, help="An NLI classifier, a language model, a collaborator, ENDPOINT:MODEL or batch:NAME."
)
@click.option("--name", help="The judge's name in the study. Default: from the model's.")
@rubric_option
@click.option("--preview", is_flag=True, help="Print the next item's exact prompt, and send nothing.")
@click.option("--limit", type=shared.AT_LEAST_1, help="Only so many of the items that it has yet to judge.")
@click.option(
    "--prompt",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of your own instructions. The item or step follows them, or stands where they say {step}.",
)
@shared.criterion_option
@click.option("--depth", type=int, help="Default: every depth.")
@click.option("--detective", is_flag=True, help="Read the panel's judgments first, and stay out of the ensemble.")
@click.option("--whole-trees", is_flag=True, help="Read all steps at once, and judge the root: a baseline.")
@click.option("--mark-quotes/--no-mark-quotes", default=True, help="Say which quotes are verified in the source text.")
@shared.panel_option
@click.option("--explain/--no-explain", default=True)
@json_option
def judge_command(study: str, prompt: Path | None, preview: bool, as_json: bool, **choices: Any) -> None:
    """Add a model's judgments to STUDY, by a rubric or on the scale of its criterion. A file is imported first."""
    workspace, job = Workspace(), JudgeJob(study, prompt=_instructions(prompt) if prompt else None, **choices)
    if preview or job.rubric:  # a rubric that cannot be used stops here, before a file is imported or a job is made
        work = assign_steps(
            Rehearsal(workspace), open_study(workspace, study), job if preview else replace(job, limit=1)
        )
    if not preview:
        return work_in_foreground(replace(job, study=stored_study_name(workspace, study)), as_json)
    prompts = work.preview(job.limit or 1)
    warn(work.notes)
    text = "\n\n----------\n\n".join(prompts) or f"“{work.name}” has judged everything by this rubric."
    return show(as_json, {"judge": work.name, "criterion": work.study.criterion.name, "prompts": prompts}, text)
