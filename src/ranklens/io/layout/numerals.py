"""Cells to numbers. Each file settles its own decimal mark."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.core.arrays import Bools, Floats
from ranklens.errors import InputError
from ranklens.io.spelling import (
    FAILED,
    GROUPED_BY_POINT,
    INFINITE,
    LIST,
    NUMERAL,
    PAIR,
    TRUE_OR_FALSE,
    with_mark,
)
from ranklens.io.table import Codes, Sheet, Table, as_text, cast
from ranklens.text.mentions import setting

_GLANCE = 200
_PARTS = {"first": ["$1"], "second": ["$2"], "mean": ["$1", "$2"]}
# What to do about a cell that is not a number.
Remedy = Callable[[str], str]


@dataclass(frozen=True)
class Numbers:
    # A row for each column that was read. A failed run is NaN.
    values: Floats
    # Whether any cell is more than a plain number.
    spelt_out: bool


class _CellError(Exception):
    """A position among the cells being read, and what is wrong there."""


def score_remedy(cell: str) -> str:
    if re.match(LIST, cell):
        return f"If it lists repeated runs, add {setting('replicate_rows', True)}."
    if re.match(PAIR, cell):
        return f"Say what a pair counts as, with {setting('pairs', 'mean')}, first or second."
    if re.search("[0-9]", cell):
        return (
            "Leave only the number, with any unit in a column called unit, or if it marks a failed "
            f"run, use {setting('failed_text')}."
        )
    return f"Correct it, or if it marks a failed run, add {setting('failed_text', cell)}."


def read_numbers(
    table: Table,
    columns: Sequence[str],
    remedy: Remedy | None = lambda _: "Correct it.",
    pairs: str | None = None,
) -> Numbers:
    """`remedy` ends the message about a cell that is not a number. Without one, the cell is NaN."""
    scores = [table.scores(name) for name in columns]
    values, spelt_out = np.empty((len(columns), len(table))), False
    texts = np.flatnonzero([cells.dtype == pl.String for cells in scores])
    for at in np.delete(np.arange(len(columns)), texts):
        values[at] = scores[at].cast(pl.Float64).to_numpy()
    for sheet, rows in _rows_by_sheet(table) if len(texts) else ():
        # All the columns at once, so that one can settle the decimal mark of another.
        cells = pl.concat([scores[at][rows] for at in texts])
        parts = [cells.str.replace(PAIR, part) for part in _PARTS[pairs]] if pairs else [cells]
        try:
            first, *second = (_parse(each, sheet, table.decimal, remedy) for each in parts)
        except _CellError as error:
            column, row = divmod(error.args[0], len(cells) // len(texts))
            cell = table.cell(np.arange(len(table))[rows][row], columns[texts[column]])
            raise InputError(f"{cell} {error.args[1]}") from None
        numbers = first.values / 2 + second[0].values / 2 if second else first.values
        spelt_out |= first.spelt_out
        if numbers.size == values.size:
            return Numbers(numbers.reshape(values.shape), spelt_out)
        for at, own in zip(texts, numbers.reshape(len(texts), -1), strict=True):
            values[at, rows] = own
    return Numbers(values, spelt_out)


def numbers_in(table: Table, column: str) -> Floats:
    return np.asarray(read_numbers(table, [column]).values[0])


def in_percent(table: Table, column: str) -> Bools:
    """The cells with a percent sign, other than in brackets."""
    return table.text(column).str.contains(r"^[^(\[]*%").fill_null(False).to_numpy()


def plain_numbers(table: Table, column: str) -> pl.Series:
    """A column as text, None where blank. If it is all numbers, `float` reads each."""
    text = table.text(column).str.strip_chars().replace("", None)
    if not text.str.contains(NUMERAL).any():
        return text
    try:
        numbers = pl.Series(numbers_in(table, column))
    except InputError:
        return text
    as_typed = (text.cast(pl.Float64, strict=False) == numbers) & numbers.is_not_nan()
    return text.zip_with(as_typed.fill_null(False), as_text(numbers))


def _rows_by_sheet(table: Table) -> list[tuple[Sheet, Codes | slice]]:
    if len(table.sheets) == 1:
        return [(table.sheets[0], slice(None))]
    sheets = table.origins["sheet"].to_numpy()
    order = np.argsort(sheets, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(sheets[order])) + 1)
    return [(table.sheets[sheets[rows[0]]], rows) for rows in groups if len(rows)]


def _parse(cells: pl.Series, sheet: Sheet, decimal: str | None, remedy: Remedy | None) -> Numbers:
    """Polars reads the plain cells. Only the rest go through the slower expressions."""
    in_text = sheet.separator is not None
    if in_text and decimal is None:
        decimal = next((mark for mark in ".," if _shows(mark, cells.head(_GLANCE))), None)
    with_point = cells
    if in_text and decimal == ",":
        with_point = cells.str.replace_many([".", ","], [",", "."])
    plain = cast(with_point, pl.Float64())
    values = plain.to_numpy()
    positions = (plain.is_null() & cells.is_not_null()).arg_true()
    if in_text and decimal is None and cells.str.contains(f",|{GROUPED_BY_POINT}").any():
        positions = plain.is_finite().fill_null(cells.is_not_null()).arg_true()
    positions = positions.filter(~cells.gather(positions).str.contains(FAILED))
    if positions.is_empty():
        return Numbers(values, False)
    written = cells.gather(positions)
    point, comma = _under_each_mark(written)
    differ = (point != comma).fill_null(False)
    mark = decimal or (_mark(written, point, comma, sheet) if differ.any() else None)
    if mark is None and differ.any():
        at = differ.arg_true()[0]
        raise _CellError(
            positions[at],
            f"is {point[at]:.12g} if the decimal mark is a point and {comma[at]:.12g} if it is a "
            f"comma, and the file does not settle which. Add {setting('decimal', '.')} or "
            f"{setting('decimal', ',')}.",
        )
    read = {".": point, ",": comma}[mark] if mark else point.fill_null(comma)
    if remedy and read.has_nulls():
        at = read.is_null().arg_true()[0]
        if point[at] is None and comma[at] is None:
            problem = f"is not a number. {remedy(written[at].strip())}"
        else:
            problem = (
                f"does not have the decimal mark {mark!r}, as the other numbers or "
                f"{setting('decimal')} say it should. Use one mark throughout the file."
            )
        raise _CellError(positions[at], problem)
    values = values.copy()
    values[positions.to_numpy()] = read.to_numpy()
    return Numbers(values, True)


def _under_each_mark(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each cell's value with a decimal point and with a decimal comma, or None."""
    numeral = cells.str.extract(NUMERAL).str.replace_all("[−–]", "-")
    outcome = cells.str.extract(TRUE_OR_FALSE, 0).str.contains("[tT]")
    numeral = numeral.fill_null(outcome.cast(pl.UInt8).cast(pl.String))
    numeral = numeral.str.replace_all(r"['’\s]", " ")
    infinite = cells.str.contains(INFINITE).fill_null(False)
    infinity = (0.5 - cells.str.contains("[-−]").cast(pl.Float64)) * np.inf

    def parsed(mark: str) -> pl.Series:
        valid = numeral.str.extract(with_mark(mark), 0)
        digits = valid.str.replace_all("[, ]" if mark == "." else "[. ]", "").str.replace(",", ".")
        return infinity.zip_with(infinite, digits.cast(pl.Float64, strict=False))

    return parsed("."), parsed(",")


def _shown_marks(point: pl.Series, comma: pl.Series) -> set[str]:
    only = {".": point.is_not_null() & comma.is_null(), ",": comma.is_not_null() & point.is_null()}
    return {mark for mark, cells in only.items() if cells.any()}


def _shows(mark: str, cells: pl.Series) -> bool:
    """Whether a plain number here has this mark where it cannot separate thousands."""
    fraction = rf"^[+-]?(0[{mark}][0-9]+|[0-9]+[{mark}]([0-9]{{1,2}}|[0-9]{{4,}}))$"
    return cells.str.contains(fraction).any()


def _mark(written: pl.Series, point: pl.Series, comma: pl.Series, sheet: Sheet) -> str | None:
    """The decimal mark, from these numbers if they show one, else from the rest of the file."""
    marks = _shown_marks(point, comma)
    if not marks:
        rest = pl.concat([as_text(cells) for cells in sheet.cells.head(_GLANCE)])
        marks = _shown_marks(*_under_each_mark(rest))
        if not written.str.contains(",", literal=True).any():
            # 1.234 is in doubt only where decimal commas are usual, or beside whole numbers.
            beside_whole = (point == comma).any()
            in_doubt = marks or beside_whole or sheet.separator == ";"
            if sheet.separator in (None, ",") or not in_doubt:
                marks.add(".")
    return marks.pop() if len(marks) == 1 else None
