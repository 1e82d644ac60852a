"""voirdire certify"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import analysis_command
from voirdire.core.report import votes
from voirdire.core.report.analyses import Analysis, guarantee
from voirdire.core.trees.cohort import Cohort


@analysis_command(
    "certify",
    click.option("--min-precision", type=float, default=0.9, help="The floor to guarantee."),
    click.option("--confidence", type=float, default=0.9, help="How surely it must hold."),
    shared.seed_option,
    on_votes=lambda sweep, min_precision, confidence, **_: votes.guarantee(sweep, min_precision, confidence),
)
def certify_command(cohort: Cohort, min_precision: float, confidence: float, seed: int) -> Analysis:
    """Find a setting whose precision on new items is guaranteed."""
    return guarantee(cohort, min_precision, confidence, seed)
