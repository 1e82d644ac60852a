"""A Parquet file as a frame. Its size once unpacked is measured first, since a few bytes can stand for gigabytes."""

import io
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow.compute
from pyarrow.parquet import ParquetFile

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.limits import MOST_COLUMNS, MOST_ROWS, require_at_most
from voirdire.core.formats.files.source import Source

_BYTES_PER_VALUE = 8
_ROWS_MEASURED_AT_ONCE = 64


def _dictionary_bytes(array: Any) -> int:
    """What the texts in `array`, however deeply nested, take once each is written out wherever it is used."""
    if pyarrow.types.is_dictionary(array.type):
        if not (pyarrow.types.is_string(array.type.value_type) or pyarrow.types.is_binary(array.type.value_type)):
            return 0
        lengths = pyarrow.compute.binary_length(array.dictionary).take(array.indices)
        return int(pyarrow.compute.sum(lengths).as_py() or 0)
    if pyarrow.types.is_struct(array.type):
        return sum(map(_dictionary_bytes, array.flatten()))
    return _dictionary_bytes(array.values) if pyarrow.types.is_nested(array.type) else 0


def _unpacked_sizes(data: bytes) -> Iterator[int]:
    """The parts of the file's size in memory, the cheapest to find first."""
    file = ParquetFile(io.BytesIO(data))
    in_dictionaries, by_prefix = set(), set()
    for group in map(file.metadata.row_group, range(file.num_row_groups)):
        yield group.total_byte_size
        for position in range(group.num_columns):
            chunk = group.column(position)
            yield chunk.num_values * max(_BYTES_PER_VALUE, file.schema.column(position).length)
            if "DELTA_BYTE_ARRAY" in chunk.encodings:
                by_prefix.add(chunk.path_in_schema)
            elif chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page:
                in_dictionaries.add(chunk.path_in_schema)
    for path in in_dictionaries:
        packed = ParquetFile(io.BytesIO(data), read_dictionary=[path])
        for group in range(file.num_row_groups):
            yield sum(_dictionary_bytes(part) for own in packed.read_row_group(group, [path]) for part in own.chunks)
    if by_prefix:
        yield from (batch.nbytes for batch in file.iter_batches(_ROWS_MEASURED_AT_ONCE, columns=list(by_prefix)))


def parquet_frame(source: Source) -> pd.DataFrame:
    """The rows of `source`, with nested fields as dicts and arrays."""
    try:
        file, unpacked = ParquetFile(io.BytesIO(source.data)), 0
        require_at_most(source.name, file.metadata.num_rows, MOST_ROWS, "rows")
        require_at_most(source.name, file.metadata.num_columns, MOST_COLUMNS, "columns")
        for size in _unpacked_sizes(source.data):
            source.allowance.count(("parquet", source.name), unpacked := unpacked + size)
        table = file.read()
        table.validate(full=True)
        frame = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise VoirdireError(f"{source.name} is a damaged Parquet file ({error}).") from error
    return frame.drop(columns="__index_level_0__", errors="ignore")
