"""CSV, TSV and XLSX as a grid of text cells, before anyone knows which row is the header."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.source import MOST_COLUMNS, MOST_ROWS, MOST_UNPACKED_BYTES, Source, require_at_most
from voirdire.core.words import listing

_ROWS_PER_BATCH = 20_000
_SAMPLE_CHARACTERS = 60_000
csv.field_size_limit(2**31 - 1)


def _grid(name: str, rows: Iterable[Sequence[str]]) -> pd.DataFrame:
    """Indexed by row number, as a spreadsheet shows it."""
    rows, batches, total = iter(rows), [pd.DataFrame()], 0
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        total += len(batch)
        require_at_most(name, total, MOST_ROWS, "rows")
        require_at_most(name, width := max(map(len, batch)), MOST_COLUMNS, "columns")
        padded = [row if len(row) == width else [*row, *[""] * (width - len(row))] for row in batch]
        batches.append(pd.DataFrame(padded, dtype="str"))
    grid = pd.concat(batches, ignore_index=True).astype("str").fillna("")
    return grid.set_axis(grid.index + 1)


def _delimiter(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""

    def regularity(delimiter: str) -> tuple[int, int]:
        rows = list(islice(csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=delimiter), 50))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return sum(widths.values()) + max(widths.values(), default=0), max(widths, default=0)

    return max("\t;,|", key=regularity)


def _lines(text: str) -> Iterator[str]:
    # io.StringIO would hold a second copy of the text, at four bytes a character.
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def text_grid(source: Source) -> pd.DataFrame:
    text = source.text
    if declared := re.match(r'"?sep=(.)"?\n', text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = _delimiter(text)

    def read(content: str, quoting: Any = csv.QUOTE_MINIMAL) -> pd.DataFrame:
        reader = csv.reader(_lines(content), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
        try:
            return _grid(source.name, reader)
        except csv.Error as error:
            raise VoirdireError(
                f"{source.name} has a stray or unclosed quotation mark at or before line {reader.line_num}."
            ) from error

    try:
        grid = read(text)
    except VoirdireError as error:
        if not isinstance(error.__cause__, csv.Error):
            raise
        # Tab-separated files often use no quoting at all; others may have spaces after a closing quote.
        unspaced = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.M)
        grid = read(text, csv.QUOTE_NONE) if delimiter == "\t" and unspaced == text else read(unspaced)
    return grid.apply(_without_formula_guard)


def _without_formula_guard(cells: pd.Series) -> pd.Series:
    """Undo the apostrophe that our exports put before text that a spreadsheet would run."""
    return cells.str.replace(r"^'('*[=+\-@])", r"\1", regex=True) if cells.str.startswith("'").any() else cells


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")
    shown = cell.number_format or ""
    if "%" in re.sub(r'"[^"]*"|\\.', "", shown):
        return f"{round(value * 100, 10)}%"
    if value == int(value):
        return str(int(value)).zfill(len(shown) if set(shown) == {"0"} else 0)
    return str(value)


def sheet_grids(source: Source, sheet: str | None) -> dict[str, pd.DataFrame]:
    """The grid of each visible sheet that holds anything, or of the one that is named."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        require_at_most(source.name, unpacked, MOST_UNPACKED_BYTES, "bytes once unpacked")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
            if sheet and sheet not in book.sheetnames:
                raise NeedsDecision(
                    f"{source.name} has no sheet “{sheet}”. It has: {listing(book.sheetnames)}.", "sheet"
                )
            grids = {}
            for page in book.worksheets:
                if page.title == sheet or (not sheet and page.sheet_state == "visible"):
                    page.reset_dimensions()
                    grids[page.title] = _grid(source.name, ([_cell_text(c) for c in row] for row in page.iter_rows()))
    except VoirdireError:
        raise
    except Exception as error:  # openpyxl and zipfile raise a dozen kinds on a damaged file
        raise VoirdireError(f"{source.name} is damaged, or is not an Excel workbook ({error}).") from error
    return {title: grid for title, grid in grids.items() if (grid != "").any(axis=None)}
