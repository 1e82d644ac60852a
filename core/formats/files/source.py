"""A file's name and bytes, wherever they came from, and the limits on what is read."""

from __future__ import annotations

import codecs
import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from voirdire.core.errors import VoirdireError

MOST_BYTES = 1_000_000_000
MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_LEVELS = 50
CHUNK_BYTES = 2**20

Result = TypeVar("Result")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def require_at_most(name: str, number: int, limit: int, unit: str) -> None:
    """Refuse the file `name` if its `number` of `unit` is over the `limit`."""
    if number > limit:
        raise VoirdireError(f"{name} has more than {limit:,} {unit}, which is the limit. Split it.")


def _gunzipped(name: str, data: bytes) -> bytes:
    try:
        # Measured before it is kept, so that a file that is refused takes no memory.
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(CHUNK_BYTES):
                require_at_most(name, stream.tell(), MOST_BYTES, "bytes once unpacked")
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise VoirdireError(f"{name} is a damaged gzip file ({error}).") from error


@dataclass(frozen=True)
class Source:
    """A file, unpacked if it was gzipped. `folder` is the name of the one that held it, where that is known."""

    name: str
    data: bytes
    folder: str = ""
    _parsed: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        require_at_most(self.name, len(self.data), MOST_BYTES, "bytes")
        if self.data.startswith(b"\x1f\x8b"):
            object.__setattr__(self, "data", _gunzipped(self.name, self.data))
            object.__setattr__(self, "name", re.sub(r"(?i)\.gz(ip)?$", "", self.name))

    @classmethod
    def open(cls, path: str | Path) -> Source:
        """The file at `path`."""
        path = Path(path)
        try:
            require_at_most(path.name, path.stat().st_size, MOST_BYTES, "bytes")
            return cls(path.name, path.read_bytes(), path.resolve().parent.name)
        except OSError as error:
            raise VoirdireError(f"{path} cannot be read: {error.strerror}.") from error

    def remembered(self, key: Hashable, parse: Callable[[], Result]) -> Result:
        """What `parse` gives, worked out once for each `key`: several readers may look before one takes the file."""
        if key not in self._parsed:
            self._parsed[key] = parse()
        result: Result = self._parsed[key]
        return result

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    @cached_property
    def kind(self) -> str:
        """xlsx, zip, parquet, json, yaml or text: by content first, since files are often misnamed."""
        suffix = Path(self.name).suffix.lower()
        if self.data.startswith(b"PK\x03\x04"):
            return "xlsx" if b"xl/workbook" in self.data or suffix in (".xlsx", ".xlsm") else "zip"
        if self.data.startswith(b"PAR1"):
            return "parquet"
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            raise VoirdireError(f"{self.name} is an old or password-protected Excel file. Save it as .xlsx or .csv.")
        if suffix in (".yaml", ".yml"):
            return "yaml"
        opening = "".join(self.text[:200].split())
        return "json" if suffix in (".json", ".jsonl", ".ndjson") or opening.startswith(('{"', '[{"')) else "text"

    @cached_property
    def encoding(self) -> str:
        for mark, encoding in _MARKS:
            if self.data.startswith(mark):
                return encoding
        head = self.data[:400]
        if head.count(0) > len(head) / 4:
            return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
        try:
            self.data.decode("utf-8")
        except UnicodeDecodeError:
            # Where some of it is valid multi-byte UTF-8, the file is damaged or mixed, and is no Windows file.
            return "cp1252" if self.data.decode("utf-8", "ignore").isascii() else "utf-8"
        return "utf-8"

    @cached_property
    def text(self) -> str:
        try:
            text = self.data.decode(self.encoding)
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise VoirdireError(
                f"{self.name} has bytes near line {line} that are not text. Save it as UTF-8."
            ) from error
        if "\x00" in text:
            raise VoirdireError(f"{self.name} is not CSV, TSV, XLSX, JSON, JSON Lines, Parquet or YAML, or is damaged.")
        if not (text := text.lstrip("\ufeff").rstrip("\x1a")).strip():
            raise VoirdireError(f"{self.name} is empty.")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        # A file pasted from a chat keeps its code fence. The first line stays, empty, so that row numbers hold.
        fenced = re.fullmatch(r"```\w*(\n.*\n)```\s*", text, re.S)
        return fenced[1] if fenced else text

    @property
    def warnings(self) -> list[str]:
        guessed = self.kind not in ("xlsx", "zip", "parquet") and self.encoding == "cp1252"
        return [f"{self.name} is not UTF-8, and was read as Windows-1252."] if guessed else []

    def json_values(self, *, numbers_as_text: bool = False) -> list[Any]:
        """Every top-level value: one for JSON, one a line for JSON Lines. `numbers_as_text` keeps every digit."""
        return self.remembered(("json", numbers_as_text), lambda: self._json_values(numbers_as_text))

    def mentions(self, *keys: str) -> bool:
        """Whether this is JSON in which all the `keys` occur: a quick test, before anything is parsed."""
        return self.kind == "json" and all(f'"{key}"' in self.text for key in keys)

    @property
    def records(self) -> list[dict[str, Any]]:
        """The objects of a JSON list or of JSON Lines; none if the file holds anything else."""
        values = self.json_values()
        rows = values[0] if len(values) == 1 and isinstance(values[0], list) else values
        return rows if all(isinstance(row, dict) for row in rows) else []

    def _json_values(self, numbers_as_text: bool) -> list[Any]:
        number = str if numbers_as_text else None
        decoder = json.JSONDecoder(parse_int=number, parse_float=number, object_pairs_hook=self._object)
        text, position = self.text, 0
        values: list[Any] = []
        try:
            while True:
                while position < len(text) and text[position].isspace():
                    position += 1
                if position == len(text):
                    return values
                value, position = decoder.raw_decode(text, position)
                values.append(value)
        except (ValueError, RecursionError) as error:
            raise VoirdireError(f"{self.name} is not valid JSON: {error}.") from error

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise VoirdireError(f"An object in {self.name} has the key “{repeated}” twice.")
        return fields
