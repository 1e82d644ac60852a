"""Credence cells as numbers from 0 to 100. A scale is never guessed."""

import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.columns import is_missing, numbers
from voirdire.core.formats.options import ImportOptions, parse_scale
from voirdire.core.formats.table import Table
from voirdire.core.words import count

_LARGEST_RATING_SCALE = 10


def _plain_numbers(cells: pd.Series) -> pd.Series:
    return numbers(cells).mask(cells.str.endswith("%"))


def scale_of(table: Table, columns: list[str], stated: str | None) -> tuple[float, float]:
    if stated:
        return parse_scale(stated)
    values = pd.concat([_plain_numbers(table.cells[column]) for column in columns]).dropna()
    if len(values) and values.max() <= _LARGEST_RATING_SCALE:
        likely = "0:1" if values.max() <= 1 else "1:5" if values.max() <= 5 else "0:10"
        raise NeedsDecision(
            f"The credences in {table.name} all lie between {values.min():g} and {values.max():g}. State their "
            f"scale: perhaps {likely}, or 0:100 to take them as they are.",
            "scale",
        )
    return 0, 100


def read_credences(table: Table, column: str, scale: tuple[float, float], options: ImportOptions) -> pd.Series:
    """NaN for a blank cell, and for a bad one that the user chose to skip."""
    cells, (low, high) = table.cells[column], scale
    values = numbers(cells)
    if scale != (0, 100):
        values = values.where(cells.str.endswith("%"), ((values - low) * 100 / (high - low)).round(9))
    bad = ~values.between(0, 100) & ~is_missing(cells)
    if not bad.any():
        return values
    remedy = options.decisions.get("bad_credences")
    if remedy is None:
        row = bad.idxmax()
        fault = "is not a number" if pd.isna(values[row]) else f"is outside the scale {low:g} to {high:g}"
        total = count(int(bad.sum()), "such cell")
        raise NeedsDecision(f"{table.place(row, column)} {fault} ({total} in this column).", "bad_credences")
    done = "clipped, or skipped if no number" if remedy == "clip" else "skipped"
    table.warnings.append(f"{count(int(bad.sum()), 'bad credence')} in “{column}” {done}.")
    return values.clip(0, 100) if remedy == "clip" else values.mask(bad)
