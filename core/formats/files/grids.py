"""Rows of text cells, before anyone knows which row is the header; and CSV and TSV as such rows.

A grid is a frame of the rows and columns that hold something, with "" for an empty cell. Its rows are numbered from 1,
as a spreadsheet shows them, and its columns from 0.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import compute

from voirdire.core.arrays import Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.limits import MOST_COLUMNS, MOST_ROWS, Allowance, require_at_most
from voirdire.core.formats.files.source import Source

MOST_EMPTY_CELLS = 100_000_000
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\ufeff\u200b"
_ROWS_PER_BATCH = 2_000
_CHARACTERS_PER_BLOCK = 20_000_000
_SAMPLE_CHARACTERS = 60_000
csv.field_size_limit(2**31 - 1)


class _StrayQuote(VoirdireError):
    """Delimited text that breaks the rules of quoting."""


def _block(rows: Sequence[Sequence[str]], numbers: Ints, guarded: bool) -> Any:
    """An Arrow table of the columns that hold something in these `rows`, with the rows' `numbers` under "row"."""
    block = {"row": pyarrow.array(numbers)}
    for place, texts in enumerate(zip_longest(*rows, fillvalue="")):
        if any(texts):
            cells = compute.utf8_trim(pyarrow.array(texts, pyarrow.large_string()), SPACES)
            if guarded and compute.starts_with(cells, "'").true_count:
                cells = compute.replace_substring_regex(cells, r"^'('*[=+\-@])", r"\1")
            block[str(place)] = cells
    return pyarrow.table(block)


def grid_of(
    name: str, rows: Iterable[Sequence[str]], allowance: Allowance | None = None, *, guarded: bool = False
) -> pd.DataFrame:
    """The grid of the file `name`. Only a batch of its `rows` is held at a time, within its `allowance`.

    `guarded` undoes the apostrophe that our exports put before text that a spreadsheet would run.
    """
    rows = map(tuple, rows)  # the garbage collector soon stops looking at tuples of texts, but never at lists
    blocks, places, read, height, characters, filled = [], set(), 0, 0, 0, 0
    while batch := list(islice(rows, _ROWS_PER_BATCH)):
        numbers, read = read + 1 + np.flatnonzero(list(map(any, batch))), read + len(batch)
        require_at_most(name, numbers.max(initial=0), MOST_ROWS, "rows")
        texts = list(filter(None, chain.from_iterable(batch)))
        size = sum(map(len, texts))
        height, characters, filled = height + len(numbers), characters + size, filled + len(texts)
        (allowance or Allowance(name)).count(("texts", name), characters)  # one long text can be repeated
        # A block is copied once while it is made, so long texts go into several.
        kept, step = list(filter(any, batch)), max(1, len(batch) * _CHARACTERS_PER_BLOCK // (size + 1))
        for start in range(0, len(kept), step):
            blocks.append(_block(kept[start : start + step], numbers[start : start + step], guarded))
            places.update(blocks[-1].column_names[1:])
        require_at_most(name, len(places), MOST_COLUMNS, "columns")
        require_at_most(name, height * len(places) - filled, MOST_EMPTY_CELLS, "empty cells among its rows and columns")
    if not height:
        return pd.DataFrame()
    grid = pyarrow.concat_tables(blocks, promote_options="default").to_pandas().set_index("row").rename_axis(None)
    grid = grid.rename(columns=int).sort_index(axis=1).fillna("")
    holds = (grid != "").to_numpy(bool)  # a cell of spaces has only now become empty
    return grid.loc[holds.any(axis=1), holds.any(axis=0)]


def _delimiter(sample: str) -> str:
    """The one that splits the greatest share of rows into the same number of cells."""

    def regularity(delimiter: str) -> tuple[float, int]:
        # A share, since a wrong delimiter makes more rows: it breaks up the quoted cells that have several lines.
        rows = list(islice(filter(None, csv.reader(io.StringIO(sample), delimiter=delimiter)), 50))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return (widths.total() + max(widths.values(), default=0)) / max(len(rows), 1), max(widths, default=0)

    return max("\t;,|", key=regularity)


def text_grid(source: Source) -> pd.DataFrame:
    """The cells of a `source` that is delimited text."""
    with source.stream() as stream:
        sample = stream.read(_SAMPLE_CHARACTERS)
    declared = re.match(r'"?sep=(.)"?\n', sample)
    delimiter = declared[1] if declared else _delimiter(sample)
    spaced_quote = re.compile(rf'" +(?={re.escape(delimiter)}|$)', re.M)

    def read(lines: Iterable[str], quoting: Any = csv.QUOTE_MINIMAL) -> pd.DataFrame:
        lines = chain(["\n"], islice(lines, 1, None)) if declared else lines
        reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
        try:
            return grid_of(source.name, reader, guarded=True)
        except csv.Error as error:
            fault = f"{source.name} has a stray or unclosed quotation mark at or before line {reader.line_num}."
            raise _StrayQuote(fault) from error

    with source.stream() as stream, suppress(_StrayQuote):
        return read(stream)
    # Tab-separated files often use no quoting at all; others may have spaces after a closing quote.
    with source.stream() as stream:
        if delimiter == "\t" and not spaced_quote.search(source.text):
            return read(stream, csv.QUOTE_NONE)
        return read(spaced_quote.sub('"', line) for line in stream)
