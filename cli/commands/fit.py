"""voirdire fit"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import analysis_command
from voirdire.core.report import votes
from voirdire.core.report.analyses import Analysis, best_setting
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.search import Objective


@analysis_command(
    "fit",
    shared.with_objective,
    click.option("--repeats", type=shared.AT_LEAST_1, help="Of 5 folds. Default: 200; 20 above 400 items."),
    click.option("--permutations", type=shared.AT_LEAST_1, help="Default: 10,000; 199 above 400 items."),
    shared.seed_option,
    on_votes=lambda sweep, objective, **_: votes.best_setting(sweep, objective.floor),
)
def fit_command(cohort: Cohort, objective: Objective, **resampling: int) -> Analysis:
    """Find the best setting, and what survives on held-out items."""
    return best_setting(cohort, objective, **resampling)
