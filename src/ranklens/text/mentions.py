"""Name a setting in a message the way its reader types it: as a keyword or as a flag."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ranklens.scoped import set_to

# Noncharacters delimit a setting inside a message: they are never part of users' text.
_MARKED = re.compile("\ufdd0(.*?)\ufdd1", re.DOTALL)


def setting(name: str, value: object = None) -> str:
    """Mention a setting in an error or a finding, by its plan name and with a JSON-like value."""
    return f"\ufdd0{json.dumps([name, value])}\ufdd1"


def _as_keyword(name: str, value: object) -> str:
    if isinstance(value, dict) and all(item is None for item in value.values()):
        value = list(value)
    return f"`{name}`" if value is None else f"{name}={value!r}"


_SPELLING: ContextVar[Callable[[str, object], str]] = ContextVar("spelling", default=_as_keyword)


@contextmanager
def spelt_by(spell: Callable[[str, object], str]) -> Iterator[None]:
    """A context in which settings are spelt by `spell(name, value)`, and not as keywords."""
    with set_to(_SPELLING, spell):
        yield


def spelt(message: str) -> str:
    """The message with its settings written out."""
    spell = _SPELLING.get()
    return _MARKED.sub(lambda mark: spell(*json.loads(mark[1])), message)
