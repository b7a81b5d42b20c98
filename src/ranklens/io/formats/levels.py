"""The header that pandas writes for columns of several levels: a row for each level."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from ranklens.errors import InputError
from ranklens.io.names import folded, likely_role
from ranklens.io.spelling import is_numeral
from ranklens.mentions import setting

_MOST_ROWS = 12


@dataclass(frozen=True)
class Levels:
    """The name of each level, blank if it has none, and each column's label at each level."""

    names: Sequence[str]
    columns: Sequence[Sequence[str]]

    @property
    def titles(self) -> list[str]:
        return [" ".join("_".join(filter(None, labels)).split()) for labels in self.columns]

    @property
    def headers(self) -> dict[str, dict[str, str]]:
        """A named level is a key. Those without a name say what was measured."""
        if len(self.names) < 2 or not any(self.names):
            return {}
        headers: dict[str, dict[str, str]] = {title: {} for title in self.titles}
        for title, labels in zip(self.titles, self.columns, strict=True):
            for name, label in zip(self.names, labels, strict=True):
                key = name or "metric"
                headers[title][key] = "_".join(filter(None, (headers[title].get(key), label)))
        return headers


@dataclass(frozen=True)
class TallHeader:
    first: int
    # The last row names the index, and is blank above the values.
    last: int
    index: list[str]
    levels: Levels


def tall_header(
    name: str, top: Sequence[Sequence[str]], expected: Collection[str]
) -> TallHeader | None:
    """The header of several rows among these, if there is one."""
    filled = [at for at, row in enumerate(top[:_MOST_ROWS]) if any(map(str.strip, row))]
    rows = [[cell.strip() for cell in top[at]] for at in filled]
    for last in range(2, len(rows) - 1):
        index = list(takewhile(bool, rows[last]))
        keys, width = len(index), len(rows[last])
        if not 0 < keys < width or any(rows[last][keys:]) or not any(rows[last + 1][keys:]):
            continue
        first = last
        while first and _is_level(rows[first - 1], keys, width):
            first -= 1
        at = filled[last]
        if last - first > 1 and _is_header(name, rows[first:last], index, at + 1, expected):
            names = [row[keys - 1] for row in rows[first:last]]
            labels = zip(*(row[keys:] for row in rows[first:last]), strict=True)
            return TallHeader(
                filled[first], at, index, Levels(names, list(accumulate(labels, _merged)))
            )
    return None


def _is_level(row: list[str], keys: int, width: int) -> bool:
    return len(row) == width and bool(row[keys]) and not any(row[: keys - 1])


def _merged(before: Sequence[str], labels: Sequence[str]) -> Sequence[str]:
    """A workbook has an upper label only in the first of the columns that share it."""
    shared = next((at for at, label in enumerate(labels) if label), 0)
    return (*before[:shared], *labels[shared:])


def _is_header(
    name: str, rows: list[list[str]], index: list[str], number: int, expected: Collection[str]
) -> bool:
    """Whether these are levels, and not a header and results above a method that failed."""
    corners = [row[len(index) - 1] for row in rows]
    upper, *lower = (row[len(index) :] for row in rows)
    # Blank columns at the right say nothing.
    upper = [label for label, below in zip(upper, lower[-1], strict=True) if label or below]
    repeats = len({*upper} - {""}) < len([label for label in upper if label])
    has_numbers = any(is_numeral(cell) for row in lower for cell in row)
    if (
        has_numbers
        and all(upper)
        and not repeats
        and all(corners[1:])
        and not likely_role(corners[-1])
    ):
        return False
    known = any(folded(title) in expected or likely_role(title) for title in index)
    if known or not any(corners) or (repeats and not likely_role(corners[-1])):
        return True
    if corners[0] or (has_numbers and not repeats):
        return False
    raise InputError(
        f"{name}, row {number} holds only {index[0]!r}, below a header of {len(rows)} rows. If it "
        f"names the first column, as pandas writes it, add {setting('scenario', index[0])} or "
        f"{setting('method', index[0])}. Otherwise remove it, or write NA for failed runs."
    )
