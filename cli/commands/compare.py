"""voirdire compare"""

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import describe_audit, show_analysis, warn_of
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, warn
from voirdire.core.auditing import audit_of, open_audited
from voirdire.core.formats.options import ImportOptions
from voirdire.core.judgments.versions import Comparison
from voirdire.core.report import versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.selection import Selection


@click.command("compare", cls=ReadsFiles)
@click.argument("study")
@click.argument("old")
@click.argument("new")
@click.option("--check", is_flag=True, help="Exit 1 if NEW is worse beyond chance, overall or on a category.")
@shared.by_option
@shared.reference_option
@shared.says_true_option
@shared.selecting
@reading_judgments
@json_option
def compare_command(
    study: str,
    old: str,
    new: str,
    check: bool,
    by: str | None,
    reference: str | None,
    threshold: float,
    selection: Selection,
    options: ImportOptions,
    as_json: bool,
) -> None:
    """Say what the judge NEW fixed and broke, against the judge OLD on the same items."""
    source = open_audited(Workspace(), study, options, words=False, warn=warn)
    warn_of(source, selection)
    found = Comparison(audit := audit_of(source, selection, threshold, reference), old, new)
    slices = [versions.by_slice(found, by)] if by else []
    show_analysis(*describe_audit(audit, selection), versions.comparison(found), as_json, *slices)
    if check and found.has_regressed:
        raise click.exceptions.Exit(1)
