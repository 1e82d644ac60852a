"""The sheets of an Excel workbook as grids."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files.archives import opened
from voirdire.core.formats.files.grids import grid_of
from voirdire.core.formats.files.limits import MOST_ROWS, require_at_most
from voirdire.core.formats.files.source import Source
from voirdire.core.words import listing

_BYTES_PER_CELL = 100
_WIDEST_ROW = 16_384  # Excel's own limit


def _count_cells(source: Source) -> None:
    """openpyxl makes an object of every cell and row that a sheet spells out, be it empty or not."""
    archive = opened(source)
    for name in archive.namelist():
        cells = rows = 0
        with archive.open(name) as stream:
            while "worksheets/" in name and (part := stream.read(2**20)):
                cells += sum(part.count(opening + b"c" + end) for opening in (b"<", b":") for end in (b" ", b"/"))
                cells, rows = (
                    cells + part.count(b"<c>"),
                    rows + part.count(b"row ") + part.count(b"row>") + part.count(b"row/"),
                )
                source.allowance.count(("cells", source.name, name), _BYTES_PER_CELL * (cells + rows))
                require_at_most(source.name, cells // (rows + 1), _WIDEST_ROW, "cells in a row")


@contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    import openpyxl

    try:
        _count_cells(source)
        with warnings.catch_warnings(action="ignore"):
            yield openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    except VoirdireError:
        raise
    except Exception as error:  # openpyxl and zipfile raise a dozen kinds on a damaged file
        raise VoirdireError(f"{source.name} is damaged, or is not an Excel workbook ({error}).") from error


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return re.sub(r"(_x000D_|\r)+\n?", "\n", str(value))
    shown = cell.number_format or ""
    if "%" in shown and "%" in re.sub(r'"[^"]*"|\\.', "", shown):
        return f"{round(value * 100, 10)}%"
    if value == int(value):
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
    return str(value)


def _rows(name: str, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # they count cells that are only formatted, and some programs write wrong ones
    for number, row in enumerate(sheet.iter_rows(), 1):
        require_at_most(name, number, MOST_ROWS, "rows")
        texts = {cell.column: _cell_text(cell) for cell in row if cell.value is not None}
        yield [texts.get(column, "") for column in range(1, max(texts, default=0) + 1)]


def sheet_grids(source: Source, sheet: str | None = None) -> dict[str, pd.DataFrame]:
    """By title, each visible sheet of `source` that holds anything, or only the `sheet` that is named."""

    def parse() -> dict[str, pd.DataFrame]:
        with _workbook(source) as book:
            if sheet and sheet not in book.sheetnames:
                sheets = listing(book.sheetnames)
                raise NeedsDecision(f"{source.name} has no sheet “{sheet}”. It has: {sheets}.", "sheet")
            wanted = [s for s in book.worksheets if s.title == sheet or (not sheet and s.sheet_state == "visible")]
            grids = {page.title: grid_of(source.name, _rows(source.name, page), source.allowance) for page in wanted}
        return {title: grid for title, grid in grids.items() if len(grid)}

    return source.remembered(("sheets", sheet), parse)
