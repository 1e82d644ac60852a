"""voirdire evaluate"""

import click

from voirdire.cli.cohorts import analysis_command, evaluate_and_advise
from voirdire.cli.options import seed_option, with_setting
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.report import votes
from voirdire.core.report.analyses import Analysis, first_errors
from voirdire.core.trees.chains import has_step_truths
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import Setting, describe_setting
from voirdire.core.words import decimal


def _on_votes(sweep: VoteSweep, judges: int | None, agreement: int | None, **_: object) -> Analysis:
    return votes.this_setting(sweep.at(judges, agreement))


@analysis_command(
    "evaluate",
    with_setting,
    click.option("--judges", type=int, help="Categories: how many of the best are asked. Default: all."),
    click.option("--agreement", type=int, help="Categories: the votes that decide. Default: a majority."),
    seed_option,
    on_votes=_on_votes,
)
def evaluate_command(cohort: Cohort, setting: Setting, **_: object) -> Analysis:
    """Score STUDY, a stored name, a run or a file, at one setting."""
    evaluation = evaluate_and_advise(cohort, setting)
    counts, figures = evaluation.counts, evaluation.to_dict()
    metrics = ", ".join(f"{name} {decimal(value)}" for name, value in counts.metrics().items())
    matrix = f"TP {counts.tp}, FP {counts.fp}, FN {counts.fn}, TN {counts.tn}\n{metrics}"
    accepted = f"{evaluation.accepted.sum():,} accepted"
    text = f"At {describe_setting(cohort, setting)}: {accepted if cohort.missing_truth else matrix}"
    if not has_step_truths(cohort):
        return Analysis(text, figures=figures, warning=cohort.missing_truth)
    chains = first_errors(evaluation)
    return Analysis(f"{text}\n{chains.conclusion}", table=chains.table, figures={**figures, "chains": chains.figures})
