"""The one table reader. Every cell comes out as text without stray spaces, so that 007 and NA survive."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.archives import members
from voirdire.core.formats.files.grids import SPACES, grid_of, text_grid
from voirdire.core.formats.files.limits import MOST_COLUMNS, MOST_ROWS, Allowance, require_at_most
from voirdire.core.formats.files.nested import Record, cell_text, flattened, json_rows, unnested
from voirdire.core.formats.files.parquet import parquet_frame
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.files.workbooks import sheet_grids
from voirdire.core.words import count, listing, shorten

_HEADER_WITHIN_ROWS = 20
_NOTES_SHEET = re.compile(r"read ?me|notes?|instructions?|about|info|code ?book|legend|key|cover|contents|summary")


@lru_cache(maxsize=2**13)
def header_key(name: str) -> str:
    """The header `name` without its case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=\w)\s*[(\[][^)\]]{2,}[)\]]\s*$", "", name).casefold())


def last_part(name: str) -> str:
    """Of a dotted `name`, the field's own: "score" of "result.score"."""
    return name if " " in name else name.rpartition(".")[2]


@dataclass(frozen=True)
class Table:
    """Text cells under a header, and what a reader knows of them.

    Attributes:
        name: The file, for messages.
        cells: Indexed by the row numbers that the user sees, unless there are `places`.
        warnings: What was skipped or assumed so far.
        grid: The same cells with the header as a row, where the file has rows of cells.
        roles: Role -> its column, or "" for none, where the format settles that. The user's mapping overrides it.
        labels: Column -> a second name, such as a survey question's wording.
        places: For a reshaped table, where each row stood in the file, such as "task 5".
        is_survey: Whether the format says that each row is a rater.
        described: What the format's parts became, where a reader made up the columns.
    """

    name: str
    cells: pd.DataFrame
    warnings: list[str] = field(default_factory=list)
    grid: pd.DataFrame | None = None
    roles: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    places: pd.Series | None = None
    is_survey: bool = False
    described: str = ""

    @cached_property
    def blanks(self) -> pd.Series:
        """A column that holds nothing."""
        return pd.Series("", index=self.cells.index, dtype="str")

    def row_name(self, row: int) -> str:
        """Where the user finds this `row`."""
        return f"row {row}" if self.places is None else str(self.places[row])

    def place(self, row: int, column: str) -> str:
        """The cell at `row` and `column`, with its text, as a message names it."""
        where = f"row {row}, column “{column}”" if self.places is None else self.row_name(row)
        return f"{self.name}, {where}: “{shorten(self.cells.at[row, column], 60)}”"

    def column(self, *names: str) -> str | None:
        """The first column that has one of these `names`, whatever its case and punctuation."""
        keys = {header_key(name) for name in names}
        return next((str(column) for column in self.cells if header_key(column) in keys), None)

    def filled(self, columns: Sequence[str]) -> pd.DataFrame:
        """The cells of `columns` that hold something, as `column` and `cell`, indexed by row and in rows' order."""
        cells = pd.concat([pd.Series(dtype="str"), *(self.cells[name] for name in columns)], ignore_index=True)
        kept = np.flatnonzero(cells != "")
        column_of, row_of = np.divmod(kept, max(1, len(self.cells)))
        names = pd.Series(columns, dtype="str").array.take(column_of)
        found = pd.DataFrame({"column": names, "cell": cells.array.take(kept)}, index=self.cells.index[row_of])
        return found.sort_index(kind="stable")

    def noting(self, *warnings: str) -> Table:
        """A copy with further `warnings`; empty ones are left out."""
        return replace(self, warnings=[*self.warnings, *filter(None, warnings)])


@dataclass(frozen=True)
class Expected:
    """What a kind of table is known by, as header keys.

    `known` tell the header from title rows. In JSON, a field in `whole` is not split into dotted columns, and a list
    of objects that have a field in `of_a_row` gives a row for each.
    """

    known: frozenset[str]
    whole: frozenset[str] = frozenset()
    of_a_row: frozenset[str] = frozenset()

    def holds_rows(self, record: Record) -> bool:
        """Whether a flat `record` has a field that belongs to one row."""
        fields = (name for name, value in record.items() if not isinstance(value, list | np.ndarray))
        return any(header_key(last_part(name)) in self.of_a_row for name in fields)


def read_table(source: Source | pd.DataFrame, expected: Expected, sheet: str | None = None) -> Table:
    """The table in `source`, on the `sheet` that is named or else the likeliest. Treat it as read-only."""
    if isinstance(source, pd.DataFrame):
        return _from_frame("The DataFrame", source.reset_index(drop=source.index.names == [None]), expected)
    return source.remembered((expected, sheet), lambda: _from_source(source, expected, sheet))


def _from_source(source: Source, expected: Expected, sheet: str | None) -> Table:
    if source.kind == "yaml":
        raise VoirdireError(f"{source.name} is YAML, which holds claim trees and is not a table.")
    if source.kind == "zip":
        if len(inside := members(source)) > 1 or inside[0].kind == "zip":
            raise VoirdireError(f"{source.name} is a zip file of {listing(one.name for one in inside)}. Unpack it.")
        return _from_source(inside[0], expected, sheet)
    if source.kind == "parquet":
        return _from_frame(source.name, parquet_frame(source), expected)
    if source.kind == "json":
        table = _from_nested(source.name, json_rows(source), expected, source.allowance)
    elif source.kind == "text":
        table = _from_grid(source.name, source.remembered("grid", lambda: text_grid(source)), expected.known)
    else:
        table = _best_sheet(source, expected.known, sheet)
    return replace(table, warnings=source.warnings + table.warnings)


def _top_rows(grid: pd.DataFrame) -> list[dict[int, str]]:
    """Column -> text, for each row that may be the header."""
    rows = grid.head(_HEADER_WITHIN_ROWS).to_numpy()
    return [{column: cell for column, cell in zip(grid.columns, row, strict=True) if cell} for row in rows]


def _known_in(row: Mapping[int, str], known: Collection[str]) -> int:
    return len({header_key(cell) for cell in row.values() if len(cell) < 100}.intersection(known))


def _best_sheet(source: Source, known: Collection[str], sheet: str | None) -> Table:
    grids = sheet_grids(source, sheet)
    if not grids:
        raise VoirdireError(f"{source.name} is empty.")

    def likeness_to_data(title: str) -> tuple[int, bool, int]:
        top = _top_rows(grids[title])
        headers = max((_known_in(row, known) for row in top[:-1]), default=0)
        is_notes = bool(_NOTES_SHEET.fullmatch(re.sub(r"[\W_]+", " ", title).strip().lower()))
        if headers >= 2 and not is_notes:
            return headers, True, 0
        return 0, not is_notes, sum(len(row) for row in top if len(row) > 1)

    best = max(grids, key=likeness_to_data)
    if len(grids) == 1:
        return _from_grid(source.name, grids[best], known)
    table = _from_grid(f"{source.name}, sheet “{best}”", grids[best], known)
    return table.noting(f"Only the sheet “{best}” was read, not: {listing(t for t in grids if t != best)}.")


def _from_grid(name: str, grid: pd.DataFrame, known: Collection[str]) -> Table:
    top = _top_rows(grid)
    if not top:
        raise VoirdireError(f"{name} is empty.")
    filled, recognised = [len(row) for row in top], [_known_in(row, known) for row in top]
    above = next(row for row, cells in enumerate(filled) if cells >= min(max(filled), max(2, max(filled) / 2)))
    if max(recognised) >= max(2, recognised[above] + 1):
        first, best = top[above], top[recognised.index(max(recognised))]
        # A row that words the header above it again, as in Qualtrics' files, is not the header.
        is_second = len(first) >= len(best) and any(header_key(first.get(c, "")) == header_key(best[c]) for c in best)
        above = above if is_second else recognised.index(max(recognised))
    header, body = top[above], grid.iloc[above + 1 :]
    unnamed = body.loc[:, ~grid.columns.isin(header)] != ""
    if (spills := unnamed.loc[:, max(header) :].any(axis=1)).any():
        raise VoirdireError(
            f"{name}, row {spills.idxmax()}: there are more cells than the header has names. "
            "Perhaps a text or a decimal comma lacks its quotation marks."
        )
    body = body.drop(columns=unnamed.columns[~unnamed.any()])
    skipped = [f"{count(above, 'row')} above the header, row {grid.index[above]}, skipped."] if above else []
    return Table(name, body.set_axis(_unique([header.get(column, "") for column in body]), axis=1), skipped, grid)


def _unique(names: Sequence[str]) -> list[str]:
    """A repeated name gains a mark that `header_key` ignores, so it is still seen to be repeated."""
    unique: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        label = name or f"Unnamed: {position}"
        while label in unique:
            label = f"{label} (column {position})"
        unique[label] = None
    return list(unique)


def table_of(name: str, records: Iterable[Mapping[str, Any]], allowance: Allowance | None = None) -> Table:
    """A table with a row for each of the flat `records`, numbered from 1. `name` and `allowance` are its file's."""
    keys: dict[str, Any] = {}

    def rows() -> Iterator[list[str]]:
        for record in records:
            keys.update(record)
            require_at_most(name, len(keys), MOST_COLUMNS, "columns")
            yield [cell_text(record[key]) if key in record else "" for key in keys]

    if (grid := grid_of(name, rows(), allowance)).empty:
        raise VoirdireError(f"{name} has no rows.")
    cells = grid.reindex(columns=range(len(keys)), fill_value="")
    return Table(name, cells.set_axis(_unique([cell_text(key).strip() for key in keys]), axis=1))


def _from_nested(name: str, records: Iterable[Record], expected: Expected, allowance: Allowance | None = None) -> Table:
    numbers: list[int] = []

    def rows() -> Iterator[Record]:
        for number, record in enumerate(records, 1):
            is_flat = all(isinstance(value, str) for value in record.values())
            flat = record if is_flat else flattened(record, lambda field: header_key(field) in expected.whole)
            own = [flat] if is_flat else list(unnested(flat, expected.holds_rows))
            if allowance and len(own) > 1:  # each row repeats the record's texts, so they count before any is copied
                size = sum(len(value) for row in own for value in row.values() if isinstance(value, str))
                allowance.count(("record", name), size)
                allowance.count(("record", name), 0)  # from here on, the grid counts them
            for row in own:
                numbers.append(number)
                yield row

    table = table_of(name, rows(), allowance)
    if len(numbers) == numbers[-1]:
        return table
    return replace(table, places=pd.Series([f"record {number}" for number in numbers], range(1, len(numbers) + 1)))


def _from_frame(name: str, frame: pd.DataFrame, expected: Expected) -> Table:
    require_at_most(name, len(frame), MOST_ROWS, "rows")
    require_at_most(name, frame.shape[1], MOST_COLUMNS, "columns")
    if frame.empty:
        raise VoirdireError(f"{name} has no rows.")
    frame = frame.set_axis(_unique([str(column).strip() for column in frame.columns]), axis=1)
    of_objects = [column for _, column in frame.items() if column.dtype == object]
    if any(isinstance(value, dict | list | np.ndarray) for column in of_objects for value in column):
        return _from_nested(name, frame.to_dict("records"), expected)
    columns = {}
    for label, column in frame.items():
        if column.dtype.kind == "O" and not isinstance(column.dtype, pd.StringDtype):
            column = column.astype(object).map(cell_text)
        text = column.astype("str").fillna("").str.strip(SPACES)
        columns[label] = text.str.removesuffix(".0") if column.dtype.kind == "f" else text
    cells = pd.DataFrame(columns).set_axis(range(1, len(frame) + 1))
    return Table(name, cells[(cells != "").any(axis=1)])
