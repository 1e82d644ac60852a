"""voirdire experiment"""

from dataclasses import asdict
from typing import Any

import click

from voirdire.cli.foreground_jobs import work_here
from voirdire.cli.output import json_option
from voirdire.cli.recipe_options import (
    base_model_option,
    dev_limit_option,
    with_recipe,
)
from voirdire.models.experiments import EXPERIMENTS
from voirdire.models.training.recipes import Recipe


@click.command("experiment")
@click.argument("kind", type=click.Choice(list(EXPERIMENTS)))
@click.argument("set_name", metavar="SET")
@base_model_option
@with_recipe
@dev_limit_option
@json_option
def experiment_command(set_name: str, recipe: Recipe, as_json: bool, **spec: Any) -> None:
    """Compare on dev: multiple with single choice, or with and without the analysis."""
    work_here("experiment", {**spec, "set": set_name, "recipe": asdict(recipe)}, as_json)
