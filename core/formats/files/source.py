"""A file's name and bytes, wherever they came from."""

from __future__ import annotations

import gzip
import io
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO, TypeVar

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.limits import MOST_BYTES, Allowance, require_at_most

Result = TypeVar("Result")

GZIP = b"\x1f\x8b"
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_KINDS = "CSV, TSV, XLSX, JSON, JSON Lines, Parquet or YAML"
# The first line stays, empty, so that row numbers hold.
_FENCED = re.compile(rb"(?:\xef\xbb\xbf)?```\w*([\r\n].*[\r\n])```\s*", re.S)
# Matched against bytes without their zeros, so that it holds in each of the encodings.
_OPENS_AS_JSON = re.compile(rb'[\xef\xbb\xbf\xfe\xff]*(```\w*)?\s*(\[\s*)?\{\s*"')
_NOT_SPACE = re.compile(r"\S")


def gunzipped(name: str, data: bytes, allowance: Allowance, *, keep: bool = True) -> bytes:
    """What the gzipped `data` of the file `name` holds. It is measured against the `allowance` before it is kept."""
    part = "gzip", name, zlib.crc32(data)
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while stream.read(2**20):
                allowance.count(part, stream.tell())
                require_at_most(name, stream.tell(), MOST_BYTES, "bytes once unpacked")
            size = stream.tell()
            stream.seek(0)
            return stream.read(size * keep)
    except (OSError, EOFError, zlib.error) as error:
        raise VoirdireError(f"{name} is a damaged gzip file ({error}).") from error


@dataclass(frozen=True)
class Source:
    """A file, unpacked if it was gzipped. `folder` is the name of the one that held it, where that is known.

    `warnings` says what was assumed in reading it as text, once that has been done. `within` is the allowance of the
    archive or the folder that it came from.
    """

    name: str
    data: bytes
    folder: str = ""
    within: Allowance | None = field(default=None, compare=False)
    warnings: list[str] = field(default_factory=list, init=False, compare=False)
    _parsed: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        require_at_most(self.name, len(self.data), MOST_BYTES, "bytes")
        if self.data.startswith(GZIP):
            object.__setattr__(self, "data", gunzipped(self.name, self.data, self.allowance))
            object.__setattr__(self, "name", re.sub(r"(?i)\.gz(ip)?$", "", self.name))

    @cached_property
    def allowance(self) -> Allowance:
        return self.within or Allowance(self.name, len(self.data))

    @classmethod
    def open(cls, path: str | Path, within: Allowance | None = None) -> Source:
        """The file at `path`, which may lie `within` a folder's allowance."""
        path = Path(path)
        try:
            require_at_most(path.name, path.stat().st_size, MOST_BYTES, "bytes")
            return cls(path.name, path.read_bytes(), path.resolve().parent.name, within)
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
        opens_as_json = _OPENS_AS_JSON.match(self.data[:1000].replace(b"\0", b""))
        return "json" if suffix in (".json", ".jsonl", ".ndjson") or opens_as_json else "text"

    @cached_property
    def _utf8(self) -> bytes:
        """The one place where a user's bytes are taken for text. A file in UTF-8 is not copied."""
        import chardet

        encoding = chardet.detect(self.data, max_bytes=MOST_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
        if encoding == "Windows-1252":
            self.warnings.append(f"{self.name} is not UTF-8, and was read as Windows-1252. Check its accented letters.")
        with self._decoding():
            return self.data if encoding.lower().startswith(("ascii", "utf-8")) else self.data.decode(encoding).encode()

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, self.data.find(error.object) + error.start) + 1
            fault = f"{self.name} has bytes near line {line} that are not text. Save it as UTF-8."
            raise VoirdireError(fault) from error

    @contextmanager
    def stream(self, *, verbatim: bool = False) -> Iterator[TextIO]:
        """The text, to be read a part at a time. Every line ends in "\\n".

        Unless it is wanted `verbatim`, it loses DOS's end mark, and the code fence of a file pasted from a chat.
        """
        data = self._utf8
        if not verbatim:
            data = fenced[1] if (fenced := _FENCED.fullmatch(data)) else data.rstrip(b"\x1a")
            if b"\0" in data:
                raise VoirdireError(f"{self.name} is not {_KINDS}, or is damaged.")
        with self._decoding():
            yield io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")

    @property
    def text(self) -> str:
        with self.stream() as stream:
            text = stream.read().lstrip("\ufeff")
        if not _NOT_SPACE.search(text):
            raise VoirdireError(f"{self.name} is empty.")
        return text

    def json_values(self, *, numbers_as_text: bool = False) -> list[Any]:
        """Every top-level value: one for JSON, one a line for JSON Lines. `numbers_as_text` keeps every digit."""
        return self.remembered(("json", numbers_as_text), lambda: self._json_values(numbers_as_text))

    def mentions(self, *keys: str) -> bool:
        """Whether this is JSON in which all the `keys` occur: a quick test, before anything is parsed."""
        return self.kind == "json" and all(f'"{key}"'.encode() in self._utf8 for key in keys)

    @property
    def records(self) -> list[dict[str, Any]]:
        """The objects of a JSON list or of JSON Lines; none if the file holds anything else."""
        values = self.json_values()
        rows = values[0] if len(values) == 1 and isinstance(values[0], list) else values
        return rows if all(isinstance(row, dict) for row in rows) else []

    def _json_values(self, numbers_as_text: bool) -> list[Any]:
        number = str if numbers_as_text else None
        decoder = json.JSONDecoder(parse_int=number, parse_float=number, object_pairs_hook=self._object)
        text, position, values = self.text, 0, []
        try:
            while start := _NOT_SPACE.search(text, position):
                value, position = decoder.raw_decode(text, start.start())
                values.append(value)
            return values
        except (ValueError, RecursionError) as error:
            raise VoirdireError(f"{self.name} is not valid JSON: {error}.") from error

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise VoirdireError(f"An object in {self.name} has the key “{repeated}” twice.")
        return fields
