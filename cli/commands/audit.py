"""voirdire audit"""

from collections.abc import Callable
from pathlib import Path

import click
import pandas as pd

from voirdire.cli import options as shared
from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, show, warn
from voirdire.core.auditing import AuditResult, audit_of, open_audited, with_options
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.writers.export import csv_bytes, write_file
from voirdire.core.judgments import findings
from voirdire.core.judgments.agreement import EPSILON
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.report import audit_tables as tables
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.selection import Selection
from voirdire.core.studies.study import Study

_MOST_ROWS = 30
_MOST_COLUMNS = 9


def _text(frame: pd.DataFrame) -> str:
    if frame.empty:
        return ""
    rows = [list(frame), *frame.head(_MOST_ROWS).astype(str).to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
    return "\n".join(lines) + f"\nand {len(frame) - _MOST_ROWS:,} more; --json has them all" * (len(frame) > _MOST_ROWS)


def _by_slice(audit: AuditResult) -> pd.DataFrame:
    """A row a slice, and a column for the vote and for each of the first judges; --json has them all."""
    frame = tables.slices_table(audit)
    first = audit.slices["who"].unique()[:_MOST_COLUMNS]
    wide = frame.pivot(index="Slice", columns="Who", values=tables.score_heading(audit)).reindex(columns=first)
    sizes = frame.groupby("Slice", sort=False)["Items"].max()
    return pd.concat([sizes, wide.fillna("")], axis=1).rename_axis("Slice").reset_index()


def _worded(audit: AuditResult) -> str:
    parts: list[Callable[[], str]] = [
        lambda: f"{', '.join(filter(None, [audit.table.name, audit.table.criterion]))}: {findings.describe(audit)}",
        lambda: "\n".join(audit.findings),
        lambda: _text(tables.leaderboard_table(audit)),
        lambda: _text(tables.classes_table(audit, audit.judges["judge"].head(3))),
        lambda: _text(tables.aggregators_table(audit).drop(columns="What it does")),
        lambda: findings.how_errors_go_together(audit),
        lambda: findings.what_the_panel_shares(audit),
        lambda: findings.smallest_as_good(audit),
        lambda: findings.smallest_as_good(audit, by_cost=True),
        lambda: _text(_by_slice(audit)) if audit.by else "",
        lambda: _text(tables.worst_slices_table(audit).head(5)),
        lambda: findings.how_people_agree(audit),
        lambda: _text(tables.alt_test_table(audit)),
    ]
    said = [text for text in map(unless_thin, parts) if text]
    return "\n\n".join(text for text in said if text is said[1] or text not in audit.findings)


@click.command("audit", cls=ReadsFiles)
@click.argument("name", metavar="NAME_OR_FILE")
@shared.by_option
@shared.reference_option
@shared.says_true_option
@shared.price_options
@click.option("--epsilon", type=float, default=EPSILON, help="The alt-test's allowance for a model's lower cost.")
@click.option("--answers-to", type=Path, metavar="FILE.csv", help="Write each aggregator's answer on each item.")
@shared.selecting
@shared.seed_option
@reading_judgments
@json_option
def audit_command(
    name: str,
    by: str | None,
    reference: str | None,
    threshold: float,
    prices: dict[str, float],
    price_per: str,
    epsilon: float,
    answers_to: Path | None,
    selection: Selection,
    seed: int,
    options: ImportOptions,
    as_json: bool,
) -> None:
    """Say whom to trust, and where they fail, in a study, a run, a set with opinions, or a file of judgments."""
    source = open_audited(Workspace(), name, options, words=False, warn=warn)
    audit = audit_of(source, selection, threshold, reference)
    if isinstance(source, Study):
        warn([*source.about.warnings, source.caveat])
        if selection.depth is None and source.usual_depth != source.depths[-1]:
            warn([f"Few trees reach depth {source.depths[-1]}. Try --depth {source.usual_depth}."])
    audit = with_options(audit, by, prices, price_per, epsilon, seed)
    each = audit.criteria or {"": audit}
    if prices:
        _ = audit.subpanels_by_cost  # asked for by name, so the reason why it cannot be had is an error
    if answers_to:
        answers = pd.concat(one.answers.assign(criterion=label) for label, one in each.items())
        write_file(answers_to, csv_bytes(answers if len(each) > 1 else audit.answers))
    show(as_json, audit.to_dict() if as_json else {}, "" if as_json else "\n\n\n".join(map(_worded, each.values())))
