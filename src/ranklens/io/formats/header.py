"""Find the header among the first rows of a grid, and name the columns below it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.errors import InputError
from ranklens.findings import info
from ranklens.io.formats.levels import tall_header
from ranklens.io.names import folded, unused_name
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Sheet, as_text, is_blank

TOP_ROWS = 200
_MOST_COLUMNS = 100_000
# What pandas and R call a column of row names once they have read it back.
_PLACEHOLDER = re.compile(r"Unnamed: \d+|\.\.\.\d+|__index_level_\d+__|")
_RULE = re.compile(r":?-+:?")


@dataclass(frozen=True)
class Header:
    titles: Sequence[str]
    # The position of its last row, and the rows before its first.
    at: int = -1
    above: Sequence[Sequence[str]] = ()
    levels: Mapping[str, dict[str, str]] = field(default_factory=dict)


def find_header(
    name: str, top: Sequence[Sequence[str]], expected: Collection[str] | None
) -> Header:
    """Without `expected` header names, the first row is data too."""
    _check_width(name, max(map(len, top)))
    if expected is not None and (tall := tall_header(name, top, expected)):
        titles = [*tall.index, *tall.levels.titles]
        return Header(titles, tall.last, top[: tall.first], tall.levels.headers)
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
    """Which of these rows is the header: a title or a note is narrower than the table."""
    filled = [[at for at, cell in enumerate(row) if cell.strip()] for row in top]
    numeric = [any(map(is_numeral, row[:TOP_ROWS])) for row in top]
    named = [any(folded(cell) in expected for cell in row[:TOP_ROWS]) for row in top]
    ends = Counter(at[-1] for at in filled if len(at) > 1)
    if not ends:
        return next((index for index, at in enumerate(filled) if at), 0)
    end = max(ends, key=lambda at: (ends[at], at))
    candidates: list[int] = []
    for index, at in enumerate(filled):
        # R leaves out the header of the row names.
        short = len(top[index]) == end
        if at and at[-1] > 0 and (at[-1] >= end - short or (named[index] and len(at) > 2)):
            if candidates and numeric[index] and not named[index]:
                if filled[index - 1] or named[candidates[-1]] or not numeric[candidates[-1]]:
                    break
                continue
            candidates.append(index)

    def merit(index: int) -> tuple[bool, bool]:
        above_rows = index + 1 < len(top) and bool(filled[index + 1])
        # Below the header, `model,0.9` is a method that happens to be called so.
        is_data = numeric[index] and index != candidates[0] and bool(filled[index - 1])
        return named[index] and not is_data, above_rows and not is_data

    best = max(candidates, key=merit)
    # A row of results directly below a row of names is no header, even if it is the wider one.
    below_names = best > 0 and len(filled[best - 1]) > 1 and not numeric[best - 1]
    return best - 1 if below_names and numeric[best] and not named[best] else best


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
    if frame.height and len(idle := _idle_rows(frame, unnamed)):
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
        headers=header.levels,
        below_a_level=bool(above) and _repeats_one_label(above[-1], len(body)),
    )


def _repeats_one_label(row: Sequence[str], width: int) -> bool:
    return len(row) == width > 2 and not row[0] and bool(row[1]) and len({*row[1:]}) == 1


def _idle_rows(frame: pl.DataFrame, unnamed: Collection[str]) -> list[int]:
    """Blank rows, the header again in files that were joined, and Markdown's rule."""
    # Comparing is far quicker than trimming, and whatever is blank sorts before "!".
    first = frame.to_series().alias("")
    blank = (
        (first < "!" if first.dtype == pl.String else is_blank(first)).fill_null(True).arg_true()
    )
    headers = None
    for cells in frame.iter_columns():
        if len(blank):
            blank = blank.filter(is_blank(cells.gather(blank)))
        if cells.name in unnamed:
            continue
        if headers is None:
            same = as_text(cells) == cells.name if cells.dtype == pl.String else pl.Series([False])
            headers = same.arg_true()
        elif len(headers):
            headers = headers.filter(as_text(cells.gather(headers)).str.strip_chars() == cells.name)
    rule = [0] if all(_RULE.fullmatch(str(cell).strip()) for cell in frame.row(0)) else []
    return [*blank, *(() if headers is None else headers), *rule]
