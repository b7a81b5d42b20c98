"""Name a setting in a message the way its reader types it: as a keyword or as a flag."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Noncharacters delimit a setting inside a message: they are never part of users' text.
_MARKED = re.compile("\ufdd0(.*?)\ufdd1", re.DOTALL)
_FLAGS = {
    "metrics": "metric",
    "references": "reference",
    "filters": "filter",
    "exclude_methods": "exclude-method",
    "ignore_columns": "ignore-column",
}
_ON_COMMAND_LINE = ContextVar("on_command_line", default=False)


def setting(name: str, value: object = None) -> str:
    """Mention a setting in an error or a finding, by its plan name and with a JSON-like value."""
    return f"\ufdd0{json.dumps([name, value])}\ufdd1"


def as_flag(name: str, value: object = None) -> str:
    """A setting as it is typed on the command line."""
    flag = "--" + _FLAGS.get(name, name.replace("_", "-"))
    if value is None or value is True:
        return flag
    if isinstance(value, dict):
        words = [
            f"{key}={':'.join(map(str, item)) if isinstance(item, list) else item}"
            if item is not None
            else key
            for key, item in value.items()
        ]
    else:
        words = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    # After a space, a value such as -x would be taken for a flag.
    return " ".join(f"{flag}{'=' if w.startswith('-') else ' '}{shlex.quote(w)}" for w in words)


def _as_keyword(name: str, value: object) -> str:
    if isinstance(value, dict) and all(item is None for item in value.values()):
        value = list(value)
    return f"`{name}`" if value is None else f"{name}={value!r}"


@contextmanager
def on_command_line() -> Iterator[None]:
    """A context in which settings are spelt as flags."""
    token = _ON_COMMAND_LINE.set(True)
    try:
        yield
    finally:
        _ON_COMMAND_LINE.reset(token)


def spelt(message: str) -> str:
    """The message with its settings written out."""
    spell = as_flag if _ON_COMMAND_LINE.get() else _as_keyword
    return _MARKED.sub(lambda mark: spell(*json.loads(mark[1])), message)
