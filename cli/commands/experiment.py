"""voirdire experiment"""

import click

from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.output import json_option
from voirdire.cli.recipe_options import base_model_option, dev_limit_option, with_recipe
from voirdire.models.experiments import EXPERIMENTS
from voirdire.models.jobs.kinds.experiment import ExperimentJob
from voirdire.models.training.recipes import Recipe


@click.command("experiment")
@click.argument("kind", type=click.Choice(list(EXPERIMENTS)))
@click.argument("set_name", metavar="SET")
@base_model_option
@with_recipe
@dev_limit_option
@json_option
def experiment_command(
    kind: str, set_name: str, model: str, recipe: Recipe, dev_limit: int | None, as_json: bool
) -> None:
    """Compare on dev: multiple with single choice, with and without the analysis, or the analysis first and last."""
    work_in_foreground(ExperimentJob(kind, set_name, model, recipe, dev_limit), as_json)
