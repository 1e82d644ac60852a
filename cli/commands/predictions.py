"""voirdire predictions"""

from pathlib import Path

import click

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.export import csv_bytes, write_file
from voirdire.core.panels.comparison import predictions
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import listing


@click.command("predictions")
@click.argument("run_name", metavar="RUN")
@click.option("--method", default="cluedo", help="A method or a collaborator.")
@click.option("--to", "path", type=Path, required=True, metavar="FILE.csv")
def predictions_command(run_name: str, method: str, path: Path) -> None:
    """Write a run's answers as SemEval wants them: idx, and 0 or 1."""
    run = load_run(Workspace(), run_name)
    if method not in run.answers:
        raise VoirdireError(f"The run has no method “{method}”. It has: {listing(run.answers, 20)}.")
    write_file(path, csv_bytes(predictions(run, method)))
    click.echo(f"Wrote {path}")
