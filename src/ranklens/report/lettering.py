"""Users' labels as lines of text in a chart or a table."""

import re
import unicodedata
from collections.abc import Iterable

from rich.cells import cell_len

from ranklens.phrases import printable

Lines = list[str]

_MOST_LINES = 5
_LEFT_TO_RIGHT_MARK = "\u200e"


def in_place(label: str) -> str:
    """Fence in right-to-left text, which would trade places with a label or number beside it."""
    if any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in label):
        return f"{_LEFT_TO_RIGHT_MARK}{label}{_LEFT_TO_RIGHT_MARK}"
    return label


def widest(labels: Iterable[str]) -> int:
    """In characters, of which a Chinese, Japanese or Korean one counts twice."""
    return max(map(cell_len, labels))


def wrapped(labels: Iterable[str], width: int = 24) -> list[Lines]:
    """Break each label into lines. A very long one keeps those that tell it from the others."""
    broken = [_lines(printable(label), width) for label in labels]
    return [[in_place(line.strip()) for line in _shortened(lines, broken)] for lines in broken]


def _lines(label: str, width: int) -> Lines:
    """Lines end after a separator where there is one."""
    width = width * len(label) // max(1, len(label), cell_len(label)) or 1
    separator = r"(?:[\s_/-]|\.(?!\d))"
    rest, to_a_separator = rf".{{1,{width}}}$", rf".{{1,{width}}}{separator}"
    return re.findall(rf"{rest}|{to_a_separator}|.{{{width}}}", label) or [""]


def _shortened(lines: Lines, others: list[Lines]) -> Lines:
    if len(lines) <= _MOST_LINES:
        return lines
    kept = {0, len(lines) - 1}
    for other in others:
        differing = (at for at, line in enumerate(lines) if other[at : at + 1] != [line])
        kept.add(next(differing, 0))
    if len(kept) == 2:
        kept |= {1, 2}
    return [line if at in kept else "…" for at, line in enumerate(lines) if {at, at - 1} & kept]
