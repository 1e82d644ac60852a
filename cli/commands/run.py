"""voirdire run"""

from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli import panel_options
from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.output import json_option
from voirdire.cli.recipe_options import analysis_option, prompting_option
from voirdire.core.where import Where, where_texts
from voirdire.models.jobs.kinds.run import RunJob
from voirdire.models.panel import PanelSpec


@click.command("run")
@click.argument("set_name", metavar="SET")
@click.option(
    "--collaborator", "collaborators", multiple=True, help="Default: the set's best three, of different models."
)
@click.argument("more_collaborators", nargs=-1, metavar="")
@click.option("--detective", help=f"{panel_options.DETECTIVE_HELP} Default: fitted.")
@panel_options.with_detectives
@panel_options.split_option
@panel_options.limit_option
@shared.where_option
@click.option("--repeats", type=shared.AT_LEAST_1, default=1)
@click.option("--escalate", is_flag=True, help="Ask the detective only where the collaborators are not unanimous.")
@panel_options.shuffles_option
@prompting_option
@analysis_option
@panel_options.with_detective_settings
@panel_options.with_loading
@json_option
def run_command(set_name: str, more_collaborators: tuple[str, ...], where: Where, as_json: bool, **panel: Any) -> None:
    """Run a panel on a split, and compare the methods."""
    panel["collaborators"] += more_collaborators
    work_in_foreground(RunJob(set_name, PanelSpec(**panel, where=where_texts(where))), as_json)
