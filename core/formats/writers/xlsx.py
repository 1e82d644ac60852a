"""A frame as an Excel workbook of one sheet.

The XML is put together a column at a time. Libraries make an object of every cell, which takes over ten times as long.
"""

import io
import re
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.words import shorten

_MOST_ROWS = 1_048_576
_LONGEST_TEXT = 32_767
_ROWS_AT_ONCE = 20_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_SHEET, _TEXTS = "worksheets/sheet1.xml", "sharedStrings.xml"


def _relations(targets: dict[str, str]) -> str:
    numbered = enumerate(targets.items(), 1)
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATION}/{kind}" Target="{to}"/>' for n, (kind, to) in numbered
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


_FIXED_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/{_SHEET}" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/{_TEXTS}" ContentType="{_TYPE}.sharedStrings+xml"/></Types>',
    "_rels/.rels": _relations({"officeDocument": "xl/workbook.xml"}),
    "xl/_rels/workbook.xml.rels": _relations({"worksheet": _SHEET, "sharedStrings": _TEXTS}),
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}">'
    '<sheets><sheet name="judgments" sheetId="1" r:id="rId1"/></sheets></workbook>',
}


def require_fits_excel(frame: pd.DataFrame) -> None:
    """Refuse a `frame` with more rows, or with a text, than a sheet can hold."""
    if len(frame) >= _MOST_ROWS:
        raise VoirdireError(f"Excel holds {_MOST_ROWS:,} rows, and this has {len(frame):,}. Export .csv or .json.")
    for texts in (frame.columns, *(column.dropna().unique() for _, column in frame.select_dtypes("str").items())):
        for text in texts:
            if len(text) > _LONGEST_TEXT or _NOT_IN_XML.search(text):
                raise VoirdireError(f"Excel cannot hold the text {shorten(text, 40)!r}. Export .csv or .json.")


def _cell(value: object, texts: dict[str, int]) -> str:
    """What follows a cell's address. Text goes into `texts`, and so is never run as a formula."""
    if isinstance(value, bool):
        return f' t="b"><v>{int(value)}</v></c>'
    # As a number, a float with more than 15 digits would lose the last ones in Excel.
    if isinstance(value, int) or (isinstance(value, float) and float(f"{value:.15g}") == value):
        return f"><v>{value}</v></c>"
    return f' t="s"><v>{texts.setdefault(str(value), len(texts))}</v></c>' if value != "" else ""


def _rows(frame: pd.DataFrame, first_row: int, texts: dict[str, int]) -> bytes:
    from openpyxl.utils import get_column_letter

    numbers = [str(number) for number in range(first_row, first_row + len(frame))]
    columns = [[f'<row r="{number}">' for number in numbers]]
    for position, (_, column) in enumerate(frame.items(), 1):
        codes, distinct = column.factorize()
        letter, cells = get_column_letter(position), [*(_cell(value, texts) for value in distinct.tolist()), ""]
        own = zip(numbers, np.array(cells, dtype=object)[codes], strict=True)
        columns.append([cell and f'<c r="{letter}{number}"{cell}' for number, cell in own])
    return "".join(f"{''.join(row)}</row>" for row in zip(*columns, strict=True)).encode()


def xlsx_bytes(frame: pd.DataFrame) -> bytes:
    """`frame` under a row of its columns' names."""
    require_fits_excel(frame)
    buffer, texts = io.BytesIO(), dict[str, int]()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, xml in _FIXED_PARTS.items():
            archive.writestr(name, xml)
        with archive.open(f"xl/{_SHEET}", "w") as sheet:
            sheet.write(f"<worksheet {_MAIN}><sheetData>".encode() + _rows(pd.DataFrame([frame.columns]), 1, texts))
            for start in range(0, len(frame), _ROWS_AT_ONCE):
                sheet.write(_rows(frame.iloc[start : start + _ROWS_AT_ONCE], start + 2, texts))
            sheet.write(b"</sheetData></worksheet>")
        # Excel reads _x0041_ as a character's code, unless its underscore is itself written so.
        guarded = (re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", escape(text)) for text in texts)
        items = "".join(f'<si><t xml:space="preserve">{text}</t></si>' for text in guarded)
        archive.writestr(f"xl/{_TEXTS}", f"<sst {_MAIN}>{items}</sst>")
    return buffer.getvalue()
