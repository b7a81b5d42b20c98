"""Text as HTML, in which long labels wrap and right-to-left labels keep their places.

A browser joins neighbouring right-to-left words into one run and reverses it, so that in "A (B)" an
Arabic A and a Hebrew B would change places. A `bdi` element around each prevents that.
"""

from markupsafe import Markup

from ranklens.report.lettering import is_right_to_left, pieces_of, unbroken_parts
from ranklens.text.phrases import printable


def prose(text: str) -> Markup:
    return Markup().join(map(_isolated, pieces_of(text)))


def _isolated(text: str) -> Markup:
    breakable = Markup("<wbr>").join(unbroken_parts(printable(text)))
    return Markup("<bdi>{}</bdi>").format(breakable) if is_right_to_left(text) else breakable
