"""voirdire estimate"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import analysis_command, evaluate_and_advise
from voirdire.core.judgments.intervals import LEVEL
from voirdire.core.report.analyses import Analysis, share_true
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import Setting


@analysis_command(
    "estimate",
    click.option("--confidence", type=float, default=LEVEL, help="The level of the intervals."),
    shared.with_setting,
)
def estimate_command(cohort: Cohort, confidence: float, setting: Setting) -> Analysis:
    """Estimate the share of true items, when only a random few have a known truth."""
    return share_true(evaluate_and_advise(cohort, setting), confidence)
