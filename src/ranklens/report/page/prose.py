"""Text as HTML, in which long labels wrap and right-to-left labels keep their places.

A browser joins neighbouring right-to-left words into one run and reverses it, so that in "A (B)" an
Arabic A and a Hebrew B would change places. A `bdi` element around each prevents that.
"""

import re
from collections.abc import Iterable

from markupsafe import Markup

from ranklens.report.lettering import unbroken_parts
from ranklens.report.views import all_labels
from ranklens.results import RankingRecord
from ranklens.text.phrases import printable

# Unicode's blocks for scripts that are written from right to left.
_LETTER = (
    "[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_RUN_OF_WORDS = f"{_LETTER}+(?: {_LETTER}+)*"


class Prose:
    """Known labels are isolated whole, and other right-to-left words run by run."""

    def __init__(self, labels: Iterable[str]) -> None:
        reversible = {printable(label) for label in labels if re.search(_LETTER, label)}
        longest_first = sorted(reversible, key=len, reverse=True)
        whole_labels = [f"{re.escape(label)}(?!\\w)" for label in longest_first]
        self._isolated = re.compile(f"({'|'.join([*whole_labels, _RUN_OF_WORDS])})")

    @classmethod
    def of(cls, result: RankingRecord) -> "Prose":
        return cls(all_labels(result))

    def __call__(self, text: str) -> Markup:
        # Splitting at a group leaves the matches at the odd places.
        parts = self._isolated.split(printable(text))
        breakable = (Markup("<wbr>").join(unbroken_parts(part)) for part in parts)
        return Markup().join(
            Markup("<bdi>{}</bdi>").format(part) if place % 2 else part
            for place, part in enumerate(breakable)
        )
