import math

import pandas as pd
import pytest

from voirdire.core import words
from voirdire.core.errors import VoirdireError
from voirdire.core.where import describe_where, matching_rows, parse_where


def test_every_small_fraction_rounds_its_half_up():
    for total in range(1, 201):
        for hits in range(total + 1):
            assert words.decimal(hits / total) == f"{(200 * hits + total) // (2 * total) / 100:.2f}"
    assert words.decimal(3 / 24) == "0.13"


def test_formatters():
    assert [words.decimal(value) for value in (None, math.nan, -0.001, -0.125)] == [*["undefined"] * 2, "0.00", "-0.13"]
    assert (words.percent(0.145), words.signed(0.005), words.signed(-0.001)) == ("15%", "+0.01", "+0.00")
    assert (words.plain(60.0), words.plain(58.745), words.plain(100, 0)) == ("60", "58.75", "100")
    assert (words.significant(0.0565), words.significant(1e-4), words.significant(0)) == ("0.057", "0.0001", "0")
    assert (words.interval(0.5, 0.125, 1), words.interval(0.5, None, None)) == ("0.50 (0.13–1.00)", "0.50")
    assert words.difference(0.07, -0.09, 0.23) == "+0.07 (-0.09 to +0.23)"
    assert words.difference(0.04, -0.0012, 0.09) == "+0.04 (-0.0012 to +0.09)"


def test_values_of_one_column_are_alternatives_and_columns_must_all_match():
    metadata = pd.DataFrame({"set": ["a", "b", "c", "a"], "year": ["1", "1", "1", "x=2"]})
    where = parse_where(["set=a", "set = b", "year=1"])
    assert where == parse_where({"set": ["a", "b"], "year": 1})
    assert describe_where(where) == "set is a or b, and year is 1"
    assert matching_rows(metadata, where).tolist() == [True, True, False, False]
    assert matching_rows(metadata, parse_where("year=x=2")).tolist() == [False, False, False, True]
    for text, cause in (("set", "COLUMN=VALUE"), ("sett=a", "Columns: set, year"), ("set=z", "Values: a, b, c")):
        with pytest.raises(VoirdireError, match=cause):
            matching_rows(metadata, parse_where(text))
