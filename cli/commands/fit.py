"""voirdire fit"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import heading, open_cohort, scope
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, show, warn
from voirdire.core.formats.options import ImportOptions
from voirdire.core.trees.cohort import Selection
from voirdire.core.trees.engine import describe_setting
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.search import Objective
from voirdire.core.words import decimal


@click.command("fit", cls=ReadsFiles)
@click.argument("study")
@shared.with_objective
@shared.selecting_with_rule
@click.option("--repeats", type=shared.AT_LEAST_1, help="Of 5-fold cross-validation. Default: 200; 20 above 400 trees.")
@click.option("--permutations", type=shared.AT_LEAST_1, help="Default: 10,000; 199 above 400 trees.")
@shared.seed_option
@reading_judgments
@json_option
def fit_command(
    study: str, objective: Objective, selection: Selection, options: ImportOptions, as_json: bool, **resampling: int
) -> None:
    """Find the best setting, and what survives on held-out trees."""
    cohort = open_cohort(study, options, selection)
    fitted = fit(cohort, objective, **resampling)
    table = fitted.to_frame().to_string(index=False, float_format=decimal, na_rep="undefined")
    found = describe_setting(cohort, fitted.setting) if fitted.setting else "no setting"
    best = f"{str(objective).capitalize()}: {found} ({len(fitted.tied_settings):,} tied)"
    if not fitted.setting:
        warn(["No setting meets the floor. Try a lower --min-precision, --objective accuracy, or another --rule."])
    show(as_json, {**fitted.to_dict(), **scope(cohort)}, f"{heading(cohort)}\n{best}\n{table}\n{fitted.conclusion}")
