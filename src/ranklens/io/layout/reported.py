"""Errors that the table reports: columns such as `acc_stderr`, and cells such as `0.91 ± 0.02`."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats
from ranklens.errors import InputError
from ranklens.findings import Finding, info
from ranklens.io.layout.numerals import numbers_in
from ranklens.io.names import column_named, listed, words
from ranklens.io.spelling import BRACKETED, INTERVAL, PLUS_MINUS
from ranklens.io.table import Table
from ranklens.plan import Data
from ranklens.text.mentions import setting

_STATISTICS = {
    "se": r"se|sem|mcse|std ?err(?:or)?|standard error",
    "sd": r"sd|std|stdev|stddev",
    "ci95": r"ci(?: ?95)?(?! (?:9[059]|lo|low|lower|hi|high|upper)\b)",
    "interval": r"ci(?: ?9[059])?(?: (?:lo|low|lower|hi|high|upper))?",
    "other": r"count|size|n|min|max|sum|var|median|rank|25|50|75",
}
_NAMED = re.compile(
    "(?:(?P<before>.+?) )??(?:{})(?: (?P<after>.+))?".format(
        "|".join(f"(?P<{kind}>{rule})" for kind, rule in _STATISTICS.items())
    )
)
_NORMAL_95 = 1.959963984540054
# For each statistic, the column that it describes and its kind.
Statistics = dict[str, tuple[str, str]]


def statistic_columns(names: Collection[str], data: Data, bare: bool = True) -> Statistics:
    """The columns named as a statistic of another, as `A_std` is.

    With `bare`, `std` and `count` may also be statistics of a column called `mean`.
    """
    stems = {words(name): name for name in names}
    means = {
        " ".join(word for word in stem.split() if word not in ("mean", "avg")): name
        for stem, name in stems.items()
        if {"mean", "avg"} & {*stem.split()}
    }
    found = {}
    for plain, name in stems.items():
        if (match := _NAMED.fullmatch(plain)) and not (match["before"] and match["after"]):
            stem = match["before"] or match["after"] or ""
            kind = next(filter(match.group, _STATISTICS))
            owner = means.get(stem) if kind == "other" else stems.get(stem) or means.get(stem)
            if owner and (stem or bare):
                found[name] = owner, kind
    # A bare mean beside other results sums them up, and so does its SD.
    if "" in means and len(found) + 1 < len(names):
        found = {name: entry for name, entry in found.items() if entry[0] != means[""]}
    if data.se and len(ends := data.se.split("{}")) == 2:
        found |= {name.join(ends): (name, "stated") for name in names if name.join(ends) in names}
    return found


def errors_among(statistics: Statistics, values: Collection[str], data: Data) -> dict[str, str]:
    """For each of the values, the statistic that is of the kind that the settings say."""
    wanted = "stated" if data.se else data.spread or "se"
    return {
        owner: name
        for name, (owner, kind) in statistics.items()
        if kind == wanted and owner in values
    }


def error_columns(table: Table, values: Sequence[str], data: Data) -> dict[str, str]:
    """For each column of values that has one, its column of errors."""
    if data.se and "{}" not in data.se:
        if len(values) > 1:
            raise InputError(
                f"{setting('se', data.se)} names one column, but there are values in "
                f"{listed(values)}. Give a pattern, as in {setting('se', '{}_err')}."
            )
        column = column_named(data.se, table.columns, f"{table.name}, {setting('se')}")
        return dict.fromkeys(values, column)
    others = {*table.columns} - {*values}
    named = statistic_columns(table.columns, data)
    # A column that is called just `stderr` belongs to the one before it.
    # Beside SP, for specificity, SE is the sensitivity.
    for before, name in pairwise(table.columns if len(values) == 1 else ()):
        if re.fullmatch(_STATISTICS["se"], words(name)) and "sp" not in map(words, others):
            named.setdefault(name, (before, "se"))
    unused = {name: named[name] for name in named if name in others and table.holds_numbers(name)}
    return errors_among(unused, {*values}, data)


def standard_errors(
    table: Table, values: Sequence[str], columns: Mapping[str, str], data: Data
) -> tuple[list[Floats], list[Finding]]:
    """The standard error of every value, or nothing if the table reports none."""
    if (data.spread == "sd") != (data.runs is not None):
        raise InputError(
            f"A standard deviation needs its number of runs. Give both {setting('spread', 'sd')} "
            f"and {setting('runs')}, as a number or a column, or give neither."
        )
    if data.se and not columns:
        raise InputError(f"{setting('se', data.se)} fits nothing in {table.name}. Correct it.")
    in_cells = {name: _within_cells(table, name, data) for name in values if name not in columns}
    spreads = [
        read_spreads(table, columns[name]) if name in columns else in_cells[name] for name in values
    ]
    if np.isnan(spreads).all():
        if data.spread:
            raise InputError(f"{table.name} reports no errors. Name theirs with {setting('se')}.")
        return [], []
    findings = []
    if data.spread is None and not np.isnan([*in_cells.values()]).all():
        message = (
            "The number after ± is read as a standard error, its widest reading. If it is not, "
            f"add {setting('spread', 'ci95')}, or {setting('spread', 'sd')} and {setting('runs')}."
        )
        findings.append(info("spread_assumed", message))
    divisor = _NORMAL_95 if data.spread == "ci95" else np.sqrt(read_counts(table, "runs", data))
    return [spread / divisor for spread in spreads], findings


def read_spreads(table: Table, column: str) -> Floats:
    spreads = numbers_in(table, column)
    table.refuse((spreads < 0) | np.isinf(spreads), column, "is no error. Use 0 or more.")
    return spreads


def _within_cells(table: Table, column: str, data: Data) -> Floats:
    """Brackets may hold a rank or a count, so they count only when `spread` says what they are."""

    def extracted(pattern: str, group: int = 1) -> Floats:
        cells = table.text(column).str.extract(pattern, group)
        return numbers_in(replace(table, cells=cells.to_frame(column)), column)

    if table.cells[column].dtype != pl.String:
        return np.full(len(table), np.nan)
    spread = extracted(PLUS_MINUS)
    if data.spread == "ci95":
        spread = np.fmax(spread, np.abs(extracted(INTERVAL, 2) - extracted(INTERVAL, 1)) / 2)
    return np.where(np.isnan(spread), extracted(BRACKETED), spread) if data.spread else spread


def read_counts(table: Table, name: str, data: Data) -> Floats:
    """Each row's number of `runs` or `items`, which a setting gives as a number or a column."""
    stated = getattr(data, name)
    if not isinstance(stated, str):
        return np.full(len(table), float(stated or 1))
    column = column_named(stated, table.columns, f"{table.name}, {setting(name)}")
    counts = numbers_in(table, column)
    table.refuse((counts < 1) | np.isinf(counts), column, f"is no number of {name}. Use 1 or more.")
    return counts
