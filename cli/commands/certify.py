"""voirdire certify"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import heading, open_cohort, scope
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, show
from voirdire.core.formats.options import ImportOptions
from voirdire.core.trees.certification import certify
from voirdire.core.trees.cohort import Selection


@click.command("certify", cls=ReadsFiles)
@click.argument("study")
@click.option("--min-precision", type=float, default=0.9, help="The floor to guarantee.")
@click.option("--confidence", type=float, default=0.9, help="How surely it must hold.")
@shared.selecting_with_rule
@shared.seed_option
@reading_judgments
@json_option
def certify_command(
    study: str,
    min_precision: float,
    confidence: float,
    selection: Selection,
    seed: int,
    options: ImportOptions,
    as_json: bool,
) -> None:
    """Find a setting whose precision on new trees is guaranteed."""
    cohort = open_cohort(study, options, selection)
    certificate = certify(cohort, min_precision, confidence, seed)
    show(as_json, {**certificate.to_dict(), **scope(cohort)}, f"{heading(cohort)}\n{certificate.conclusion}")
