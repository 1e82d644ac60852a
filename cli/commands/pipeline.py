"""voirdire pipeline"""

from pathlib import Path
from typing import Any

import click

from voirdire.cli import panel_options
from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.output import json_option
from voirdire.cli.recipe_options import with_recipe
from voirdire.models.detective import AUTO
from voirdire.models.jobs.kinds.pipeline import PipelineJob
from voirdire.models.panel import PanelSpec
from voirdire.models.training.recipes import DEFAULT_PANEL_MODELS, Recipe


@click.command("pipeline")
@click.argument("set_name", metavar="SET")
@click.option(
    "--model",
    "models",
    multiple=True,
    default=DEFAULT_PANEL_MODELS,
    help="A base model; repeat it for different ones. One model alone is trained with three seeds.",
)
@click.option("--name", help="The collaborators become NAME-1 to NAME-3. Default: the set's name.")
@click.option("--detective", default=AUTO, help=f"{panel_options.DETECTIVE_HELP} Default: auto.")
@panel_options.with_detectives
@panel_options.split_option
@panel_options.limit_option
@panel_options.shuffles_option
@with_recipe
@panel_options.with_detective_settings
@json_option
def pipeline_command(
    set_name: str, models: tuple[str, ...], name: str | None, recipe: Recipe, as_json: bool, **panel: Any
) -> None:
    """Train three collaborators, rank them, and run the detective."""
    job = PipelineJob(set_name, name or Path(set_name).stem, models[0], recipe, PanelSpec(**panel), models[1:])
    work_in_foreground(job, as_json)
