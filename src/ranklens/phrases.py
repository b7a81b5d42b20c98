"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Iterable


def listing(names: Iterable[str], most: int = 4, last: str = "and") -> str:
    """`A, B and C`, or `A, B, C and 12 more`."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 scenario`, `1,200 scenarios`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 4) -> str:
    """A value to `digits` significant digits, without an exponent at everyday sizes."""
    if 10**digits <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def digits_apart(values: Iterable[float], least: int = 4) -> int:
    """The fewest significant digits at which different values also look different."""
    distinct = {float(f"{value:.12g}") for value in values}
    enough = (d for d in range(least, 12) if len({number(v, d) for v in distinct}) == len(distinct))
    return next(enough, 12)


def percent(share: float) -> str:
    """A share as a percentage that rounds neither to 0% nor to 100% unless it is so."""
    nearest_end = min(abs(share), abs(1 - share)) * 100
    if nearest_end < 1e-9:
        return f"{abs(share):.0%}"
    decimals = max(0, 1 - math.floor(math.log10(nearest_end)))
    text = f"{share * 100:.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text) + "%"


def p_value(value: float) -> str:
    """`p = 0.032` or `p < 0.001`."""
    return "p < 0.001" if value < 0.001 else f"p = {value:.3g}"
