"""Label Studio's CSV, TSV and JSON-MIN exports: a row for each annotation, with a rating as JSON inside a cell."""

import json
from dataclasses import replace

import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.annotations import control_roles, control_value
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import is_constant, numbers
from voirdire.core.formats.tables.roles import are_categories, recognised_roles
from voirdire.core.words import listing

_REQUIRED = ("id", "annotator", "annotation_id")
_BOOKKEEPING = ["annotation_id", "created_at", "updated_at", "lead_time", "agreement", "history"]


def _recognises(files: Files) -> bool:
    # With a column for the item, this is a table of someone's own that happens to number its annotations.
    table = files.table
    has_stamps = table.column("lead_time") is not None or "tree" not in recognised_roles(table, {})
    return all(map(table.column, _REQUIRED)) and has_stamps


def _unwrapped(text: str) -> tuple[str, str]:
    try:
        value = json.loads(text) if text.startswith(("[{", "{")) else None
    except (ValueError, RecursionError):
        value = None
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return control_value(value) if isinstance(value, dict) else ("", "")


def _read(files: Files) -> Table:
    table = files.table
    table = replace(table, cells=table.cells.rename(columns={table.column(n): n for n in (*_REQUIRED, *_BOOKKEEPING)}))
    cells, controls = table.cells.drop(columns=_BOOKKEEPING, errors="ignore"), {}
    # In JSON-MIN, a rating's list of one object has become a dotted column.
    cells = cells.rename(columns=lambda name: name.removesuffix(".rating").removesuffix(".number"))
    for name in [name for name in cells if name not in ("id", "annotator")]:
        values = {text: _unwrapped(text) for text in cells[name].unique()}
        if role := next((role for role, _ in values.values() if role), ""):
            cells[name] = cells[name].map({text: inner if own else text for text, (own, inner) in values.items()})
            controls[name] = role
        elif name not in table.cells or not is_constant(cells[name], cells["id"]):
            controls[name] = _role_of_plain(cells[name])
    roles, rivals = control_roles(controls, files.options.mapping)
    if rivals:
        raise NeedsDecision(
            f"In {table.name}, the credence or the choice could be any of: {listing(rivals)}.", "map", rivals
        )
    if not (roles["credence"] or roles["choice"]):
        roles = {}  # with one annotator a task, the data and the answers look alike, so their names must tell
    return replace(table, cells=cells, roles=roles | {"tree": "id", "judge": "annotator"})


def _role_of_plain(cells: pd.Series) -> str:
    """A single choice and a single text are written bare."""
    given = cells[cells != ""]
    if numbers(given).notna().all():
        return "credence"
    is_repeated = given.nunique() < len(given) and given.str.count(" ").median() <= 3
    return "choice" if are_categories(given) and (is_repeated or not given.str.contains(" ").any()) else "explanation"


READER = Reader("label-studio-flat", "Label Studio table", _recognises, _read, of_tables=True)
