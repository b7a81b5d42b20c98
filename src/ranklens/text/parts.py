"""The parts of a sentence: our own words, and the user's labels between them.

While a sentence is put together, each label in it is marked. A result stores the plain text and the
parts, and a renderer shows the labels by the display names that are in force.
"""

import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar

from ranklens.scoped import set_to
from ranklens.text.display_names import DisplayNames

# Words and labels in turn, so that the labels are at the odd places. Empty if there is no label.
Parts = tuple[str, ...]

# Noncharacters, which are never part of users' text.
_OPEN, _CLOSE = "\ufdd2", "\ufdd3"
_MARKED = re.compile(f"{_OPEN}(.*?){_CLOSE}", re.DOTALL)
_NO_NAMES = DisplayNames()
_NAMES: ContextVar[DisplayNames] = ContextVar("names", default=_NO_NAMES)


def mark(label: str) -> str:
    """A phrase that holds a marked label already stays as it is."""
    return label if _OPEN in label else f"{_OPEN}{label}{_CLOSE}"


def parts_of(text: str) -> Parts:
    return tuple(_MARKED.split(text)) if _OPEN in text else ()


def marked(parts: Iterable[str]) -> str:
    return "".join(mark(part) if place % 2 else part for place, part in enumerate(parts))


def named_by(names: DisplayNames) -> AbstractContextManager[None]:
    """A context in which labels are shown by these names."""
    return set_to(_NAMES, names)


def display_names() -> DisplayNames:
    return _NAMES.get()


def shown_parts(text: str) -> list[str]:
    """Words and display names in turn."""
    parts = _MARKED.split(text)
    labels = parts[1::2]
    parts[1::2] = [display_names().brief(label, labels) for label in labels]
    return parts


def plain(text: str) -> str:
    """The text with display names in place of its marked labels."""
    return "".join(shown_parts(text))
