"""A worksheet, as the text that a CSV export of it would hold, but with every digit."""

import io
import re
import warnings
from collections.abc import Collection
from datetime import timedelta
from decimal import Decimal
from typing import Any

import polars as pl

from ranklens.errors import InputError, valid_names
from ranklens.io.formats.header import TOP_ROWS, find_header, named_sheet
from ranklens.io.names import find_name
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Sheet
from ranklens.text.mentions import setting

# The version that programs which write workbooks, but calculate nothing, give for their engine.
_NO_ENGINE = 124519


def read_workbook(
    name: str, content: bytes, expected: Collection[str] | None, sheet: str | None
) -> Sheet:
    book = _opened(name, content, data_only=True)
    chosen = _only_table(name, book) if sheet is None else _sheet_named(name, book, sheet)
    if len(book.worksheets) > 1:
        name = f"{name}, sheet {chosen.title!r}"
    _refuse_uncalculated(name, chosen, _opened(name, content, data_only=False)[chosen.title])
    grid = [[_text(cell) for cell in row] for row in chosen.iter_rows()]
    used = [at for at, cells in enumerate(zip(*grid, strict=True)) if any(cells)]
    if not used:
        raise InputError(f"{name} is empty. It needs a header and rows of results.")
    columns = range(used[0], used[-1] + 1)
    header = find_header(name, [[row[at] for at in columns] for row in grid[:TOP_ROWS]], expected)
    start = header.at + 1
    for merged in chosen.merged_cells.ranges:
        if merged.min_col == merged.max_col and merged.min_row > start:
            for row in grid[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = grid[merged.min_row - 1][merged.min_col - 1]
    body = [pl.Series([row[at] or None for row in grid[start:]], dtype=pl.String) for at in columns]
    return named_sheet(name, header, body, start + 1)


def _opened(name: str, content: bytes, *, data_only: bool) -> Any:
    import openpyxl

    try:
        # It warns of styles and extensions that it would lose in saving.
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(io.BytesIO(content), data_only=data_only)
    except Exception as error:  # A damaged workbook can raise nearly anything.
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"{name} is not a workbook that can be read ({reason}). Save it again as xlsx or CSV."
        ) from None


def _sheet_named(name: str, book: Any, sheet: str) -> Any:
    names = [each.title for each in book.worksheets]
    by_number = {str(number): each for number, each in enumerate(names, 1)}
    if (found := find_name(sheet, names) or by_number.get(sheet)) is None:
        known = valid_names(sheet, names)
        raise InputError(f"{setting('sheet')}: {name} has no sheet {sheet!r}. {known}")
    return book[found]


def _only_table(name: str, book: Any) -> Any:
    """The visible sheet with rows of numbers, when the others are empty or hold notes."""
    if not (visible := [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]):
        raise InputError(f"{name} has no visible sheet. Name one with {setting('sheet')}.")
    tables = []
    for sheet in visible:
        top = sheet.iter_rows(max_row=min(TOP_ROWS, sheet.max_row))
        if sheet.max_column > 1 and sum(any(is_numeral(_text(c)) for c in row) for row in top) > 1:
            tables.append(sheet)
    if len(tables) > 1:
        raise InputError(
            f"{name} has several sheets of numbers: {', '.join(repr(t.title) for t in tables)}. "
            f"Choose one, as in {setting('sheet', tables[0].title)}."
        )
    return (tables or visible)[0]


def _refuse_uncalculated(name: str, values: Any, formulas: Any) -> None:
    """A program that writes a formula stores no result with it, or stores 0."""
    cells = [values[c.coordinate] for row in formulas for c in row if c.data_type == "f"]
    stale = [cell for cell in cells if cell.value is None and cell.data_type == "n"]
    engine = values.parent.calculation
    # LibreOffice gives no version either, but it states how it iterates.
    if engine and engine.calcId == _NO_ENGINE and engine.iterateCount is None:
        stale = stale or (cells if all(cell.value == 0 for cell in cells) else [])
    if stale:
        raise InputError(
            f"{name}, cell {stale[0].coordinate}: its formula was never calculated. Open the "
            "workbook in a spreadsheet program, recalculate it and save it, or write values."
        )


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    # In a format, a percent sign that is quoted or escaped does not multiply by 100.
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{Decimal(repr(value)).scaleb(2):f}%"
    return repr(value).removesuffix(".0")
