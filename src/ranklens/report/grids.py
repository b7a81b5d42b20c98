"""Lay out a grid of values so that every column fits on paper."""

import re
from collections.abc import Sequence

from ranklens.report.lettering import unbroken_parts
from ranklens.report.views import View, parts_of

# In characters: a printed line, a column of labels that wrap, and the padding of a column.
_LINE, _LABELS, _PADDING = 98, 20, 2
# Where a browser breaks a line of its own accord.
_BREAK = re.compile(r"\s|(?<=-)(?=[^\W\d])")


def grid(
    rows: tuple[str, Sequence[str]],
    columns: tuple[str, Sequence[str]],
    cells: Sequence[Sequence[str]],
    note: str,
) -> list[View]:
    """Each axis is a noun and its labels. The grid is turned if it then needs fewer tables."""
    upright = in_blocks(_view(rows, columns[1], cells, note))
    turned = in_blocks(_view(columns, rows[1], list(zip(*cells, strict=True)), note))
    return min(upright, turned, key=len)


def _view(
    rows: tuple[str, Sequence[str]],
    headings: Sequence[str],
    cells: Sequence[Sequence[str]],
    note: str,
) -> View:
    noun, labels = rows
    lines = [[label, *line] for label, line in zip(labels, cells, strict=True)]
    return View([noun, *headings], lines, note=note)


def in_blocks(view: View) -> list[View]:
    """A wide table as several, each of which repeats the first column. The last has the note."""
    columns = list(zip(view.header, *view.rows, strict=True))
    room = _LINE - _LABELS
    blocks: list[list[int]] = [[0]]
    used = 0
    for index, (heading, *cells) in enumerate(columns[1:], 1):
        width = max(_heading_width(heading), *map(_cell_width, cells)) + _PADDING
        if used and used + width > room:
            blocks.append([0])
            used = 0
        blocks[-1].append(index)
        used += width
    return [
        View(
            [view.header[index] for index in block],
            [[row[index] for index in block] for row in view.rows],
            note=view.note if block is blocks[-1] else "",
        )
        for block in blocks
    ]


def _cell_width(cell: str) -> int:
    return max(map(len, parts_of(cell)))


def _heading_width(heading: str) -> int:
    """A heading is bold, and wraps on to about three lines."""
    words = [word for part in unbroken_parts(heading) for word in _BREAK.split(part)]
    longest = max(len(heading) // 3, len(getattr(heading, "remark", "")) // 2, *map(len, words))
    return min(longest + 1, _LABELS)
