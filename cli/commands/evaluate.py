"""voirdire evaluate"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import heading, open_cohort, scope
from voirdire.cli.import_options import reading_judgments
from voirdire.cli.output import json_option, show
from voirdire.core.formats.options import ImportOptions
from voirdire.core.trees.cohort import Selection
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.words import decimal


@click.command("evaluate")
@click.argument("study")
@shared.with_setting
@shared.selecting
@reading_judgments
@json_option
def evaluate_command(study: str, setting: Setting, selection: Selection, options: ImportOptions, as_json: bool) -> None:
    """Score STUDY, a stored name or a file, at one setting."""
    cohort = open_cohort(study, options, selection)
    evaluation = evaluate(cohort, setting)
    counts = evaluation.counts
    metrics = ", ".join(f"{name} {decimal(value)}" for name, value in counts.metrics().items())
    matrix = f"TP {counts.tp}, FP {counts.fp}, FN {counts.fn}, TN {counts.tn}"
    show(as_json, {**evaluation.to_dict(), **scope(cohort)}, f"{heading(cohort)}\nAt {setting}: {matrix}\n{metrics}")
