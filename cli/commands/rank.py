"""voirdire rank"""

from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import describe_audit, show_analysis, warn_of
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, warn
from voirdire.core.auditing import audit_of, open_audited
from voirdire.core.formats.options import ImportOptions
from voirdire.core.judgments.standings import Standings
from voirdire.core.report import corrected
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.selection import Selection


@click.command("rank", cls=ReadsFiles)
@click.argument("study")
@shared.category_option
@shared.reference_option
@shared.says_true_option
@shared.confidence_option
@click.option("--checked", type=click.IntRange(min=0), help="Use only so many of the known truths, drawn at random.")
@shared.seed_option
@shared.selecting
@reading_judgments
@json_option
def rank_command(
    study: str,
    reference: str | None,
    threshold: float,
    selection: Selection,
    options: ImportOptions,
    as_json: bool,
    **own: Any,
) -> None:
    """Order the systems that made the outputs, with the ranks that each could hold."""
    source = open_audited(Workspace(), study, options, words=False, warn=warn)
    warn_of(source, selection)
    audit = audit_of(source, selection, threshold, reference)
    found = Standings(audit.scoring, **own)
    favours = [corrected.favours(found)] if len(found.favours) else []
    show_analysis(*describe_audit(audit, selection), corrected.ranking(found), as_json, *favours)
