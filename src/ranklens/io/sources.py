"""Gather the results and the side table, from files or a frame."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ranklens.benchmark import Source
from ranklens.errors import InputError
from ranklens.io.files import File, find_files, read_file
from ranklens.io.frames import read_frame
from ranklens.io.names import column_named, expected_headers
from ranklens.io.notes import without_notes
from ranklens.io.table import Table
from ranklens.labels import public_names
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


def read_tables(source: Any, plan: Plan, value_name: str) -> tuple[Table, Table | None, Source]:
    """The results without their ignored columns, the side table, and where they came from."""
    data = plan.data
    files = [] if source is not None else find_files(data.files, plan.origin.folder)
    if source is None and not files:
        raise InputError("There are no results to read. Name a file, or list it in data.files.")
    side = [] if data.traits is None else find_files([data.traits], plan.origin.folder)
    # A pattern such as *.csv also matches the side table that lies beside the results.
    apart = {_absolute(file) for file in side}
    files = [file for file in files if _absolute(file) not in apart] or files
    names = public_names(file.name for file in files + side)
    files, side = ([replace(f, name=names[f.name]) for f in each] for each in (files, side))
    expected = expected_headers(data)
    read = [read_file(file, data, expected) for file in files]
    read += [read_file(file, data.model_copy(update={"sheet": None}), expected) for file in side]
    sheets = [sheet for sheet, _ in read]
    results = sheets[: len(files)] or [read_frame(source, value_name)]
    table = Table.of([without_notes(sheet, data) for sheet in results], data.failed_text)
    sheets[: len(files)] = table.sheets
    ignored = {
        column for pattern in data.ignore_columns for column in _ignored_columns(pattern, table)
    }
    if len(ignored) == len(table.columns):
        raise InputError(f"{setting('ignore_columns')} leaves no column of {table.name}.")
    origin = Source(
        inputs=tuple((f.name, sha) for f, (_, sha) in zip(files + side, read, strict=True)),
        paths=tuple(path for file in files + side if (path := _absolute(file))),
        findings=tuple(finding for sheet in sheets for finding in sheet.findings),
    )
    table = table.without(ignored)
    return table, Table.of(sheets[-len(side) :]) if side else None, origin


def _absolute(file: File) -> str | None:
    if file.path:
        return str(file.path.resolve())
    # The shell may have opened a file as the standard input.
    return "/dev/stdin" if Path("/dev/stdin").is_file() else None


def _ignored_columns(pattern: str, table: Table) -> list[str]:
    found = [name for name in table.columns if matches(pattern, name)]
    if pattern in found or not found:
        return [column_named(pattern, table.columns, f"{table.name}, {setting('ignore_columns')}")]
    return found
