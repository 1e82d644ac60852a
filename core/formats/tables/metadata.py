"""Columns that play no role, kept as the metadata of trees or of steps."""

from collections.abc import Sequence

import pandas as pd

from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.columns import METADATA_PREFIXES, is_constant
from voirdire.core.studies.schema import metadata_text

TREE_PREFIX, STEP_PREFIX = METADATA_PREFIXES
ROW_NUMBERS = ("index", "level0", "row", "unnamed0", "")


def metadata_key(column: str) -> str:
    """The name under which a `column` is kept."""
    return column.removeprefix(TREE_PREFIX).removeprefix(STEP_PREFIX)


def metadata_columns(table: Table, unused: Sequence[str], groups: pd.Series) -> list[str]:
    """Those of the `unused` columns of `table` that hold something, and are constant within each of the `groups`."""
    names = [name for name in unused if header_key(name) not in ROW_NUMBERS]
    return [name for name in names if (table.cells[name] != "").any() and is_constant(table.cells[name], groups)]


def metadata_cells(table: Table, names: Sequence[str], groups: pd.Series) -> list[str]:
    """For each of the `groups` in order of first appearance, its values in the columns `names` of `table`."""
    cells = table.cells[sorted(names, key=metadata_key)]
    values = cells.mask(cells == "").groupby(groups, sort=False).first().fillna("")
    keys = list(map(metadata_key, values.columns))
    return [metadata_text(dict(zip(keys, row, strict=True))) for row in values.to_numpy().tolist()]


def metadata_of_rows(table: Table, unused: Sequence[str]) -> dict[int, dict[str, str]]:
    """By row of `table`, what its `unused` columns hold."""
    found: dict[int, dict[str, str]] = {}
    for row, column, cell in table.filled([n for n in unused if header_key(n) not in ROW_NUMBERS]).itertuples():
        found.setdefault(row, {})[metadata_key(column)] = cell
    return found
