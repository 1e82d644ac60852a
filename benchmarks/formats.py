"""Writing a workbook, and reading a sparse wide table."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

from voirdire.benchmarks.measuring import Comparison, seconds
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reading import read_study
from voirdire.core.formats.writers.export import study_table
from voirdire.core.formats.writers.xlsx import xlsx_bytes
from voirdire.core.trees.simulation import simulate

_BASELINE_SHARE = 20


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
    baseline = _BASELINE_SHARE * seconds(lambda: part.to_excel(io.BytesIO(), index=False, engine="openpyxl"))
    yield Comparison(f"XLSX export of {len(table):,} judgments", seconds(lambda: xlsx_bytes(table)), baseline, 1)

    wide = _sparse_table(items=2_000, judges=1_900, each=3)
    ours = seconds(lambda: read_study(Source("wide.csv", wide)))
    plain = seconds(lambda: pd.read_csv(io.BytesIO(wide), dtype="str").melt("item").dropna())
    yield Comparison("Import of a wide table of 1,900 judges and 6,000 ratings", ours, plain, 3)
