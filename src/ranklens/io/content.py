"""The bytes of a file, unpacked and as UTF-8."""

import gzip
import io
import mmap
import zlib
from pathlib import Path

import numpy as np

from ranklens.errors import InputError
from ranklens.mentions import setting

MAX_BYTES = 4 * 2**30
LARGE_BYTES = 2**24


class MappedFile(mmap.mmap):
    """A large file, seen in place: copying it would take a third as long as parsing it."""

    path: Path


Content = bytes | MappedFile


def content_of(path: Path) -> Content:
    with path.open("rb") as file:
        if path.stat().st_size < LARGE_BYTES:
            return file.read()
        mapped = MappedFile(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapped.path = path.resolve()
    return mapped


def unzipped(name: str, content: Content) -> bytes:
    plain = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            while plain.write(stream.read(2**24)):
                if plain.tell() > MAX_BYTES:
                    raise InputError(f"{name} unpacks to over 4 GiB, the limit. Save a part of it.")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}). Copy it again.") from None
    return plain.getvalue()


def as_utf8(name: str, content: Content, encoding: str | None) -> Content:
    remedy = (
        f"If it is a table, name its encoding, such as {setting('encoding', 'cp1252')} or "
        f"{setting('encoding', 'utf-16')}, or save it as UTF-8."
    )
    if encoding or np.frombuffer(content, np.uint8).max(initial=0) > 127:
        try:
            content = str(content, encoding or "utf-8-sig").removeprefix("\ufeff").encode()
        except LookupError:
            raise InputError(f"{encoding!r} is not an encoding for {name}. {remedy}") from None
        except ValueError as error:
            line = content[: getattr(error, "start", 0)].count(b"\n") + 1
            raise InputError(
                f"{name}, line {line} is not {encoding or 'UTF-8'} text. {remedy}"
            ) from None
    if content.find(b"\0") >= 0:
        raise InputError(f"{name} is not {encoding or 'UTF-8'} text: it has zero bytes. {remedy}")
    return content
