"""DataFrames with fixed columns."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

# Column name -> (dtype, value where none is given).
Schema = Mapping[str, tuple[str, Any]]
TEXT = ("str", "")


@cache
def _empty(dtypes: tuple[tuple[str, str], ...]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes})


def conform(rows: Any, schema: Schema) -> pd.DataFrame:
    """Exactly the columns and types of `schema`, from any `rows` that make a DataFrame."""
    frame = pd.DataFrame(rows).reset_index(drop=True)
    if frame.shape == (0, 0):
        return _empty(tuple((name, dtype) for name, (dtype, _) in schema.items())).copy(deep=False)

    @cache  # absent columns that are alike share their memory until one is written to
    def filled(dtype: str, default: Any) -> pd.Series:
        return pd.Series([default], dtype=dtype).take(np.zeros(len(frame), np.intp)).set_axis(frame.index)

    columns = {}
    for name, (dtype, default) in schema.items():
        if (column := frame.get(name)) is None:
            columns[name] = filled(dtype, default)
        elif default is not None and column.hasnans:
            columns[name] = column.astype(object).fillna(default).astype(dtype)
        else:
            columns[name] = column if column.dtype == dtype else column.astype(dtype)
    return pd.DataFrame(columns, copy=False)


def is_among(texts: pd.Series, others: pd.Series) -> pd.Series:
    """As `isin`, which on Arrow's texts converts the `others` one at a time, and takes a second for 40,000."""
    return texts.astype(object).isin(others.astype(object))


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of `frame` as plain Python values, with None for a missing one."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
