"""The responses to a Google Form: a timestamp, and then a column for each question."""

from dataclasses import replace

from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.columns import header_keys
from voirdire.core.formats.tables.roles import recognised_roles
from voirdire.core.formats.tables.surveys import without_summary_rows

_TIMESTAMPS = header_keys("timestamp zeitstempel horodateur marca_temporal carimbo_de_data/hora tijdstempel")


def _without_bookkeeping(table: Table) -> Table:
    """A quiz adds a score, written as "3 / 5", to the whole and to each question."""
    table = without_summary_rows(table, table.cells.iloc[:, 0])
    marks = [name for name, cells in table.cells.items() if cells.str.fullmatch(r"[0-9.,-]+ / [0-9]+").all()]
    return replace(table, cells=table.cells.iloc[:, 1:].drop(columns=marks, errors="ignore"))


def _recognises(files: Files) -> bool:
    if header_key(files.table.cells.columns[0]) not in _TIMESTAMPS:
        return False
    # A log of judgments may open with a timestamp too, but it names no column by a question.
    table = _without_bookkeeping(files.table)
    is_long = recognised_roles(table, files.options.mapping).keys() & {"tree", "credence", "choice"}
    return not is_long and any(name.endswith(("?", "]")) or name.count(" ") >= 2 for name in table.cells)


def _read(files: Files) -> Table:
    return replace(_without_bookkeeping(files.table), is_survey=True)


READER = Reader("google-forms", "Google Forms responses", _recognises, _read, of_tables=True)
