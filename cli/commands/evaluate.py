"""voirdire evaluate"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import evaluate_and_advise, heading, open_cohort, scope
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, show
from voirdire.core.formats.options import ImportOptions
from voirdire.core.report.tree_tables import chains_table
from voirdire.core.trees.chains import Chains, has_step_truths
from voirdire.core.trees.cohort import Selection
from voirdire.core.trees.engine import Setting, describe_setting
from voirdire.core.words import decimal


@click.command("evaluate", cls=ReadsFiles)
@click.argument("study")
@shared.with_setting
@shared.selecting_with_rule
@reading_judgments
@json_option
def evaluate_command(study: str, setting: Setting, selection: Selection, options: ImportOptions, as_json: bool) -> None:
    """Score STUDY, a stored name or a file, at one setting."""
    cohort = open_cohort(study, options, selection)
    evaluation = evaluate_and_advise(cohort, setting)
    counts = evaluation.counts
    metrics = ", ".join(f"{name} {decimal(value)}" for name, value in counts.metrics().items())
    matrix = f"TP {counts.tp}, FP {counts.fp}, FN {counts.fn}, TN {counts.tn}"
    result: dict[str, object] = {**evaluation.to_dict(), **scope(cohort)}
    lines = [heading(cohort), f"At {describe_setting(cohort, setting)}: {matrix}", metrics]
    if has_step_truths(cohort):
        result["chains"] = (chains := Chains.of(evaluation)).to_dict()
        lines += [chains.conclusion, chains_table(chains.judges).to_string(index=False, max_rows=30)]
    show(as_json, result, "\n".join(lines))
