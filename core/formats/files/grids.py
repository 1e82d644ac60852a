"""Rows of text cells, before anyone knows which row is the header; and CSV and TSV as such rows."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow

from voirdire.core.arrays import Bools, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import MOST_COLUMNS, MOST_ROWS, MOST_UNPACKED_BYTES, Source, require_at_most

MOST_EMPTY_CELLS = 100_000_000
_ROWS_PER_BATCH = 4_000
_SAMPLE_CHARACTERS = 60_000
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Grid:
    """Only the cells that hold something, so that memory follows the content.

    The arrays are parallel and in the order of the rows. Rows are numbered from 1, as a spreadsheet shows them.
    """

    name: str
    rows: Ints
    columns: Ints
    texts: pd.Series

    def only(self, kept: Bools) -> Grid:
        """The cells where `kept` is true."""
        if kept.all():
            return self
        return Grid(self.name, self.rows[kept], self.columns[kept], self.texts[kept].reset_index(drop=True))

    def first_rows(self, most: int) -> dict[int, dict[int, str]]:
        """Row -> column -> text, for the first `most` rows that hold something."""
        found, start = dict[int, dict[int, str]](), 0
        while start < len(self.rows) and len(found) < most:
            end = int(np.searchsorted(self.rows, self.rows[start], "right"))
            found[int(self.rows[start])] = dict(
                zip(self.columns[start:end].tolist(), self.texts[start:end], strict=True)
            )
            start = end
        return found

    def frame(self, columns: Sequence[int], names: Sequence[str]) -> pd.DataFrame:
        """These `columns` under these `names`, with "" for an empty cell, and indexed by row number."""
        starts_row = np.diff(self.rows, prepend=0) > 0
        numbers, row_of = self.rows[starts_row], np.cumsum(starts_row) - 1
        cells_of = pd.Series(self.columns).groupby(self.columns).indices
        empty_cells = len(numbers) * len(cells_of) - len(self.rows)
        require_at_most(self.name, empty_cells, MOST_EMPTY_CELLS, "empty cells among its rows and columns")
        texts = pyarrow.table({"": pd.concat([self.texts, pd.Series([""], dtype="str")])})[0].combine_chunks()

        def column(cells: Ints) -> Any:
            places = np.full(len(numbers), len(self.texts))
            places[row_of[cells]] = cells
            return pd.array(texts.take(places), dtype="str")

        blank = column(np.array([], dtype=int))
        arrays = [column(cells_of[number]) if number in cells_of else blank for number in columns]
        return pd.DataFrame(dict(zip(names, arrays, strict=True)), index=numbers, copy=False)


# Some cells: their rows, their columns and their texts.
_Batch = tuple[Ints, Ints, list[str]]


def _joined(name: str, batches: Iterable[_Batch]) -> Grid:
    parts = [Grid(name, np.zeros(0, np.int32), np.zeros(0, np.int32), pd.Series(dtype="str"))]
    for rows, columns, texts in batches:
        require_at_most(name, int(rows.max(initial=0)), MOST_ROWS, "rows")
        cells = (
            pd.Series(pyarrow.array(texts, pyarrow.large_string()), dtype="str").str.strip().str.strip("\ufeff\u200b")
        )
        part = Grid(name, rows.astype(np.int32), columns.astype(np.int32), cells)
        parts.append(part.only((cells != "").to_numpy()))
    places = np.concatenate([part.columns for part in parts])
    require_at_most(name, len(pd.unique(places)), MOST_COLUMNS, "columns")
    filled = pd.concat([part.texts for part in parts], ignore_index=True)
    return Grid(name, np.concatenate([part.rows for part in parts]), places, filled)


def grid_of(name: str, rows: Iterable[tuple[int, Sequence[int], Sequence[str]]]) -> Grid:
    """The grid of the file `name`. Each of the `rows` is its number, and its cells' columns and texts."""

    def batches(rest: Iterator[tuple[int, Sequence[int], Sequence[str]]]) -> Iterator[_Batch]:
        characters = 0  # a workbook can show one long text in a million cells
        while batch := list(islice(rest, _ROWS_PER_BATCH)):
            numbers, columns, texts = zip(*batch, strict=True)
            characters += sum(map(len, chain.from_iterable(texts)))
            require_at_most(name, characters, MOST_UNPACKED_BYTES, "characters")
            places = np.fromiter(chain.from_iterable(columns), int)
            yield np.repeat(numbers, list(map(len, texts))), places, list(chain.from_iterable(texts))

    return _joined(name, batches(iter(rows)))


def _whole_rows(rows: Iterator[list[str]]) -> Iterator[_Batch]:
    """From rows that hold every cell, empty or not."""
    first = 1
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        ends, texts = np.cumsum(list(map(len, batch))), list(chain.from_iterable(batch))
        filled = np.flatnonzero(np.fromiter(map(len, texts), int, len(texts)))
        row = np.searchsorted(ends, filled, "right")
        yield first + row, filled - np.append(0, ends)[row], list(filter(None, texts))
        first += len(batch)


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


def text_grid(source: Source) -> Grid:
    """The cells of a `source` that is delimited text."""
    text = source.text
    if declared := re.match(r'"?sep=(.)"?\n', text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = _delimiter(text)

    def read(content: str, quoting: Any = csv.QUOTE_MINIMAL) -> Grid:
        reader = csv.reader(_lines(content), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
        try:
            return _joined(source.name, _whole_rows(reader))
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
    return Grid(grid.name, grid.rows, grid.columns, _without_formula_guard(grid.texts))


def _without_formula_guard(cells: pd.Series) -> pd.Series:
    """Undo the apostrophe that our exports put before text that a spreadsheet would run."""
    return cells.str.replace(r"^'('*[=+\-@])", r"\1", regex=True) if cells.str.startswith("'").any() else cells
