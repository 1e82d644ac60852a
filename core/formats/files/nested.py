"""JSON's values as rows of text cells. A field inside an object gets a dotted name, such as `result.score`."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source

Record = dict[str, Any]


def cell_text(value: Any) -> str:
    """Any `value` as a cell: a list or an object as JSON, a whole number without ".0", and a missing one as ""."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON can spell half a pair
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | dict):
        spelt = json.dumps(value, ensure_ascii=False, default=lambda inner: getattr(inner, "tolist", inner.__str__)())
        return cell_text(spelt)
    return "" if pd.isna(value) else str(value).removesuffix(".0")


def flattened(record: Mapping[str, Any], stays_whole: Callable[[str], bool] = lambda _: False) -> Record:
    """`record` with dotted names in place of its objects, except those whose name `stays_whole`."""
    flat: Record = {}
    waiting = list(record.items())[::-1]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict) and not stays_whole(name):
            waiting += [(f"{name}.{inner}", content) for inner, content in reversed(value.items())]
        else:
            flat[name] = value
    return flat


def _objects(value: Any) -> list[Record]:
    items = value.tolist() if hasattr(value, "tolist") else value
    return items if isinstance(items, list) and all(isinstance(item, dict) for item in items) else []


def unnested(record: Record, holds_rows: Callable[[Record], bool]) -> Iterator[Record]:
    """A flat `record` as itself, or as one row for each object in its one list of objects that `holds_rows`."""
    lists = [name for name, value in record.items() if any(holds_rows(flattened(o)) for o in _objects(value)[:1])]
    if len(lists) != 1 or holds_rows(record):
        yield record
        return
    shared = {name: value for name, value in record.items() if name != lists[0]}
    for inner in _objects(record[lists[0]]):
        yield shared | flattened({lists[0]: inner})


def json_rows(source: Source) -> list[Record]:
    """The rows of `source`: a list, JSON Lines, an object around one list, or pandas' objects of columns."""
    rows = source.json_values(numbers_as_text=True)
    if len(rows) == 1 and isinstance(rows[0], list):
        rows = rows[0]
    elif len(rows) == 1 and isinstance(document := rows[0], dict):
        lists = [value for value in document.values() if isinstance(value, list) and value]
        of_objects = [value for value in lists if isinstance(value[0], dict)]
        if len(of_objects) == 1 and "question" not in document:
            rows = of_objects[0]
        elif all(isinstance(column, dict) for column in document.values()):
            by_index: dict[str, Record] = {}
            for name, column in document.items():
                for index, value in column.items():
                    by_index.setdefault(index, {})[name] = value
            rows = list(by_index.values())
        elif len(lists) == len(document) and len(set(map(len, lists))) == 1:
            rows = [dict(zip(document, values, strict=True)) for values in zip(*lists, strict=True)]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise VoirdireError(f"{source.name}, row {number}: each row must be an object with named fields.")
    return rows
