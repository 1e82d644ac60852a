"""Label Studio's CSV, TSV and JSON-MIN exports: a row for each annotation, with a rating as JSON inside a cell."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.nested import cell_text, flattened, json_rows
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.readers.annotations import control_roles, control_value
from voirdire.core.formats.table import Table, table_of
from voirdire.core.formats.tables.columns import is_constant, numbers
from voirdire.core.formats.tables.roles import are_categories, recognised_roles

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


def _as_in_csv(record: Mapping[str, Any]) -> dict[str, Any]:
    """JSON-MIN has a control's value as an object, which must not be split into dotted columns like the task's data."""
    return flattened(record, lambda name: bool(_unwrapped(cell_text(record.get(name)))[0]))


def _read(files: Files) -> Table:
    table, mapping = files.table, files.options.mapping
    if files.sources and files.only.kind == "json":
        table = table_of(table.name, map(_as_in_csv, json_rows(files.only)))
    cells = table.cells.rename(columns={table.column(name): name for name in (*_REQUIRED, *_BOOKKEEPING)})
    cells = cells.drop(columns=_BOOKKEEPING, errors="ignore")
    controls, plain, labels = dict[str, str](), dict[str, str](), {}
    for name in [name for name in cells if name not in ("id", "annotator") and (cells[name] != "").any()]:
        values = {text: _unwrapped(text) for text in cells[name].unique()}
        if role := next((role for role, _ in values.values() if role), ""):
            cells[name] = cells[name].map({text: inner if own else text for text, (own, inner) in values.items()})
            controls[name], labels[name] = role, f"{name}.choices"
        else:
            (plain if is_constant(cells[name], cells["id"]) else controls)[name] = _role_of_plain(cells[name])
    if set(controls.values()) <= {"explanation"}:  # no annotators differ, so the data and the answers look alike
        known = recognised_roles(replace(table, cells=cells), {})
        taken = [name for role, name in known.items() if role not in ("credence", "choice")]
        controls |= {name: role for name, role in plain.items() if role != "explanation" and name not in taken}
    roles = control_roles(table.name, controls, mapping) | {"tree": "id", "judge": "annotator"}
    for name in [name for role in ("credence", "choice") if (name := mapping.get(role) or roles.get(role)) in cells]:
        if cells[name].str.match(r'\[["{]').any():
            raise VoirdireError(
                f"In {table.name}, “{name}” has several answers to a task, and this export does not say which item or "
                "region each is about. Export the project as full JSON."
            )
    return replace(table, cells=cells, roles=roles, labels=labels)


def _role_of_plain(cells: pd.Series) -> str:
    """A single choice and a single text are written bare."""
    given = cells[cells != ""]
    if numbers(given).notna().all():
        return "credence"
    is_repeated = given.nunique() < len(given) and given.str.count(" ").median() <= 3
    return (
        "choice" if are_categories(given) and (is_repeated or not given.str.contains("[ /]").any()) else "explanation"
    )


READER = Reader("label-studio-flat", "Label Studio table", _recognises, _read, of_tables=True)
