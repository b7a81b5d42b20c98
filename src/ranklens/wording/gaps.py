"""The gap between two methods, with its interval, as it reads in a sentence."""

import math

from ranklens.context import Context
from ranklens.core.stages.pooling import POOLS
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.text import phrases


def size_of_gap(found: HeadToHead, context: Context) -> str:
    """Completes `leads by ...`, or `trails by ...` if the gap is negative."""
    if found.ratio and POOLS[context.recipe.pool].in_logs:
        # The test was in logs, so only the ratio has an interval that is the same from both sides.
        return f"a factor of {factor_between(found)}"
    ends = [] if found.low is None or found.high is None else [found.low, found.high]
    per_unit = math.copysign(found.points or 1, found.gap)
    gap, *shown = _to_same_decimals([per_unit * x for x in (found.gap, *ends)])
    unit = "" if not found.points else " point" if gap == "1" else " points"
    return gap + unit + _interval(shown[:: 1 if per_unit > 0 else -1])


def factor_between(found: HeadToHead) -> str:
    """The larger score over the smaller, such as `1.9 (1.7 to 2.1)`."""
    ratio = found.ratio or 1.0
    ends = (found.ratio_low, found.ratio_high)
    known = [end for end in ends if end] if all(ends) else []
    factor, *shown = (x if ratio >= 1 else 1 / x for x in (ratio, *known))
    return phrases.factor(factor) + _interval([phrases.factor(x) for x in sorted(shown)])


def _interval(ends: list[str]) -> str:
    return f" ({ends[0]} to {ends[1]})" if ends else ""


def _to_same_decimals(values: list[float]) -> list[str]:
    """Two digits of the first value, and enough to tell all from each other and from zero.

    Values of very different sizes each get their own digits instead.
    """
    first, largest = abs(values[0]), max(map(abs, values))
    if first >= 1e-4 and largest < min(1e9, 20 * first):
        least = max(0, 1 - math.floor(math.log10(float(f"{first:.2g}"))))
        distinct = {float(f"{value:.12g}") for value in (0.0, *values)}
        for decimals in range(least, least + 3):
            if len({round(value, decimals) for value in distinct}) == len(distinct):
                return [_signed(f"{value:,.{decimals}f}") if value else "0" for value in values]
    digits = phrases.digits_apart(values, 2)
    return [_signed(phrases.number(value, digits)) for value in values]


def _signed(number: str) -> str:
    return f"−{number[1:]}" if number.startswith("-") else number
