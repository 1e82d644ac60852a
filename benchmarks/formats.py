"""Writing a workbook, and reading a sparse wide table."""

import io
import time
from collections.abc import Iterator
from functools import partial
from timeit import timeit

import numpy as np
import pandas as pd

from voirdire.benchmarks.measuring import Comparison
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reading import read_study
from voirdire.core.formats.writers.export import study_table
from voirdire.core.formats.writers.xlsx import xlsx_bytes
from voirdire.core.trees.simulation import simulate

_BASELINE_SHARE = 20
_seconds = partial(timeit, timer=time.process_time, number=1)


def _sparse_table(items: int, judges: int, each: int) -> bytes:
    chance = np.random.default_rng(0)
    cells = np.full((items, judges), "", dtype=object)
    for row in cells:
        row[chance.choice(judges, each, replace=False)] = chance.integers(20, 101, each).astype(str)
    rows = (f"t{number},{','.join(row)}" for number, row in enumerate(cells))
    return "\n".join(["item," + ",".join(f"J{judge}" for judge in range(judges)), *rows]).encode()


def reading_and_writing() -> Iterator[Comparison]:
    """Against pandas. Its workbook is timed on a twentieth of the rows, and scaled up."""
    table = study_table(simulate(trees=10_000, steps=4, judges=5))
    part = table.head(len(table) // _BASELINE_SHARE)
    baseline = _BASELINE_SHARE * _seconds(lambda: part.to_excel(io.BytesIO(), index=False, engine="openpyxl"))
    yield Comparison(f"XLSX export of {len(table):,} judgments", _seconds(lambda: xlsx_bytes(table)), baseline, 1)

    wide = _sparse_table(items=2_000, judges=1_900, each=3)
    ours = _seconds(lambda: read_study(Source("wide.csv", wide)))
    plain = _seconds(lambda: pd.read_csv(io.BytesIO(wide), dtype="str").melt("item").dropna())
    yield Comparison("Import of a wide table of 1,900 judges and 6,000 ratings", ours, plain, 3)
