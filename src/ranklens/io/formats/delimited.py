"""CSV and its relatives, as a table of text."""

import csv
import io
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
import polars as pl

from ranklens.benchmark import check_size
from ranklens.errors import InputError
from ranklens.findings import Finding, warning
from ranklens.io.formats.header import TOP_ROWS, find_header, named_sheet
from ranklens.io.names import folded, likely_role
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Codes, Sheet, blank_rows, is_blank
from ranklens.text import phrases

# A comma comes last because it also appears inside numbers.
_SEPARATORS = "\t;|,"


def read_delimited(
    name: str, content: bytes, expected: Collection[str] | None, may_be_methods: bool
) -> Sheet:
    """`content` is UTF-8. Without `expected` header names, the first row is data too.

    `may_be_methods` says that no setting rules out a column for each method.
    """
    # Polars reads Unix and Windows line ends, but not a lone carriage return.
    if b"\r" in content and re.search(rb"\r(?!\n)", content):
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = [line[0] for line in islice(re.finditer(rb".*\n|.+", content), TOP_ROWS)]
    separator = _separator(name, lines, expected or ())
    top, starts = _rows(lines, separator)
    header = find_header(name, top, expected)
    titles = [header.titles[0].removeprefix("# "), *header.titles[1:]]
    below, first_row = top[header.at + 1 :], header.at + 2
    for number, row in enumerate([titles, *below], first_row - 1):
        if any(re.match(r' +"', cell) for cell in row):
            raise InputError(
                f"{name}, row {number} has a space between {separator!r} and a quotation mark, so "
                "the mark would be read as a part of the cell. Remove the spaces."
            )
    # Parsing many thousands of columns takes seconds, so a hopeless table is refused first.
    if may_be_methods and below and {*map(likely_role, titles)} == {"scenario", None}:
        check_size(sum(map(is_numeral, below[0][1:])), 1, 1, 1, "Each column is a method.")
    skipped = starts[header.at + 1]
    columns = _columns(name, content, skipped, separator, max(map(len, [titles, *below])))
    # Whole numbers between commas may be the two halves of one number.
    unsplit = separator != "," or re.search(rb'"|[0-9]\.[0-9]', b"".join(lines[skipped:]))
    if unsplit and _has_row_names(titles, below, columns):
        titles = ["", *titles]
    for extra in columns[len(titles) :]:
        if len(rows := (~is_blank(extra)).arg_true()):
            raise _too_long(name, first_row + rows[0], separator)
    columns = columns[: len(titles)]
    needed = max((at for at, title in enumerate(titles, 1) if title.strip()), default=len(titles))
    findings = []
    if columns[needed - 1].has_nulls():
        counts = _cell_counts(memoryview(content)[sum(map(len, lines[:skipped])) :], separator)
        findings = _blank_out_notes(name, counts, columns[:needed], first_row)
    header = replace(header, titles=titles)
    sheet = named_sheet(name, header, columns, first_row, separator=separator)
    return replace(sheet, findings=(*sheet.findings, *findings))


def _rows(lines: list[bytes], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and how many lines come before each, and before the next."""
    reader = csv.reader((line.decode() for line in lines), delimiter=separator)
    rows, starts = [], [0]
    # With the wrong separator, a long line is one cell and passes the module's size limit.
    with suppress(csv.Error):
        for row in reader:
            rows.append(row)
            starts.append(reader.line_num)
    return rows, starts


def _separator(name: str, lines: list[bytes], expected: Collection[str]) -> str:
    """The separator that leaves known headers and the most numbers standing alone."""

    def split_rows(separator: str) -> list[list[str]]:
        rows = _rows([line for line in lines if separator.encode() in line], separator)[0]
        return [row for row in rows if len(row) > 1 and any(map(str.strip, row))]

    @cache
    def merit(separator: str) -> tuple[bool, bool, int, int]:
        rows = split_rows(separator)
        cells = [cell.strip(' "') for row in rows for cell in row[:20]]
        numbers = sum(map(is_numeral, cells))
        known = any(folded(cell) in expected for cell in cells)
        return numbers > 0, known, numbers, 0 if numbers else len(rows)

    best = max(_SEPARATORS, key=merit)
    # Spaces are the last resort. Votes have no numbers, but may name a Llama 3 70B or a Model A.
    only_spaces_fit = not any(merit(best)[:2]) and any(merit(" ")[:2])
    if only_spaces_fit and len(split_rows(" ")) > len(split_rows(best)):
        best = " "
    if not any(merit(best)) or not any(any(map(str.strip, row)) for row in _rows(lines, best)[0]):
        start = b"".join(lines).decode().strip().partition("\n")[0][:60]
        raise InputError(
            f"{name} is not a table: it starts {start!r}. Give it a header and at least two "
            "columns, separated by commas, semicolons, tabs or |."
        )
    return best


def _columns(name: str, content: bytes, skip: int, separator: str, width: int) -> list[pl.Series]:
    # Polars would take a first header such as x^2 for the start of a compressed stream.
    text = b" " + content if content.startswith(b"x") and skip else content
    # One more column is enough for a late trailing separator, or to show what is left over.
    for size in (width, width + 1):
        with suppress(pl.exceptions.PolarsError):
            return pl.read_csv(
                text,
                has_header=False,
                separator=separator,
                skip_lines=skip,
                schema=dict.fromkeys(map(str, range(size)), pl.String),
                missing_columns="insert",
                raise_if_empty=False,
            ).get_columns()
    # Polars does not say which row it refuses.
    rows = csv.reader(io.StringIO(content.decode()), delimiter=separator, strict=True)
    number = 0
    with suppress(csv.Error):
        for number, row in enumerate(rows, 1):
            if len(row) > width and rows.line_num > skip:
                raise _too_long(name, number, separator)
        odd = (at for at, line in enumerate(content.split(b"\n")) if line.count(b'"') % 2)
        number = next(odd, 0)
    raise InputError(
        f'{name}, row {number + 1}: a quotation mark (") is unmatched or inside a cell. Put the '
        "whole cell in quotes and double those inside it, or remove the mark."
    )


def _too_long(name: str, row: int, separator: str) -> InputError:
    return InputError(
        f"{name}, row {row} has more cells than the header. Put quotes around any label or number "
        f"that contains {separator!r}, or complete the header."
    )


def _cell_counts(body: memoryview, separator: str) -> Codes:
    """How many cells each row has. Polars pads a short row without a word."""
    codes = np.frombuffer(body, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    breaks = np.flatnonzero((codes == ord(separator)) | (codes == ord("\n")))
    if len(quotes):
        breaks = breaks[np.searchsorted(quotes, breaks) % 2 == 0]
    return np.diff(np.flatnonzero(codes[breaks] == ord("\n")), prepend=-1, append=len(breaks))


def _has_row_names(header: list[str], rows: list[list[str]], columns: list[pl.Series]) -> bool:
    """R writes a name before every row, each one different, and no header above them."""
    if {len(row) for row in rows if len(row) > 1} != {len(header) + 1}:
        return False
    names = columns[0].drop_nulls()
    return not is_blank(columns[len(header)]).all() and names.n_unique() == len(names)


def _blank_out_notes(
    name: str, counts: Codes, columns: list[pl.Series], first_row: int
) -> list[Finding]:
    """A comment or a row of one cell is a note. Any other short row may have shifted values."""
    short = np.flatnonzero(counts[: len(columns[0])] < len(columns))
    short = np.delete(short, blank_rows([cells.gather(short) for cells in columns]).to_numpy())
    comment = columns[0].gather(short).str.starts_with("#").fill_null(False).to_numpy()
    if len(cut := short[(counts[short] > 1) & ~comment]):
        raise InputError(
            f"{name}, row {first_row + cut[0]} has {counts[cut[0]]} cells, but the header has "
            f"{len(columns)}. Complete the row, leaving a failed run's cell blank, or remove it."
        )
    if not len(short):
        return []
    message = f"Set aside {phrases.count(len(short), 'row')} with a single cell."
    first = f"{name}, row {first_row + short[0]}: {columns[0][int(short[0])][:60]!r}"
    for cells in columns:
        cells.scatter(short, None)
    return [warning("rows_skipped", message, f"The first is at {first}.")]
