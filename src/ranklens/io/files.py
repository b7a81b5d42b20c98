"""Find the input files, and turn the bytes of each into a table."""

import glob
import hashlib
import os
import re
import sys
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from ranklens.benchmark import check_size
from ranklens.errors import InputError
from ranklens.io.content import Content, as_utf8, content_of, unzipped
from ranklens.io.delimited import read_delimited
from ranklens.io.frames import polars_sheet
from ranklens.io.names import FIELD, field_values, find_name
from ranklens.io.records import read_records
from ranklens.io.table import Sheet, as_text
from ranklens.io.workbook import read_workbook
from ranklens.plan import Data

_JSON_START = re.compile(rb'\s*(\[\s*[\[{\]]|\{\s*["}])')
_WILDCARD = re.compile(r"(\*\*/|\*|\?|\[[^\]]+\])")
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*"}


@dataclass(frozen=True)
class File:
    name: str
    # None is the standard input.
    path: Path | None
    fields: dict[str, str] = field(default_factory=dict)


def find_files(patterns: Sequence[str], folder: Path) -> list[File]:
    """The files in the order given, each once, with a pattern's matches sorted by name."""
    found: dict[str | None, File] = {}
    for pattern in patterns:
        path = folder / os.path.expanduser(pattern)  # noqa: PTH111 (Path's can raise)
        if pattern == "-":
            files = [File("standard input", None)]
        elif os.path.lexists(path) or not (FIELD.search(pattern) or _WILDCARD.search(pattern)):
            files = [File(pattern, path)]
        else:
            files = _matches(pattern, folder)
        for file in files:
            found.setdefault(os.path.realpath(file.path) if file.path else None, file)
    return list(found.values())


def _matches(pattern: str, folder: Path) -> list[File]:
    expanded = Path(os.path.expanduser(pattern)).as_posix()  # noqa: PTH111
    pieces = FIELD.split(expanded)
    pieces[::2] = map(_as_expression, pieces[::2])
    wildcards = "*".join(FIELD.split(expanded)[::2])
    files = []
    for match in sorted(glob.glob(wildcards, root_dir=folder, recursive=True)):  # noqa: PTH207
        name = Path(match).as_posix()
        readings = field_values(pieces, name, anything="[^/]")
        if len(readings) > 1:
            raise InputError(
                f"{pattern} fits {name} in two ways: {readings[0]} and {readings[1]}. Spell out "
                "more of the name, or give one pattern for each value of a field."
            )
        # Excel keeps a lock file beside a workbook that is open.
        if readings and (folder / name).is_file() and not Path(name).name.startswith("~$"):
            files.append(File(name, folder / name, readings[0]))
    if not files:
        raise InputError(f"No file matches {pattern} in {folder.resolve()}. Check the pattern.")
    return files


def _as_expression(wildcards: str) -> str:
    parts = _WILDCARD.split(wildcards)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [_WILDCARDS.get(part, "[^/]") for part in parts[1::2]]
    return "".join(parts)


def read_file(file: File, data: Data, expected: Collection[str] | None) -> tuple[Sheet, str]:
    """The file's table and SHA-256. `expected` names mark the header; None means it has none."""
    try:
        content = sys.stdin.buffer.read() if file.path is None else content_of(file.path)
    except (OSError, ValueError) as error:
        if file.path and os.path.isdir(file.path):  # noqa: PTH112 (Path's can raise)
            inside = file.path / "*.csv"
            raise InputError(
                f"{file.name} is a folder. Name its files, as in '{inside}'."
            ) from None
        reason = getattr(error, "strerror", error)
        raise InputError(f"{file.path}: {reason}. Check the file's path.") from None
    with ThreadPoolExecutor(1) as pool:
        digest = pool.submit(hashlib.sha256, content)
        try:
            sheet = _parse(file, content, data, expected)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(f"{file.name} is damaged ({reason}). Save it again.") from None
    return _with_fields(replace(sheet, path=file.path), file.fields), digest.result().hexdigest()


def _parse(file: File, content: Content, data: Data, expected: Collection[str] | None) -> Sheet:
    name = file.name
    if content[:2] == b"\x1f\x8b":
        content = unzipped(name, content)
    if content[:4] in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return read_workbook(name, content[:], expected, data.sheet)
    if content[:5] == b"PAR1\x15":
        content = content[:]
        rows = pl.scan_parquet(content).select(pl.len()).collect().item()
        check_size(1, 1, 1, rows, f"Save a part of {name}.")
        return polars_sheet(name, pl.read_parquet(content), first_row=1)
    content = as_utf8(name, content, data.encoding)
    if not re.search(rb"\S", content):
        raise InputError(f"{name} is empty. It needs a header and rows of results.")
    if _JSON_START.match(content) or re.search(r"\.(jsonl?|ndjson)(\.gz)?$", name.lower()):
        text = str(content, "utf-8")
        if text.strip():
            return read_records(name, text, expected, bool(file.fields or data.split))
    return read_delimited(name, content, expected)


def _with_fields(sheet: Sheet, fields: dict[str, str]) -> Sheet:
    cells = sheet.cells
    for name, value in fields.items():
        if (column := find_name(name, cells.columns)) is None:
            cells = cells.with_columns(pl.lit(value).alias(name))
        elif not as_text(cells[column]).str.strip_chars().eq_missing(value).all():
            raise InputError(
                f"{sheet.name}: its name gives {{{name}}} the value {value!r}, but its column "
                f"{column!r} says otherwise. Write * to use the column, or rename the field."
            )
    return replace(sheet, cells=cells, fields=frozenset(fields))
