"""Labels are text, but one that is typed twice may be spelt in two ways."""

import math


def as_number(text: str | None) -> float | None:
    """The finite number that a label spells, if it spells one."""
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def loosely(label: str) -> float | str:
    """What two spellings of a label share: a number's value, or else the text in any case."""
    number = as_number(label)
    return label.strip().casefold() if number is None else number
