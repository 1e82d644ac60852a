import io

import openpyxl
import pandas as pd
import pytest

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.files.workbooks import sheet_grids
from voirdire.core.formats.writers.xlsx import xlsx_bytes


def cells_of(frame):
    return list(openpyxl.load_workbook(io.BytesIO(xlsx_bytes(frame))).active.columns)


def test_text_stays_text():
    texts = ["=1+1", "{=SUM(A1)}", "http://example.org", "#N/A", "007", "<r><t>x</t></r>", "_x0041_", " a\nb "]
    [cells] = cells_of(pd.DataFrame({"=A1": texts}))
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(t, "s", None) for t in ["=A1", *texts]]


def test_numbers_keep_every_digit_and_blanks_stay_blank():
    frame = pd.DataFrame({"p": [87.5, 100 / 3, None], "n": [1, 2, 3], "ok": pd.array([True, None, False])})
    values = [[cell.value for cell in column[1:]] for column in cells_of(frame)]
    assert repr(values) == repr([[87.5, "33.333333333333336", None], [1, 2, 3], [True, None, False]])


def test_every_line_end_comes_back_as_one():
    [grid] = sheet_grids(Source("a.xlsx", xlsx_bytes(pd.DataFrame({"a": ["b\r\nc\rd"]})))).values()
    assert grid[0].tolist() == ["a", "b\nc\nd"]


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384, "\x07"], ids=["long", "emoji", "bell"])
def test_a_text_that_would_not_survive_is_refused(text):
    with pytest.raises(VoirdireError, match="Excel cannot hold"):
        xlsx_bytes(pd.DataFrame({"a": [text]}))
