"""voirdire pipeline"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from voirdire.cli.foreground_jobs import work_here
from voirdire.cli.output import json_option
from voirdire.cli.panel_options import limit_option, shuffles_option, split_option, with_detective_settings
from voirdire.cli.recipe_options import base_model_option, with_recipe
from voirdire.models.detective import DEFAULT_DETECTIVE
from voirdire.models.panel import PanelSpec
from voirdire.models.training.recipes import Recipe


@click.command("pipeline")
@click.argument("set_name", metavar="SET")
@base_model_option
@click.option("--name", help="The collaborators become NAME-1 to NAME-3. Default: the set's name.")
@click.option("--detective", default=DEFAULT_DETECTIVE)
@split_option
@limit_option
@shuffles_option
@with_recipe
@with_detective_settings
@json_option
def pipeline_command(set_name: str, model: str, name: str | None, recipe: Recipe, as_json: bool, **panel: Any) -> None:
    """Train three collaborators with different seeds, rank them, and run the detective."""
    spec = {"set": set_name, "name": name or Path(set_name).stem, "model": model, "recipe": asdict(recipe)}
    work_here("pipeline", {**spec, "panel": asdict(PanelSpec(**panel))}, as_json)
