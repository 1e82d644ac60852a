"""voirdire train"""

from pathlib import Path

import click

from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.output import json_option
from voirdire.cli.recipe_options import base_model_option, dev_limit_option, with_recipe
from voirdire.models.jobs.kinds.train import TrainJob, ZeroShotJob
from voirdire.models.training.recipes import Recipe


@click.command("train")
@click.argument("set_name", metavar="SET")
@base_model_option
@click.option("--name", help="The collaborator's name. Default: from the set and the model.")
@click.option("--zero-shot", is_flag=True, help="Score and store the model, or ENDPOINT:MODEL, without tuning it.")
@with_recipe
@dev_limit_option
@json_option
def train_command(
    set_name: str, model: str, name: str | None, zero_shot: bool, recipe: Recipe, dev_limit: int | None, as_json: bool
) -> None:
    """Fine-tune a collaborator on SET, a stored name, a file or a folder."""
    name = name or f"{Path(set_name).stem}-{Path(model).name}"
    work_in_foreground((ZeroShotJob if zero_shot else TrainJob)(set_name, name, model, recipe, dev_limit), as_json)
