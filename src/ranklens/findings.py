"""What the reader must know: whatever was dropped, filled, assumed or approximated."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from ranklens.text.mentions import spelt
from ranklens.text.parts import Parts, marked, parts_of, plain


@dataclass(frozen=True)
class Finding:
    """A `warning` may change the conclusion; an `info` records what was done."""

    code: str
    severity: Literal["info", "warning"]
    message: str
    # The end of the message that says what to do, which has no place in a paper.
    remedy: str = ""
    # Those of the message without its remedy.
    parts: Parts = ()

    @property
    def fact(self) -> str:
        """The message without its remedy, and with its labels marked."""
        return marked(self.parts) or self.message.removesuffix(self.remedy).rstrip()

    def with_marks(self) -> Self:
        return replace(self, message=f"{self.fact} {self.remedy}".rstrip())

    def in_plain_text(self) -> Self:
        message = f"{plain(self.fact)} {self.remedy}".rstrip()
        return replace(self, message=message, parts=parts_of(self.fact))


def info(code: str, message: str) -> Finding:
    return Finding(code, "info", spelt(message)).in_plain_text()


def warning(code: str, fact: str, remedy: str = "") -> Finding:
    """Only the remedy may mention a setting."""
    return Finding(code, "warning", spelt(fact), plain(spelt(remedy))).in_plain_text()
