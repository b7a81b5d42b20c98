"""Columns that are computed from the scores, such as `A_std` beside `A`, or that number rows."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from ranklens.io.table import Table

_SPREAD = r"std|stdev|stddev|sd|se|sem|stderr|ci(?: ?9[059]%?)?(?: (?:lo|low|lower|hi|high|upper))?"
_STATISTIC = rf"{_SPREAD}|mean|avg|median|var|count|size|n|min|max|sum|rank|(?:25|50|75)%"
_SUFFIX = re.compile(rf"(?:(.+) )??({_STATISTIC})")
_PREFIX = re.compile(rf"({_STATISTIC}) (.+)")
_CENTRES = ("mean", "avg", "median")
_RANK = r"^[1-9][0-9]*([.,][05]0*)?$"


def derived_columns(table: Table, names: Sequence[str], by_method: bool) -> set[str]:
    """`by_method` says that the methods are in the rows, so that no column is one."""
    plain = {name: " ".join(re.findall(r"(?:[^\W_]|%)+", name.casefold())) for name in names}
    stems = set(plain.values())
    # For each stem, the statistic in each column that is named after it.
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    before: dict[str, dict[str, str]] = defaultdict(dict)
    for name, text in plain.items():
        if match := _SUFFIX.fullmatch(text):
            groups[match[1] or ""][name] = match[2]
        if match := _PREFIX.fullmatch(text):
            before[match[2]][name] = match[1]
    # A lone prefix is too little: SE-ResNet beside ResNet is a method.
    deviations = sum(bool({"sd", "std"} & {*group.values()}) for group in before.values())
    for stem, group in before.items():
        if {*group.values()} & {*_CENTRES} or (deviations > 1 and "se" not in group.values()):
            groups[stem] |= group
    found: set[str] = set()
    for stem, group in groups.items():
        centre = next((c for c in _CENTRES if c in group.values()), None)
        spreads = {name for name, kind in group.items() if re.fullmatch(_SPREAD, kind)}
        # Mean, min and max alone may be ways to impute or pool.
        describes = spreads or "count" in group.values() or (by_method and not stem)
        if centre and describes and stem not in stems and (stem or len(group) == len(names)):
            found |= {name for name, kind in group.items() if kind != centre}
        elif stem and (centre or stem in stems):
            found |= spreads | {n for n in group if group[n] == "rank" and _holds_ranks(table, n)}
    return found


def _holds_ranks(table: Table, name: str) -> bool:
    """SVM-rank beside SVM is a method."""
    return table.levels(name).str.contains(_RANK).all()


def row_numbers(table: Table) -> set[str]:
    """R calls the row names of a file `X` when it reads them back, and writes them in front."""
    found = set()
    for name in table.columns:
        if re.fullmatch(r"X(\.?[0-9])?", name) and table.holds_whole_numbers(name):
            numbers = table.text(name).cast(pl.Float64, strict=False)
            if numbers.is_sorted() and numbers.is_unique().all():
                found.add(name)
        if name not in found | table.unnamed:
            break
    return found
