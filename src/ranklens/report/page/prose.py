"""Text as HTML, in which long labels wrap and right-to-left labels keep their places.

A browser joins neighbouring right-to-left words into one run and reverses it, so that in "A (B)" an
Arabic A and a Hebrew B would change places. A `bdi` element around each prevents that.
"""

import re

from markupsafe import Markup

from ranklens.report.lettering import is_right_to_left, unbroken_parts
from ranklens.text.parts import display_names, shown_parts
from ranklens.text.phrases import printable

# Unicode's blocks for scripts that are written from right to left.
_LETTER = (
    "[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_RUN_OF_WORDS = re.compile(f"({_LETTER}+(?: {_LETTER}+)*)")


def prose(text: str) -> Markup:
    """A sentence, or a cell of a table, which may be one label."""
    names = display_names()
    if text in names:
        return _isolated(names.whole(text))
    parts = enumerate(shown_parts(text))
    return Markup().join(_isolated(part) if at % 2 else _words(part) for at, part in parts)


def _words(text: str) -> Markup:
    """A title, or a sentence that was stored without its parts, is isolated run by run."""
    return Markup().join(map(_isolated, _RUN_OF_WORDS.split(text)))


def _isolated(text: str) -> Markup:
    breakable = Markup("<wbr>").join(unbroken_parts(printable(text)))
    return Markup("<bdi>{}</bdi>").format(breakable) if is_right_to_left(text) else breakable
