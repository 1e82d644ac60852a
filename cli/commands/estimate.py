"""voirdire estimate"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import (
    cohort_of,
    describe_audit,
    describe_cohort,
    evaluate_and_advise,
    refuse_flags,
    show_analysis,
    warn_of,
)
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, warn
from voirdire.core.auditing import as_claims, audit_of, open_audited
from voirdire.core.formats.options import ImportOptions
from voirdire.core.judgments.estimation import estimate
from voirdire.core.judgments.quantities import quantity_of
from voirdire.core.report import corrected
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.selection import Selection
from voirdire.core.trees.engine import Setting


@click.command("estimate", cls=ReadsFiles)
@click.argument("study")
@shared.category_option
@shared.by_option
@shared.confidence_option
@shared.with_setting
@shared.selecting_with_rule
@reading_judgments
@json_option
def estimate_command(
    study: str,
    category: str | None,
    by: str | None,
    confidence: float,
    setting: Setting,
    selection: Selection,
    options: ImportOptions,
    as_json: bool,
) -> None:
    """Estimate a share or a mean rating, from the judges' answers and a checked sample."""
    source = open_audited(Workspace(), study, options, words=False, warn=warn)
    if claims := as_claims(source, selection, category):
        cohort = cohort_of(claims, selection)
        heading, quantity = describe_cohort(cohort), evaluate_and_advise(cohort, setting).quantity
    else:
        refuse_flags(("percentile", "threshold", "rule", "tree_rule"), "the truths are not true or false")
        warn_of(source, selection)
        audit = audit_of(source, selection)
        heading, quantity = describe_audit(audit, selection), quantity_of(audit.scoring, category)
    found = estimate(quantity, confidence)
    show_analysis(*heading, corrected.estimate(found), as_json, *([corrected.by_slice(found, by)] if by else []))
