"""An Inspect log in its `.eval` form: a zip of JSON files."""

import io
import json
import sys
import zipfile
import zlib
from typing import Any

from ranklens.errors import InputError
from ranklens.io.formats.documents import Json

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTANDARD = 93
_MAX_BYTES = 2**30
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
    EOFError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def read_archive(name: str, content: bytes) -> Json:
    """The log as its JSON form has it. The samples' summaries spare us the transcripts."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "header.json" not in archive.namelist():
                # The run is still going, or was killed.
                return {"eval": _member(name, archive, "_journal/start.json")["eval"]}
            header = _member(name, archive, "header.json")
            return {**header, "samples": _member(name, archive, "summaries.json")}
    except InputError:
        raise
    except _DAMAGE as error:
        reason = str(error).partition("\n")[0][:100]
        raise InputError(
            f"{name} is damaged, or is no Inspect log ({reason}). Copy it again, or leave it out."
        ) from None


def _member(name: str, archive: zipfile.ZipFile, member: str) -> Any:
    entry = archive.getinfo(member)
    if entry.file_size > _MAX_BYTES:
        raise InputError(
            f"{name}: its {member} unpacks to over 1 GiB, the limit. Log fewer samples in one file."
        )
    # Reading no more than the declared size bounds the work, whatever the data unpack to.
    if entry.compress_type == _ZSTANDARD:
        with archive.open(_as_stored(entry)) as packed, zstd.open(packed) as stream:
            content = stream.read(entry.file_size)
    elif entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with archive.open(entry) as unpacked:
            content = unpacked.read(entry.file_size)
    else:
        raise zipfile.BadZipFile(f"{member} has an unknown compression")
    if zlib.crc32(content) != entry.CRC:
        raise zipfile.BadZipFile(f"{member} fails its checksum")
    return json.loads(content)


def _as_stored(entry: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """The entry's packed bytes. `zipfile` would stop after the first of Inspect's frames."""
    stored = zipfile.ZipInfo(entry.filename)
    stored.header_offset = entry.header_offset
    stored.compress_size = stored.file_size = entry.compress_size
    return stored
