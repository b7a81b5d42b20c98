"""A worksheet, as a table of text."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import polars as pl

from ranklens.errors import InputError, valid_names
from ranklens.io.header import TOP_ROWS, find_header, named_sheet
from ranklens.io.merges import filled_down, merged_rows
from ranklens.io.names import find_name
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Sheet
from ranklens.mentions import setting

if TYPE_CHECKING:
    from fastexcel import ExcelReader


def read_workbook(
    name: str, content: bytes, expected: Collection[str] | None, sheet: str | None
) -> Sheet:
    import fastexcel

    try:
        book = fastexcel.read_excel(content)
        chosen = _only_table(name, book) if sheet is None else _sheet_named(name, book, sheet)
        grid, left = _grid(book, chosen)
    except BaseException as error:
        # A panic in the parser is no Exception, and its class cannot be imported.
        if not isinstance(error, fastexcel.FastExcelError) and "Panic" not in type(error).__name__:
            raise
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"{name} is not a workbook that can be read ({reason}). Save it again as xlsx or CSV."
        ) from None
    if len(book.sheet_names) > 1:
        name = f"{name}, sheet {chosen!r}"
    top = grid.head(TOP_ROWS).fill_null("").rows()
    if not top:
        raise InputError(f"{name} is empty. It needs a header and rows of results.")
    header = find_header(name, top, expected)
    start, merges = header.at + 1, merged_rows(name, content, chosen)
    body = [filled_down(cells, merges.get(at, []), start) for at, cells in enumerate(grid, left)]
    return named_sheet(
        name, header.titles, body, start + 1, above=header.above, levels=header.levels
    )


def _sheet_named(name: str, book: "ExcelReader", sheet: str) -> str:
    names = book.sheet_names
    by_number = {str(number): each for number, each in enumerate(names, 1)}
    if (found := find_name(sheet, names) or by_number.get(sheet)) is None:
        known = valid_names(sheet, names)
        raise InputError(f"{setting('sheet')}: {name} has no sheet {sheet!r}. {known}")
    return found


def _only_table(name: str, book: "ExcelReader") -> str:
    """The sheet with rows of numbers, when the others are empty or hold notes."""
    if not book.sheet_names:
        raise InputError(f"{name} is a workbook without sheets. Save it again as xlsx or CSV.")
    tables = []
    for sheet in book.sheet_names:
        top = book.load_sheet(sheet, header_row=None, n_rows=TOP_ROWS, dtypes="string")
        rows = pl.DataFrame(top).fill_null("").rows() if top.width > 1 else []
        if sum(any(map(is_numeral, row)) for row in rows) > 1:
            tables.append(sheet)
    if len(tables) > 1:
        raise InputError(
            f"{name} has several sheets of numbers: {', '.join(map(repr, tables))}. Choose one, "
            f"as in {setting('sheet', tables[0])}."
        )
    return (tables or book.sheet_names)[0]


def _grid(book: "ExcelReader", sheet: str) -> tuple[pl.DataFrame, int]:
    """The cells, and how many blank columns are left out before them."""
    loaded = [
        book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype)
        for dtype in ("string", "float")
    ]
    text, numbers = map(pl.DataFrame, loaded)
    # As text, a stored number is rounded to nine decimals.
    grid = pl.DataFrame(
        exact.cast(pl.String).zip_with(
            (cells.cast(pl.Float64, strict=False) != exact).fill_null(False), cells
        )
        for cells, exact in zip(text, numbers, strict=True)
    )
    return grid, min((column.absolute_index for column in loaded[0].selected_columns), default=0)
