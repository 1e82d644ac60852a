"""Small files that stand for large contents are refused, and empty space costs no memory."""

import gzip
import io
import json
import tracemalloc
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from helpers import read
from openpyxl.styles import Font

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files import limits, source


def peak_megabytes(content, name):
    read("item,judge,score\na,x,60\n")  # so that no import is counted
    tracemalloc.start()
    try:
        assert read(content, name).judgments["credence"].iloc[0] == 60
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_an_empty_cell_far_away_costs_nothing():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in (("item", "judge", "score"), ("a", "x", 60)):
        book.active.append(row)
    book.active["XFD2"].font = book.active["BXX50000"].font = Font(bold=True)
    book.save(buffer)
    assert peak_megabytes(buffer.getvalue(), "s.xlsx") < 10


def test_trailing_commas_cost_nothing():
    rows = "".join(f"t{number},x,60\n" for number in range(2000))
    assert peak_megabytes("item,judge,score" + "," * 2500 + "\n" + rows, "s.csv") < 10


@pytest.mark.parametrize("how", ["dictionary", "nested", "prefixes"])
def test_a_parquet_file_is_measured_as_it_unpacks(monkeypatch, how):
    monkeypatch.setattr(limits, "_MOST_UNPACKED_BYTES", 1_000_000)
    texts, buffer = ["x" * 10_000] * 200, io.BytesIO()
    options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"} if how == "prefixes" else {}
    pyarrow.parquet.write_table(pyarrow.table({"claim": [texts] if how == "nested" else texts}), buffer, **options)
    assert len(buffer.getvalue()) < 50_000
    with pytest.raises(VoirdireError, match="bytes once unpacked"):
        read(buffer.getvalue(), "s.parquet")


def test_gzip_and_aliases_are_measured_as_they_unpack(monkeypatch):
    quotes = ", ".join(["*text"] * 1000)
    with pytest.raises(VoirdireError, match="aliases repeat has more than"):
        read(f"credit: &text {'x' * 30_000}\ntrees: [{quotes}]", "t.yaml")
    monkeypatch.setattr(source, "MOST_BYTES", 10_000)
    with pytest.raises(VoirdireError, match="bytes once unpacked"):
        read(gzip.compress(bytes(20_000)), "s.csv.gz")


def test_a_repeated_key_is_found_among_many():
    keys = ",".join(f'"k{number}":0' for number in (*range(100_000), 99_999))
    with pytest.raises(VoirdireError, match="“k99999” twice"):
        read(f"[{{{keys}}}]", "s.json")


def test_a_tree_has_at_most_fifty_levels():
    def of_levels(levels):
        return "tree,step,parent,judge,credence\n" + "".join(f"t,{n + 1},{n or ''},x,50\n" for n in range(levels))

    assert read(of_levels(50)).depths == [50]
    with pytest.raises(VoirdireError, match="more than 50 levels"):
        read(of_levels(51))
    nested = "{claim: c, rebutting_claims: [" * 50 + "{claim: c}" + "]}" * 50
    with pytest.raises(VoirdireError, match="more than 50 levels"):
        read(f"trees: [{{tree: t, claim: c, depths: {{1: {nested.replace('claim: c, ', '', 1)}}}}}]", "t.yaml")


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def workbook_with(rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "text"
    book.save(buffer)
    parts = {name: zipfile.ZipFile(buffer).read(name) for name in zipfile.ZipFile(buffer).namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b"</sheetData>", rows + b"</sheetData>")
    return zipped(parts)


def parquet_of_one_long_text():
    column, buffer = pyarrow.DictionaryArray.from_arrays([0] * 1900, ["x" * 1_000_000]), io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"claim": column}), buffer, store_schema=False, compression="zstd")
    return buffer.getvalue()


SMALL_BUT_VAST = {
    "members.zip": lambda: zipped(dict.fromkeys(("a.csv.gz", "b.csv.gz"), gzip.compress(bytes(2**20)) * 150)),
    "row.xlsx": lambda: workbook_with(b"<row>" + b"<c/>" * 20_000_000 + b"</row>"),
    "rows.xlsx": lambda: workbook_with(b"<row/>" * 5_000_000),
    "dictionary.parquet": parquet_of_one_long_text,
    "nested.json": lambda: json.dumps([{"claim": "x" * 100_000, "all": [{"judge": "j", "score": 1}] * 4000}]).encode(),
}


@pytest.mark.parametrize("name", SMALL_BUT_VAST)
def test_a_small_file_that_stands_for_a_vast_one_is_refused_before_it_is_kept(name):
    content, held = SMALL_BUT_VAST[name](), pyarrow.default_memory_pool().max_memory()
    tracemalloc.start()
    with pytest.raises(
        VoirdireError, match=r"more than [\d,]+ (bytes once unpacked|cells in a row), which is the limit"
    ):
        read(content, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + pyarrow.default_memory_pool().max_memory() - held < 50e6
