"""Labels are text, but one that is typed twice may be spelt in two ways."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath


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


def public_names(paths: Iterable[str]) -> dict[str, str]:
    """What to call each input in a result, which may be attached to an anonymous paper.

    A relative path stays as typed. An absolute one keeps as little as tells the inputs apart.

    >>> list(public_names(["/home/ann/a/r.csv", "/home/ann/b/r.csv", "/home/ann/w.csv"]).values())
    ['a/r.csv', 'b/r.csv', 'w.csv']
    """
    parts = {path: PurePath(path).parts for path in paths}
    endings = Counter(each[start:] for each in {*parts.values()} for start in range(len(each)))
    names = {}
    for path, each in parts.items():
        names[path] = path
        if PurePath(path).is_absolute():
            start = max(at for at in range(len(each)) if endings[each[at:]] == 1)
            names[path] = PurePath(*each[start:]).as_posix()
    return names
