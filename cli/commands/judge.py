"""voirdire judge"""

from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.foreground_jobs import work_here
from voirdire.cli.output import json_option
from voirdire.core.lookup import stored_study_name
from voirdire.core.store.workspace import Workspace


@click.command("judge")
@click.argument("study")
@click.option("--model", required=True, help="An NLI classifier, a language model, a collaborator or ENDPOINT:MODEL.")
@click.option("--depth", type=int, help="Default: every depth.")
@click.option("--detective", is_flag=True, help="Read the panel's judgments first, and stay out of the ensemble.")
@shared.panel_option
@click.option("--explain/--no-explain", default=True)
@json_option
def judge_command(study: str, as_json: bool, **spec: Any) -> None:
    """Add a model's judgments to STUDY. A file is imported first."""
    work_here("judge", {"study": stored_study_name(Workspace(), study), **spec}, as_json)
