"""voirdire experiment"""

from typing import Any

import click

from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.options import AT_LEAST_1
from voirdire.cli.output import json_option
from voirdire.cli.recipe_options import base_model_option, dev_limit_option, with_recipe
from voirdire.models.experiments import EXPERIMENTS
from voirdire.models.jobs.kinds.experiment import ExperimentJob


@click.command("experiment")
@click.argument("kind", type=click.Choice(list(EXPERIMENTS)))
@click.argument("set_name", metavar="SET")
@base_model_option
@with_recipe
@dev_limit_option
@click.option("--seeds", type=AT_LEAST_1, default=1, help="Tune with this many seeds, from --seed on.")
@click.option("--zero-shot", is_flag=True, help="Compare only the untuned model.")
@json_option
def experiment_command(set_name: str, as_json: bool, **settings: Any) -> None:
    """Compare on dev: multiple with single choice, with and without the analysis, or the analysis first and last."""
    work_in_foreground(ExperimentJob(set=set_name, **settings), as_json)
