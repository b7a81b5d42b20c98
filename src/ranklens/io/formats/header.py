"""Find the header among the first rows of a grid, and name the columns below it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile

import numpy as np
import polars as pl

from ranklens.errors import InputError
from ranklens.findings import info
from ranklens.io.formats.header_rows import Header, tall_header
from ranklens.io.names import folded, unused_name
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Sheet, as_text, blank_rows, is_blank
from ranklens.text import phrases

TOP_ROWS = 200
_MOST_COLUMNS = 100_000
# What pandas and R call a column of row names once they have read it back.
_PLACEHOLDER = re.compile(r"Unnamed: \d+|\.\.\.\d+|__index_level_\d+__|")
_RULE = re.compile(r":?-+:?")


def find_header(
    name: str, top: Sequence[Sequence[str]], expected: Collection[str] | None
) -> Header:
    """Without `expected` header names, the first row is data too."""
    _check_width(name, max(map(len, top)))
    if expected is not None and (tall := tall_header(name, top, expected)):
        return tall
    at = _header_position(top, expected or ())
    if expected is None:
        return Header([""] * len(top[at]), at - 1)
    return Header(list(top[at]), at, top[:at])


def _check_width(name: str, width: int) -> None:
    if width > _MOST_COLUMNS:
        raise InputError(
            f"{name} has {width:,} columns, and the limit is {_MOST_COLUMNS:,}. Audit a part of it."
        )


def _header_position(top: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """A title or a note is narrower than the table, or has a blank row below it."""
    filled = [[at for at, cell in enumerate(row) if cell.strip()] for row in top]
    has_number = [any(map(is_numeral, row[:TOP_ROWS])) for row in top]
    names_a_key = [any(folded(cell) in expected for cell in row[:TOP_ROWS]) for row in top]
    widths = Counter(cells[-1] + 1 for cells in filled if len(cells) > 1)
    if not widths:
        return next((at for at, cells in enumerate(filled) if cells), 0)
    width = max(widths, key=lambda each: (widths[each], each))

    def is_wide(at: int) -> bool:
        # R leaves out the header of the row names.
        needed = max(2, width - 1 if len(top[at]) == width - 1 else width)
        reaches = bool(filled[at]) and filled[at][-1] + 1 >= needed
        return reaches or (names_a_key[at] and len(filled[at]) > 2)

    def may_be_header(at: int) -> bool:
        # Directly below another row, `model,0.9` is a method that happens to be called so.
        return not has_number[at] or (names_a_key[at] and not filled[at - 1])

    first, *below = filter(is_wide, range(len(top)))
    candidates = [first, *takewhile(may_be_header, below)]
    best = max(candidates, key=lambda at: (names_a_key[at], any(filled[at + 1 : at + 2])))
    # A row of results directly below a row of names is no header, even if it is the wider one.
    below_names = best > 0 and len(filled[best - 1]) > 1 and not has_number[best - 1]
    return best - 1 if below_names and has_number[best] and not names_a_key[best] else best


def named_sheet(
    name: str,
    header: Header,
    body: Sequence[pl.Series],
    first_row: int,
    *,
    separator: str | None = None,
    row_noun: str = "row",
) -> Sheet:
    """Name the columns, and leave out blank rows, blank columns and repeats of the header."""
    _check_width(name, len(body))
    above = header.above
    columns: dict[str, pl.Series] = {}
    unnamed = set()
    for position, (typed, cells) in enumerate(zip(header.titles, body, strict=True), 1):
        title = " ".join(typed.split())
        if _PLACEHOLDER.fullmatch(title):
            if is_blank(cells).all():
                continue
            title = unused_name(f"column {len(columns) + 1}", header.titles, "unnamed")
            unnamed.add(title)
        if title in columns:
            raise InputError(
                f"{name}: column {position} is called {title!r}, like an earlier one. Give each "
                "column its own name, in one header row, such as accuracy_iris."
            )
        columns[title] = cells
    frame = pl.DataFrame(columns)
    rows = pl.int_range(first_row, first_row + frame.height, dtype=pl.UInt32, eager=True)
    if not frame.is_empty() and (idle := _idle_rows(frame, unnamed)):
        kept = np.delete(np.arange(frame.height), idle)
        frame, rows = frame[kept], rows[kept]
    if frame.is_empty():
        raise InputError(f"{name} has no rows of results. It needs a header and rows below it.")
    findings = []
    if titles := [text for row in above if (text := " ".join(" ".join(row).split()))]:
        skipped = phrases.count(len(titles), "row")
        message = f"{name}: skipped {skipped} above the header, starting {titles[0][:60]!r}."
        findings.append(info("title_skipped", message))
    return Sheet(
        name,
        frame,
        rows,
        row_noun,
        separator,
        frozenset(unnamed),
        findings=tuple(findings),
        headers=header.labels,
        below_one_label=bool(above) and _repeats_one_label(above[-1], len(body)),
    )


def _repeats_one_label(row: Sequence[str], width: int) -> bool:
    return len(row) == width > 2 and not row[0] and bool(row[1]) and len({*row[1:]}) == 1


def _idle_rows(frame: pl.DataFrame, unnamed: Collection[str]) -> list[int]:
    """Blank rows, the header again in files that were joined, and Markdown's rule."""
    named = [cells for cells in frame if cells.name not in unnamed]
    again = []
    if named and named[0].dtype == pl.String:
        first, *others = named
        rows = (as_text(first) == first.name).arg_true()
        for cells in others if len(rows) else ():
            rows = rows.filter(as_text(cells.gather(rows)).str.strip_chars() == cells.name)
        again = rows.to_list()
    rule = [0] if all(_RULE.fullmatch(str(cell).strip()) for cell in frame.row(0)) else []
    return [*blank_rows(frame.get_columns()), *again, *rule]
