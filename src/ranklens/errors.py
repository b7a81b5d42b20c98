"""The error for bad input, which names its remedy as a Python keyword or as a flag."""

import difflib
import json
import re
import shlex
from collections.abc import Iterable

# Noncharacters delimit a setting inside a message: they are never part of users' text.
_MARKED = re.compile("\ufdd0(.*?)\ufdd1", re.DOTALL)
_FLAGS = {
    "metrics": "metric",
    "references": "reference",
    "exclude_methods": "exclude-method",
    "ignore_columns": "ignore-column",
}
_LISTED_NAMES = 20


def setting(name: str, value: object = None) -> str:
    """Mention a setting in an `InputError`, by its plan name and with a JSON-like value."""
    return f"\ufdd0{json.dumps([name, value])}\ufdd1"


def as_flag(name: str, value: object = None) -> str:
    """A setting as it is typed on the command line."""
    flag = "--" + _FLAGS.get(name, name.replace("_", "-"))
    if value is None or value is True:
        return flag
    if isinstance(value, dict):
        words = [
            f"{key}={':'.join(map(str, item)) if isinstance(item, list) else item}"
            for key, item in value.items()
        ]
    else:
        words = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    return " ".join(f"{flag} {shlex.quote(word)}" for word in words)


def _as_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"{name}={value!r}"


class InputError(ValueError):
    """Bad input or usage. The message gives the place, the value and the remedy."""

    def __str__(self) -> str:
        return _MARKED.sub(lambda mark: _as_keyword(*json.loads(mark[1])), self.args[0])

    def with_flags(self) -> str:
        """The message for the command line."""
        return _MARKED.sub(lambda mark: as_flag(*json.loads(mark[1])), self.args[0])


def valid_names(given: object, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likely one, then the valid ones."""
    names = list(valid)
    by_folded = {name.casefold(): name for name in names}
    close = difflib.get_close_matches(str(given).casefold(), by_folded, n=1)
    guess = f"Did you mean {by_folded[close[0]]!r}? " if close else ""
    more = f" and {len(names) - _LISTED_NAMES} more" if len(names) > _LISTED_NAMES else ""
    return f"{guess}Choose from: {', '.join(names[:_LISTED_NAMES])}{more}."
