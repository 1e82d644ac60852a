"""voirdire estimate"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import evaluate_and_advise, heading, open_cohort, scope
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, show, warn
from voirdire.core.formats.options import ImportOptions
from voirdire.core.judgments.intervals import LEVEL
from voirdire.core.report.tree_tables import share_table
from voirdire.core.trees.cohort import Selection
from voirdire.core.trees.engine import Setting


@click.command("estimate", cls=ReadsFiles)
@click.argument("study")
@click.option("--confidence", type=float, default=LEVEL, help="The level of the intervals.")
@shared.with_setting
@shared.selecting_with_rule
@reading_judgments
@json_option
def estimate_command(
    study: str, confidence: float, setting: Setting, selection: Selection, options: ImportOptions, as_json: bool
) -> None:
    """Estimate the share of true trees, when only a random few have a known truth."""
    cohort = open_cohort(study, options, selection)
    estimate = evaluate_and_advise(cohort, setting).share_true(confidence)
    warn([estimate.warning])
    lines = [heading(cohort), share_table(estimate).to_string(index=False), estimate.conclusion]
    show(as_json, {**estimate.to_dict(), **scope(cohort)}, "\n".join(lines))
