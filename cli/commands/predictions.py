"""voirdire predictions"""

from pathlib import Path

import click

from voirdire.core.formats.writers.export import csv_bytes, write_file
from voirdire.core.panels.predictions import predictions
from voirdire.core.report.findings import prediction_coverage
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace


@click.command("predictions")
@click.argument("run_name", metavar="RUN")
@click.option("--method", default="cluedo", help="A method or a collaborator.")
@click.option("--label-column", default="label", help="Its header. SemEval entrants' files call it “baseline”.")
@click.option("--to", "path", type=Path, required=True, metavar="FILE.csv")
def predictions_command(run_name: str, method: str, label_column: str, path: Path) -> None:
    """Write a run's answers as SemEval wants them: idx, and 0 or 1."""
    run = load_run(Workspace(), run_name)
    write_file(path, csv_bytes(predictions(run, method, label_column)))
    click.echo(f"Wrote {path}. {prediction_coverage(run, method)}")
