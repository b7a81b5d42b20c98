"""Numbers and lists as they read in a sentence."""

import math
import re
from collections.abc import Iterable, Sequence

from ranklens.text.display_names import LONGEST_LABEL
from ranklens.text.parts import mark, plain

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def short(label: str) -> str:
    """A label in a sentence. It is marked, to be shortened, tidied or fenced when it is shown."""
    return mark(label)


def listing(names: Iterable[str], most: int = 4, last: str = "and") -> str:
    """`A, B and C`, or `A, B, C and 12 more`. Fewer names are spelt out if they are long."""
    items = list(map(short, names))
    lengths = [min(len(plain(item)), LONGEST_LABEL) for item in items[:most]]
    while most > 2 and sum(lengths[:most]) > 30 * most:
        most -= 1
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return joined(items, last)


def joined(items: Sequence[str], last: str = "and") -> str:
    """`A, B and C`, however many there are."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def few(number: int, noun: str) -> str:
    """Like `count`, with small numbers in words: `four rivals`."""
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    return (
        count(number, noun) if not 0 < number < 10 else words[number - 1] + count(number, noun)[1:]
    )


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 scenario`, `1,200 scenarios`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 4) -> str:
    """A value to `digits` significant digits, without an exponent at everyday sizes."""
    if 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"


def digits_apart(values: Iterable[float], least: int = 4) -> int:
    """The fewest significant digits at which different values also look different."""
    distinct = {float(f"{value:.12g}") for value in values}
    enough = (d for d in range(least, 12) if len({number(v, d) for v in distinct}) == len(distinct))
    return next(enough, 12)


def numbers_apart(values: Sequence[float], least: int = 4) -> list[str]:
    """To the same digits, at which different values also look different."""
    digits = digits_apart(values, least)
    return [number(value, digits) for value in values]


def percent(share: float) -> str:
    """A share as a percentage that rounds neither to 0% nor to 100% unless it is so."""
    nearest_end = min(abs(share), abs(1 - share)) * 100
    if nearest_end < 1e-12:
        return f"{abs(share):.0%}"
    if nearest_end < 1e-5:
        return f"almost {abs(share):.0%}"
    decimals = max(0, 1 - math.floor(math.log10(nearest_end)))
    rounded = round(share * 100, decimals)
    if math.isclose(rounded, share * 100, rel_tol=1e-9):
        return f"{rounded:.12g}%"
    return f"{rounded:.{decimals}f}%"


def percents_of_whole(shares: Sequence[float]) -> list[str]:
    """Shares that add up to one, as whole percentages that add up to 100."""
    whole = [math.floor(100 * share + 1e-9) for share in shares]
    by_remainder = sorted(range(len(shares)), key=lambda at: whole[at] - 100 * shares[at])
    for at in by_remainder[: round(100 * sum(shares)) - sum(whole)]:
        whole[at] += 1
    return [
        "under 1%" if not n and share > 1e-12 else f"{n}%"
        for n, share in zip(whole, shares, strict=True)
    ]


def share_of_lead(share: float) -> str:
    """`40%`; or `3.2 times` and `−190 times` for a part that is larger than the whole lead."""
    sign = "−" if share < 0 else ""
    return f"{sign}{factor(abs(share))} times" if abs(share) > 1.005 else sign + percent(abs(share))


def p_value(value: float) -> str:
    """`p = 0.032` or `p < 0.001`."""
    return "p < 0.001" if value < 0.001 else f"p = {value:.3g}"


def percents_apart(first: float, second: float) -> tuple[str, str]:
    """Two shares, with the decimals it takes to tell them apart."""
    if 0 < abs(first - second) < 1e-8:
        return f"just {'over' if first > second else 'under'} {percent(second)}", percent(second)
    pairs = [(percent(first), percent(second))]
    pairs += [(f"{first:.{decimals}%}", f"{second:.{decimals}%}") for decimals in range(1, 8)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def factor(value: float) -> str:
    """A multiplier, with the digits it takes to tell it from 1."""
    if 1 < value < 1 + 1e-8:
        return "just over 1"
    return number(value, digits_apart([value, 1.0], least=3))


def first_place(winners: Iterable[str]) -> str:
    """`A is first` or `A and B tie for first`."""
    names = list(winners)
    return f"{listing(names)} {'is' if len(names) == 1 else 'tie for'} first"


def named(noun: str, names: Iterable[str], most: int = 3) -> str:
    """`scenario 2` or `scenarios 2 and 3`."""
    items = list(names)
    return f"{noun}{'' if len(items) == 1 else 's'} {listing(items, most)}"


def sentence(clause: str) -> str:
    """Capitalise a clause and end it. A label at its start is marked, and so stays as typed."""
    return f"{clause[0].upper()}{clause[1:]}."


def paragraph(*sentences: str) -> str:
    """Those that are not empty, in a row."""
    return " ".join(filter(None, sentences))


def printable(text: str) -> str:
    """Plain text, with the control characters that could steer a terminal spelt out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), plain(text))
