"""What the reader must know: whatever was dropped, filled, assumed or approximated."""

from dataclasses import dataclass
from typing import Literal

from ranklens.text.mentions import spelt


@dataclass(frozen=True)
class Finding:
    """A `warning` may change the conclusion; an `info` records what was done."""

    code: str
    severity: Literal["info", "warning"]
    message: str
    # The end of the message that says what to do, which has no place in a paper.
    remedy: str = ""

    @property
    def fact(self) -> str:
        return self.message.removesuffix(self.remedy).rstrip()


def info(code: str, message: str) -> Finding:
    return Finding(code, "info", spelt(message))


def warning(code: str, fact: str, remedy: str = "") -> Finding:
    return Finding(code, "warning", spelt(f"{fact} {remedy}".rstrip()), spelt(remedy))
