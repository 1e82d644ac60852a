"""voirdire simulate"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.output import json_option
from voirdire.cli.storing import show_reading, to_option
from voirdire.core.formats.contents import Reading
from voirdire.core.formats.writers.export import study_bytes, write_file
from voirdire.core.trees.simulation import simulate


@click.command("simulate")
@click.option("--trees", default=60)
@click.option("--steps", default=4, help="In each tree.")
@click.option("--judges", default=7, help="Each rates every step.")
@click.option("--bias", default=0.5, help="The SD of the judges' biases, in log-odds.")
@click.option("--noise", default=1.1, help="The SD of a judgment's noise, in log-odds.")
@shared.seed_option
@to_option
@json_option
def simulate_command(path: Path, as_json: bool, **recipe: Any) -> None:
    """Write a simulated study with known truth."""
    study = replace(simulate(**recipe), name=path.stem)
    write_file(path, study_bytes(study, path.suffix))
    show_reading(as_json, "Simulated", Reading(study))
