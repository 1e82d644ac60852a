"""voirdire run"""

from dataclasses import asdict
from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.foreground_jobs import work_here
from voirdire.cli.output import json_option
from voirdire.cli.panel_options import limit_option, shuffles_option, split_option, with_detective_settings
from voirdire.cli.recipe_options import analysis_option, prompting_option
from voirdire.models.panel import PanelSpec


@click.command("run")
@click.argument("set_name", metavar="SET")
@click.option("--collaborator", "collaborators", multiple=True, help="Default: the set's best three.")
@click.argument("more_collaborators", nargs=-1, metavar="")
@click.option("--detective", help="A Hugging Face id or folder, or ENDPOINT:MODEL.")
@split_option
@limit_option
@click.option("--repeats", type=shared.AT_LEAST_1, default=1)
@shuffles_option
@prompting_option
@analysis_option
@with_detective_settings
@json_option
def run_command(set_name: str, more_collaborators: tuple[str, ...], as_json: bool, **panel: Any) -> None:
    """Run a panel on a split, and compare the methods."""
    panel["collaborators"] += more_collaborators
    work_here("run", {"set": set_name, "panel": asdict(PanelSpec(**panel))}, as_json)
