"""Words of a command, written so that a POSIX shell and Windows' cmd read the same."""

import os
import re
import shlex

_BARE = re.compile(r"[\w@+=:,./-]+")
# Between double quotes, these still mean something to one of the two.
_SPECIAL_IN_QUOTES = re.compile(r'["$`!]|%.*%|\\(\\|$)', re.DOTALL)


def quoted(word: str, *, for_cmd: bool = os.name == "nt") -> str:
    """Only where no spelling suits both does `for_cmd` choose.

    >>> print(quoted("a.csv"), quoted("rows<160"), quoted("US$", for_cmd=False))
    a.csv "rows<160" 'US$'
    """
    if _BARE.fullmatch(word):
        return word
    if not _SPECIAL_IN_QUOTES.search(word):
        return f'"{word}"'
    return _quoted_for_cmd(word) if for_cmd else shlex.quote(word)


def _quoted_for_cmd(word: str) -> str:
    """A percent sign is safe only outside the quotes, and backslashes double before a quote."""
    pieces = (re.sub(r'(\\+)(?="|$)', r"\1\1", piece) for piece in word.split("%"))
    return "^%".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
