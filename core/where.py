"""Narrowing items by their metadata, as `--where` and the pages' filter do."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools
from voirdire.core.errors import VoirdireError
from voirdire.core.words import listing

# (column, value) pairs. An item must have one of the values given for each column that is named.
Where = tuple[tuple[str, str], ...]
Conditions = str | Mapping[str, object] | Iterable[str | tuple[str, str]]


def parse_where(conditions: Conditions) -> Where:
    """From `conditions` given as "COLUMN=VALUE" texts, as pairs, or as a mapping to a value or a list of values."""
    if isinstance(conditions, Mapping):
        lists = {name: v if isinstance(v, list | tuple | set) else [v] for name, v in conditions.items()}
        conditions = [(name, str(value)) for name, values in lists.items() for value in values]
    pairs = []
    for condition in [conditions] if isinstance(conditions, str) else conditions:
        if isinstance(condition, str) and "=" not in condition:
            raise VoirdireError(f"A filter is COLUMN=VALUE, not “{condition}”.")
        column, value = condition.split("=", 1) if isinstance(condition, str) else condition
        pairs.append((column.strip(), str(value).strip()))
    return tuple(dict.fromkeys(pairs))


def where_texts(where: Where) -> list[str]:
    """`where` as a command or a URL holds it."""
    return [f"{column}={value}" for column, value in where]


def values_by_column(where: Where) -> dict[str, list[str]]:
    """The values that `where` allows in each column that it names."""
    return {column: [value for name, value in where if name == column] for column, _ in where}


def describe_where(where: Where) -> str:
    """`where` in words: "subset is Natural or Manual, and year is 2020"."""
    return ", and ".join(
        f"{column} is {' or '.join(value or 'empty' for value in values)}"
        for column, values in values_by_column(where).items()
    )


def matching_rows(metadata: pd.DataFrame, where: Where) -> Bools:
    """Which rows of `metadata`, one an item, meet `where`. A column or a value that no item has is an error."""
    matches = np.ones(len(metadata), dtype=bool)
    for column, values in values_by_column(where).items():
        if column not in metadata:
            known = f"Columns: {listing(metadata.columns, 20)}." if len(metadata.columns) else "It has no metadata."
            raise VoirdireError(f"The data has no column “{column}” to filter by. {known}")
        texts = metadata[column].fillna("").astype("str")
        if unknown := [value for value in values if not (texts == value).any()]:
            found = listing(sorted(set(texts) - {""}), 12)
            raise VoirdireError(f"Nothing has “{unknown[0]}” as its {column}. Values: {found}.")
        matches &= texts.isin(values).to_numpy()
    return matches
