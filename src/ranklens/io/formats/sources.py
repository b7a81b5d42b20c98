"""Gather the results and the side table, from files or a frame."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from ranklens.benchmark import Source, check_size
from ranklens.errors import InputError
from ranklens.findings import Finding
from ranklens.io.formats.decoding import as_utf8, unzipped
from ranklens.io.formats.delimited import read_delimited
from ranklens.io.formats.files import File, find_files, traced_to
from ranklens.io.formats.frames import polars_sheet, read_frame
from ranklens.io.formats.harness import read_harness
from ranklens.io.formats.inspect_logs import read_inspect
from ranklens.io.formats.records import read_records
from ranklens.io.formats.timings import read_timings
from ranklens.io.formats.workbook import read_workbook
from ranklens.io.names import expected_headers, value_name
from ranklens.io.table import Sheet, Table
from ranklens.plan import Data, Plan
from ranklens.text.labels import public_names
from ranklens.text.mentions import setting

_JSON_START = re.compile(rb'\s*(\[\s*[\[{\]]|\{\s*["}])')


@dataclass(frozen=True)
class Tables:
    results: Table
    side: Table | None
    # Every file that was found, whether or not it holds a sheet.
    paths: tuple[str, ...]

    def source(self, description: Sequence[str], findings: Sequence[Finding]) -> Source:
        """`findings` are those of the steps that follow the formats' own."""
        sheets = self.results.sheets + (self.side.sheets if self.side else ())
        on_sheets = (finding for sheet in sheets for finding in sheet.findings)
        return Source(
            description=tuple(description),
            inputs=tuple((sheet.file, sheet.sha256.result()) for sheet in sheets if sheet.sha256),
            paths=self.paths,
            findings=(*self.results.implied.findings, *on_sheets, *findings),
        )


def read_tables(source: Any, plan: Plan) -> Tables:
    data = plan.data
    files = [] if source is not None else find_files(data.files, plan.origin.folder)
    if source is None and not files:
        raise InputError("There are no results to read. Name a file, or list it in data.files.")
    side = [] if data.traits is None else find_files([data.traits], plan.origin.folder)
    # A pattern such as *.csv also matches the side table that lies beside the results.
    apart = {file.resolved for file in side}
    files = [file for file in files if file.resolved not in apart] or files
    names = public_names(file.name for file in files + side)
    files, side = ([replace(f, name=names[f.name]) for f in each] for each in (files, side))
    results = replace(
        _results(source, files, plan), decimal=data.decimal, failed_text=data.failed_text
    )
    whole_book = data.model_copy(update={"sheet": None})
    traits = [read_file(file, whole_book, expected_headers(data)) for file in side]
    paths = tuple(file.resolved for file in files + side if file.resolved)
    return Tables(results, Table.of(traits, decimal=data.decimal) if side else None, paths)


def _results(source: Any, files: Sequence[File], plan: Plan) -> Table:
    data = plan.data
    if table := read_inspect(files, plan):
        _refuse_unused(data, "filters")
        return table
    if table := read_harness(files, plan):
        return table
    _refuse_unused(data, "filters", "latest")
    if source is not None:
        return read_frame(source, value_name(plan, "value"))
    expected = expected_headers(data)
    return read_timings(files, plan) or Table.of([read_file(f, data, expected) for f in files])


def _refuse_unused(data: Data, *settings: str) -> None:
    for name in settings:
        if getattr(data, name):
            raise InputError(
                f"{setting(name)} does not apply to results in this format. To choose rows, use "
                f"{setting('where')}."
            )


def read_file(file: File, data: Data, expected: Collection[str] | None) -> Sheet:
    """`expected` names mark the header. None means that the file has no header."""
    content = file.content()
    try:
        sheet = _parse(file, content, data, expected)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{file.name} is damaged ({reason}). Save it again.") from None
    return traced_to(file, content, sheet)


def _parse(file: File, content: bytes, data: Data, expected: Collection[str] | None) -> Sheet:
    name = file.name
    content = unzipped(name, content)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(name, content, expected, data.sheet)
    if content.startswith(b"PAR1\x15"):
        rows = pl.scan_parquet(content).select(pl.len()).collect().item()
        check_size(1, 1, 1, rows, f"Save a part of {name}.")
        return polars_sheet(name, pl.read_parquet(content), first_row=1)
    content = as_utf8(name, content, data.encoding)
    if not re.search(rb"\S", content):
        raise InputError(f"{name} is empty. It needs a header and rows of results.")
    is_json = _JSON_START.match(content) or re.search(r"\.(jsonl?|ndjson)(\.gz)?$", name.lower())
    if is_json and (text := content.decode()).strip():
        return read_records(name, text, expected, bool(file.fields or data.split))
    stated = file.fields or data.method or data.split or data.columns or data.ignore_columns
    return read_delimited(name, content, expected, not stated and data.wide in (None, "methods"))
