"""Find the input files, and the fields that their names hold."""

import glob
import hashlib
import os
import re
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from ranklens.errors import InputError
from ranklens.io.names import FIELD, field_values, find_name, usual_role
from ranklens.io.table import Sheet, as_text

_TABLE_NAME = re.compile(r"(?i)[^~].*\.([ct]sv|jsonl?|ndjson|parquet|xlsx|eval)(\.gz)?")
_WILDCARD = re.compile(r"(\*\*/|\*|\?|\[[^\]]+\])")
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*"}


@dataclass(frozen=True)
class File:
    name: str
    # None is the standard input.
    path: Path | None
    fields: dict[str, str] = field(default_factory=dict)
    # Whether it was found by naming its folder.
    in_folder: bool = False

    @property
    def base_name(self) -> str:
        return self.path.name if self.path else ""

    @property
    def method_field(self) -> str | None:
        """The field that names the method, as in `{method}/run.json`."""
        return next((name for name in self.fields if usual_role(name) == "method"), None)

    @property
    def resolved(self) -> str | None:
        if self.path:
            return os.path.realpath(self.path)
        # The shell may have opened a file as the standard input.
        return "/dev/stdin" if Path("/dev/stdin").is_file() else None

    def content(self) -> bytes:
        is_stored = self.path is not None and os.path.isfile(self.path)  # noqa: PTH113 (Path's can raise)
        return self._read() if is_stored else self._piped

    @cached_property
    def _piped(self) -> bytes:
        """A pipe gives its bytes only once."""
        return self._read()

    def _read(self) -> bytes:
        if self.path is None and sys.stdin is None:
            raise InputError("The standard input is closed. Pipe a table into it, or name a file.")
        try:
            return self.path.read_bytes() if self.path else sys.stdin.buffer.read()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(f"{self.path}: {reason}. Check the file's path.") from None


def _hashed(content: bytes) -> Future[str]:
    """The SHA-256, computed beside the steps of reading that use one core."""
    pool = ThreadPoolExecutor(1)
    digest = pool.submit(lambda: hashlib.sha256(content).hexdigest())
    pool.shutdown(wait=False)
    return digest


def find_files(patterns: Sequence[str], folder: Path) -> list[File]:
    """The files in the order given, each once, with a pattern's matches sorted by name."""
    found: dict[str | None, File] = {}
    for pattern in patterns:
        if not pattern:
            raise InputError("A file's name is empty. Name a file, or write . for this folder.")
        path = folder / os.path.expanduser(pattern)  # noqa: PTH111 (Path's can raise)
        if pattern == "-":
            files = [File("standard input", None)]
        elif os.path.isdir(path):  # noqa: PTH112 (Path's can raise)
            files = _inside(pattern, path)
        elif os.path.lexists(path) or not (FIELD.search(pattern) or _WILDCARD.search(pattern)):
            files = [File(pattern, path)]
        else:
            files = _matches(pattern, folder)
        for file in files:
            found.setdefault(file.resolved, file)
    return list(found.values())


def _inside(name: str, folder: Path) -> list[File]:
    found = sorted(glob.glob("**", root_dir=folder, recursive=True))  # noqa: PTH207 (skips hidden)
    tables = [each for each in found if _TABLE_NAME.fullmatch(Path(each).name)]
    if not tables:
        raise InputError(f"{name} is a folder without CSV, TSV, JSON, Parquet, xlsx or eval files.")
    return [File(Path(name, each).as_posix(), folder / each, in_folder=True) for each in tables]


def _matches(pattern: str, folder: Path) -> list[File]:
    expanded = Path(os.path.expanduser(pattern)).as_posix()  # noqa: PTH111
    pieces = FIELD.split(expanded)
    pieces[::2] = map(_as_expression, pieces[::2])
    wildcards = "*".join(FIELD.split(expanded)[::2])
    files = []
    for match in sorted(glob.glob(wildcards, root_dir=folder, recursive=True)):  # noqa: PTH207
        name = Path(match).as_posix()
        parses = field_values(pieces, name, anything="[^/]")
        if len(parses) > 1:
            raise InputError(
                f"{pattern} fits {name} in two ways: {parses[0]} and {parses[1]}. Spell out "
                "more of the name, or give one pattern for each value of a field."
            )
        # Excel keeps a lock file beside a workbook that is open.
        if parses and (folder / name).is_file() and not Path(name).name.startswith("~$"):
            files.append(File(name, folder / name, parses[0]))
    if not files:
        raise InputError(f"No file matches {pattern} in {folder.resolve()}. Check the pattern.")
    return files


def _as_expression(wildcards: str) -> str:
    parts = _WILDCARD.split(wildcards)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [_WILDCARDS.get(part, "[^/]") for part in parts[1::2]]
    return "".join(parts)


def traced_to(file: File, content: bytes, sheet: Sheet) -> Sheet:
    """The sheet with its file's name and SHA-256, and a column for each field of that name."""
    cells = sheet.cells
    for name, value in file.fields.items():
        if (column := find_name(name, cells.columns)) is None:
            cells = cells.with_columns(pl.lit(value).alias(name))
        elif not as_text(cells[column]).str.strip_chars().eq_missing(value).all():
            raise InputError(
                f"{sheet.name}: its name gives {{{name}}} the value {value!r}, but its column "
                f"{column!r} says otherwise. Write * to use the column, or rename the field."
            )
    fields = frozenset(file.fields)
    return replace(sheet, cells=cells, fields=fields, file=file.name, sha256=_hashed(content))
