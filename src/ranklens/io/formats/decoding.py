"""From the bytes of a file to its text."""

import gzip
import io
import zlib

from ranklens.errors import InputError
from ranklens.text.mentions import setting

_MAX_BYTES = 4 * 2**30


def unzipped(name: str, content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    plain = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            while plain.write(stream.read(2**24)):
                if plain.tell() > _MAX_BYTES:
                    raise InputError(f"{name} unpacks to over 4 GiB, the limit. Save a part of it.")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}). Copy it again.") from None
    return plain.getvalue()


def as_utf8(name: str, content: bytes, encoding: str | None) -> bytes:
    remedy = (
        f"If it is a table, name its encoding, such as {setting('encoding', 'cp1252')} or "
        f"{setting('encoding', 'utf-16')}, or save it as UTF-8."
    )
    try:
        if encoding or not content.isascii():
            content = content.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding for {name}. {remedy}") from None
    except ValueError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        kind = encoding or "UTF-8"
        raise InputError(f"{name}, line {line} is not {kind} text. {remedy}") from None
    if b"\0" in content:
        raise InputError(f"{name} is not {encoding or 'UTF-8'} text: it has zero bytes. {remedy}")
    return content
