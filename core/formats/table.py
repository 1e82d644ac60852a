"""The one table reader. Every cell comes out as text without stray spaces, so that 007 and NA survive."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.grids import sheet_grids, text_grid
from voirdire.core.formats.source import MOST_COLUMNS, MOST_ROWS, MOST_UNPACKED_BYTES, Source, require_at_most
from voirdire.core.words import count, listing, shorten

_HEADER_WITHIN_ROWS = 20


def header_key(name: str) -> str:
    """A header without its case, spaces, punctuation or a unit in brackets."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=\w)\s*[(\[][^)\]]{2,}[)\]]\s*$", "", name).casefold())


@dataclass(frozen=True)
class Table:
    """`cells` is indexed by the row numbers that the user sees. `grid` is the same with the header as a row."""

    name: str
    cells: pd.DataFrame
    warnings: list[str] = field(default_factory=list)
    grid: pd.DataFrame | None = None

    def place(self, row: int, column: str) -> str:
        return f"{self.name}, row {row}, column “{column}”: “{shorten(self.cells.at[row, column], 60)}”"


def read_table(source: Source | pd.DataFrame, known: Collection[str], sheet: str | None = None) -> Table:
    """`known` holds the header keys that help to tell the header from title rows."""
    if isinstance(source, pd.DataFrame):
        return _from_columns("The DataFrame", source.reset_index(drop=source.index.names == [None]))
    if source.kind == "yaml":
        raise VoirdireError(f"{source.name} is YAML, which holds claim trees and is not a table.")
    if source.kind == "parquet":
        return _from_columns(source.name, _parquet(source))
    if source.kind == "json":
        table = _from_columns(source.name, _json_frame(source))
    elif source.kind == "text":
        table = _from_grid(source.name, text_grid(source), known)
    else:
        table = _best_sheet(source, known, sheet)
    return replace(table, warnings=source.warnings + table.warnings)


def _best_sheet(source: Source, known: Collection[str], sheet: str | None) -> Table:
    grids = sheet_grids(source, sheet)
    if not grids:
        raise VoirdireError(f"{source.name} is empty.")
    best = max(grids, key=lambda title: max(_known_per_row(grids[title].head(_HEADER_WITHIN_ROWS), known)))
    table = _from_grid(source.name, grids.pop(best), known)
    if grids:
        table.warnings.append(f"Only the sheet “{best}” was read, not: {listing(grids)}.")
    return table


def _known_per_row(rows: pd.DataFrame, known: Collection[str]) -> list[int]:
    return [len({header_key(cell) for cell in row} & set(known)) for row in rows.to_numpy()]


def _tidy(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.apply(lambda column: column.str.strip().str.strip("\ufeff\u200b"))
    return cells[(cells != "").any(axis=1)]


def _from_grid(name: str, grid: pd.DataFrame, known: Collection[str]) -> Table:
    grid = _tidy(grid)
    grid = grid.loc[:, (grid != "").any()]
    if grid.empty:
        raise VoirdireError(f"{name} is empty.")
    top = grid.head(_HEADER_WITHIN_ROWS)
    filled, recognised = (top != "").sum(axis=1).tolist(), _known_per_row(top, known)
    header = next(row for row, cells in enumerate(filled) if cells >= min(max(filled), max(2, max(filled) / 2)))
    if max(recognised) >= max(2, recognised[header] + 1):
        header = recognised.index(max(recognised))
    names, cells = grid.iloc[header].tolist(), grid.iloc[header + 1 :]
    last_named = max(position for position, text in enumerate(names) if text)
    if (spills := (cells.iloc[:, last_named + 1 :] != "").any(axis=1)).any():
        raise VoirdireError(
            f"{name}, row {spills.idxmax()}: there are more cells than the header has names. "
            "Perhaps a text or a decimal comma lacks its quotation marks."
        )
    skipped = [f"{count(header, 'row')} above the header, row {grid.index[header]}, skipped."] if header else []
    return Table(name, cells.set_axis(_unique(names), axis=1), skipped, grid)


def _unique(names: Sequence[str]) -> list[str]:
    """A repeated name gains a mark that `header_key` ignores, so it is still seen to be repeated."""
    unique: list[str] = []
    for position, name in enumerate(names, 1):
        unique.append(f"Unnamed: {position}" if not name else f"{name} (column {position})" if name in unique else name)
    return unique


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can spell half a surrogate pair
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=lambda inner: getattr(inner, "tolist", inner.__str__)())
    return "" if pd.isna(value) else str(value).removesuffix(".0")


def _from_columns(name: str, frame: pd.DataFrame) -> Table:
    require_at_most(name, len(frame), MOST_ROWS, "rows")
    require_at_most(name, frame.shape[1], MOST_COLUMNS, "columns")
    if frame.empty:
        raise VoirdireError(f"{name} has no rows.")
    columns = {}
    for label, (_, column) in zip(_unique([str(c).strip() for c in frame.columns]), frame.items(), strict=True):
        if column.dtype.kind == "O" and not isinstance(column.dtype, pd.StringDtype):
            column = column.astype(object).map(_text)
        text = column.astype("str").fillna("")
        columns[label] = text.str.removesuffix(".0") if column.dtype.kind == "f" else text
    return Table(name, _tidy(pd.DataFrame(columns).set_axis(range(1, len(frame) + 1))))


def _parquet(source: Source) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(source.data))
        require_at_most(source.name, file.metadata.num_rows, MOST_ROWS, "rows")
        unpacked = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        require_at_most(source.name, unpacked, MOST_UNPACKED_BYTES, "bytes once unpacked")
        table = file.read()
        table.validate(full=True)
        frame = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise VoirdireError(f"{source.name} is a damaged Parquet file ({error}).") from error
    return frame.drop(columns="__index_level_0__", errors="ignore")


def _json_frame(source: Source) -> pd.DataFrame:
    rows = source.json_values(numbers_as_text=True)
    if len(rows) == 1 and isinstance(rows[0], list):
        rows = rows[0]
    elif len(rows) == 1 and isinstance(document := rows[0], dict):
        lists = [value for value in document.values() if isinstance(value, list) and value]
        of_objects = [value for value in lists if isinstance(value[0], dict)]
        if len(of_objects) == 1 and "question" not in document:
            rows = of_objects[0]
        elif all(isinstance(column, dict) for column in document.values()) or (
            len(lists) == len(document) and len(set(map(len, lists))) == 1
        ):
            return pd.DataFrame(document, dtype=object)
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise VoirdireError(f"{source.name}, row {number}: each row must be an object with named fields.")
    require_at_most(source.name, len({key for row in rows for key in row}), MOST_COLUMNS, "columns")
    return pd.DataFrame(rows, dtype=object)
