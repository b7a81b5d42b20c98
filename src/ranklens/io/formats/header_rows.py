"""The header that pandas writes for columns with several labels: a row for each label."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, takewhile

from ranklens.errors import InputError
from ranklens.io.names import folded, likely_role
from ranklens.io.spelling import is_numeral
from ranklens.text.mentions import setting

_MOST_ROWS = 12


@dataclass(frozen=True)
class Header:
    titles: Sequence[str]
    # The position of its last row, and the rows before its first.
    at: int = -1
    above: Sequence[Sequence[str]] = ()
    # For each title, its label under each key that the rows name.
    labels: Mapping[str, dict[str, str]] = field(default_factory=dict)


def joined_header(names: Sequence[str], columns: Sequence[Sequence[str]]) -> Header:
    """`names` are those of the rows. One with a name is a key, and the rest name the metric."""
    titles = [" ".join("_".join(filter(None, labels)).split()) for labels in columns]
    if len(names) < 2 or not any(names):
        return Header(titles)
    by_title: dict[str, dict[str, str]] = {title: {} for title in titles}
    for title, labels in zip(titles, columns, strict=True):
        for name, label in zip(names, labels, strict=True):
            key = name or "metric"
            by_title[title][key] = "_".join(filter(None, (by_title[title].get(key), label)))
    return Header(titles, labels=by_title)


def tall_header(
    name: str, top: Sequence[Sequence[str]], expected: Collection[str]
) -> Header | None:
    """The header of several rows, if any. Its last row names the index, and is otherwise blank."""
    filled = [at for at, row in enumerate(top[:_MOST_ROWS]) if any(map(str.strip, row))]
    rows = [[cell.strip() for cell in top[at]] for at in filled]
    for last in range(2, len(rows) - 1):
        index = list(takewhile(bool, rows[last]))
        keys, width = len(index), len(rows[last])
        if not 0 < keys < width or any(rows[last][keys:]) or not any(rows[last + 1][keys:]):
            continue
        first = last
        while first and _holds_labels(rows[first - 1], keys, width):
            first -= 1
        label_rows, at = rows[first:last], filled[last]
        if len(label_rows) > 1 and _is_header(name, label_rows, index, at + 1, expected):
            labels = accumulate(zip(*(row[keys:] for row in label_rows), strict=True), _merged)
            header = joined_header([row[keys - 1] for row in label_rows], list(labels))
            return replace(
                header, titles=[*index, *header.titles], at=at, above=top[: filled[first]]
            )
    return None


def _holds_labels(row: list[str], keys: int, width: int) -> bool:
    return len(row) == width and bool(row[keys]) and not any(row[: keys - 1])


def _merged(before: Sequence[str], labels: Sequence[str]) -> Sequence[str]:
    """A workbook has an upper label only in the first of the columns that share it."""
    shared = next((at for at, label in enumerate(labels) if label), 0)
    return (*before[:shared], *labels[shared:])


def _is_header(
    name: str, rows: list[list[str]], index: list[str], number: int, expected: Collection[str]
) -> bool:
    """Whether these are one header, and not a header and results above a method that failed."""
    corners = [row[len(index) - 1] for row in rows]
    upper, *lower = (row[len(index) :] for row in rows)
    # Blank columns at the right say nothing.
    upper = [label for label, below in zip(upper, lower[-1], strict=True) if label or below]
    # An upper row spans columns, by repeating a label or by leaving it out.
    spans = not all(upper) or len({*upper}) < len(upper)
    has_numbers = any(is_numeral(cell) for row in lower for cell in row)
    ends_in_a_key = likely_role(corners[-1]) is not None
    if has_numbers and not spans and all(corners[1:]) and not ends_in_a_key:
        return False
    names_a_key = any(folded(title) in expected or likely_role(title) for title in index)
    if names_a_key or not any(corners) or (spans and not ends_in_a_key and not corners[0]):
        return True
    if corners[0] and not spans:
        return False
    raise InputError(
        f"{name}, row {number} holds only {index[0]!r}, below a header of {len(rows)} rows. If it "
        f"names the first column, as pandas writes it, add {setting('scenario', index[0])} or "
        f"{setting('method', index[0])}. Otherwise remove it, or write NA for failed runs."
    )
