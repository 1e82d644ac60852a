"""A frame as an Excel workbook of one sheet."""

import io
import re

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.words import shorten

_MOST_ROWS = 1_048_576
_LONGEST_TEXT = 32_767  # in UTF-16, where an emoji counts twice
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def require_fits_excel(frame: pd.DataFrame) -> None:
    """Refuse a `frame` with more rows, or with a text, than a sheet can hold."""
    if len(frame) >= _MOST_ROWS:
        raise VoirdireError(f"Excel holds {_MOST_ROWS:,} rows, and this has {len(frame):,}. Export .csv or .json.")
    for texts in (frame.columns, *(column.dropna().unique() for _, column in frame.select_dtypes("str").items())):
        for text in texts:
            if len(text.encode("utf-16-le")) > 2 * _LONGEST_TEXT or _NOT_IN_XML.search(text):
                raise VoirdireError(f"Excel cannot hold the text {shorten(text, 40)!r}. Export .csv or .json.")


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    """`frame` under a row of its columns' names."""
    from xlsxwriter import Workbook

    require_fits_excel(frame)
    with Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("judgments")
        for place, (name, column) in enumerate(frame.items()):
            for row, value in enumerate([name, *column.astype(object).fillna("")]):
                # As a number, a float with more than 15 digits would lose the last ones in Excel.
                if isinstance(value, int) or (isinstance(value, float) and float(f"{value:.15g}") == value):
                    sheet.write(row, place, value)
                elif value != "":
                    sheet.write_string(row, place, str(value))  # `write` would take some texts for formulas or links
    return buffer.getvalue()
