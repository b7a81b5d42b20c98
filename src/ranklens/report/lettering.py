"""Users' labels as lines of text in a chart or a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rich.cells import cell_len

from ranklens.text.parts import display_names, shown_parts
from ranklens.text.phrases import printable

Lines = list[str]

_MOST_LINES = 5
# A word up to this long stays whole, even if its line is then too wide.
_LONGEST_WORD = 32
# Between words: after a space or a separator, but not in a number such as 1.4.
_WORD_END = re.compile(r"(?<=[\s_/-])(?![\s_/-])|(?<=\.)(?=[^\W\d])")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LEFT_TO_RIGHT_MARK = "\u200e"
# Unicode's blocks for scripts that are written from right to left.
_LETTER = (
    "[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_FENCED = f"{_LEFT_TO_RIGHT_MARK}[^{_LEFT_TO_RIGHT_MARK}]+{_LEFT_TO_RIGHT_MARK}"
_RIGHT_TO_LEFT_RUN = re.compile(f"({_FENCED}|{_LETTER}+(?: {_LETTER}+)*)")


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in text)


def fenced(text: str) -> str:
    """Fence in right-to-left text, which would trade places with a label or number beside it."""
    if is_right_to_left(text) and not re.fullmatch(_FENCED, text):
        return f"{_LEFT_TO_RIGHT_MARK}{text}{_LEFT_TO_RIGHT_MARK}"
    return text


def pieces_of(text: str) -> Iterator[str]:
    """A sentence or a cell as it is shown, in pieces that must each keep their place.

    A label is one piece. Other right-to-left text, as in a title or a sentence that was stored
    without its parts, is one piece for each run of words.
    """
    if text in display_names():
        yield display_names().whole(text)
        return
    for place, part in enumerate(shown_parts(text)):
        yield from [part] if place % 2 else _RIGHT_TO_LEFT_RUN.split(part)


def in_place(label: str) -> str:
    """A label in full, by its display name and fenced."""
    return fenced(display_names().whole(label))


def widest(labels: Iterable[str]) -> int:
    """In characters, of which a Chinese, Japanese or Korean one counts twice."""
    return max(map(cell_len, labels))


def wrapped(labels: Iterable[str], width: int = 24) -> list[Lines]:
    """Break each label into lines. A very long one keeps those that tell it from the others."""
    broken = [_lines(printable(display_names().whole(label)), width) for label in labels]
    short = [tuple(_shortened(lines, broken)) for lines in broken]
    # Labels that only repeat a line a different number of times need all of them.
    n_alike = Counter(short)
    shown = (cut if n_alike[cut] == 1 else whole for cut, whole in zip(short, broken, strict=True))
    return [[fenced(line.strip()) for line in lines] for lines in shown]


def _lines(label: str, width: int) -> Lines:
    lines = [""]
    for piece in _unbroken(label, width):
        if lines[-1].strip() and cell_len((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return lines


def _unbroken(label: str, width: int) -> Iterator[str]:
    """Words. One that is too long parts at its capitals, or else between any two letters."""
    longest = max(width, _LONGEST_WORD)
    for word in _WORD_END.split(label):
        for part in _HUMP.split(word) if cell_len(word.rstrip()) > longest else [word]:
            yield from _letters(part) if cell_len(part.rstrip()) > longest else [part]


def _letters(word: str) -> list[str]:
    """Each with its accents and vowel signs, which cannot begin a line."""
    letters = [""]
    for character in word:
        if not unicodedata.category(character).startswith("M"):
            letters.append("")
        letters[-1] += character
    return letters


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


_LONG_WORD = re.compile(r"\S{14,}")
_AFTER_SEPARATOR = re.compile(r"(?<=[_/])(?=\w)|(?<=\.)(?=[^\W\d])")


def unbroken_parts(text: str) -> list[str]:
    """The text, cut after each separator inside a long word, where a line may then break."""
    words = _LONG_WORD.finditer(text)
    cuts = [at.start() for word in words for at in _AFTER_SEPARATOR.finditer(text, *word.span())]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
