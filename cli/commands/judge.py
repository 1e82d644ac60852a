"""voirdire judge"""

from pathlib import Path
from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.output import json_option
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.lookup import stored_study_name
from voirdire.core.store.workspace import Workspace
from voirdire.models.jobs.kinds.judge import JudgeJob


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
@click.option(
    "--prompt",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of your own instructions. The item or step follows them, or stands where they say {step}.",
)
@shared.criterion_option
@click.option("--depth", type=int, help="Default: every depth.")
@click.option("--detective", is_flag=True, help="Read the panel's judgments first, and stay out of the ensemble.")
@shared.panel_option
@click.option("--explain/--no-explain", default=True)
@json_option
def judge_command(study: str, prompt: Path | None, as_json: bool, **choices: Any) -> None:
    """Add a model's judgments to STUDY, on the scale of its criterion. A file is imported first."""
    instructions = _instructions(prompt) if prompt else None
    work_in_foreground(JudgeJob(stored_study_name(Workspace(), study), prompt=instructions, **choices), as_json)
