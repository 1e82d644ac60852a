"""The members of a zip file, within the limits on what is unpacked."""

import copy
import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

import pyarrow

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.limits import MOST_BYTES, require_at_most
from voirdire.core.formats.files.source import GZIP, Source, gunzipped

_ZSTANDARD = 93
# What zipfile and the decompressors raise on a damaged, encrypted or exotic file.
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError)


def opened(source: Source) -> zipfile.ZipFile:
    """The zip file in `source`, if its members are within the allowance."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    except _DAMAGE as error:
        raise VoirdireError(f"{source.name} is a damaged zip file or workbook ({error}).") from error
    source.allowance.count(("zip", source.folder, source.name), sum(one.file_size for one in archive.infolist()))
    return archive


def _stream(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type != _ZSTANDARD:
        return archive.open(member)
    # Python's zipfile reads Zstandard, which Inspect writes, only from 3.14 on. So it is asked for the raw bytes.
    raw = copy.copy(member)
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, member.compress_size
    del raw.CRC
    stream: IO[bytes] = pyarrow.CompressedInputStream(pyarrow.BufferReader(archive.read(raw)), "zstd")
    return stream


def _unpacked(source: Source, archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    require_at_most(source.name, member.file_size, MOST_BYTES, "bytes once unpacked")
    try:
        with _stream(archive, member) as stream:
            data = stream.read(member.file_size)
        if zlib.crc32(data) != member.CRC:
            raise zipfile.BadZipFile("a checksum does not match")
    except _DAMAGE as error:
        raise VoirdireError(f"{name} in {source.name} cannot be unpacked ({error}).") from error
    return data


def member_source(source: Source, archive: zipfile.ZipFile, name: str) -> Source:
    """The member `name` of the `archive` that was `opened` from `source`."""
    path = PurePosixPath(name)
    return Source(path.name, _unpacked(source, archive, name), path.parent.name, source.allowance)


def members(source: Source) -> list[Source]:
    """The files in the zip file `source`, without those that macOS adds."""
    archive = opened(source)
    if "content.xml" in archive.namelist():
        raise VoirdireError(f"{source.name} is an OpenDocument file. Save it as .xlsx or .csv.")
    files = [m for m in archive.infolist() if not m.is_dir() and not PurePosixPath(m.filename).name.startswith(".")]
    if not files:
        raise VoirdireError(f"{source.name} is empty.")
    for file in files:  # all are measured before any is kept
        if (data := _unpacked(source, archive, file.filename)).startswith(GZIP):
            gunzipped(PurePosixPath(file.filename).name, data, source.allowance, keep=False)
    return [member_source(source, archive, file.filename) for file in files]
