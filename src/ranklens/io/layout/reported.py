"""Errors that the table reports: columns such as `acc_stderr`, and cells such as `0.91 ± 0.02`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats
from ranklens.errors import InputError
from ranklens.findings import Finding, info
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.names import column_named, listed, words
from ranklens.io.spelling import BRACKETED, INTERVAL, PLUS_MINUS
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Data

_STATISTICS = {
    "se": r"se|sem|mcse|std ?err(?:or)?|standard error",
    "sd": r"sd|std|stdev|stddev",
    "ci": r"ci(?: ?9[059])?(?: (?:lo|low|lower|hi|high|upper))?",
    "other": r"count|size|n|min|max|sum|var|median|rank|25|50|75",
}
_NAMED = re.compile(
    "(?:(?P<before>.+?) )??(?:{})(?: (?P<after>.+))?".format(
        "|".join(f"(?P<{kind}>{rule})" for kind, rule in _STATISTICS.items())
    )
)
_NORMAL_95 = 1.959963984540054


def statistic_columns(
    names: Sequence[str], data: Data, bare: bool = True
) -> dict[str, tuple[str, str]]:
    """The columns named as a statistic of another, as `A_std` is: that column, and the kind.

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
            stem, kind = (
                match["before"] or match["after"] or "",
                next(filter(match.group, _STATISTICS)),
            )
            owner = means.get(stem) if kind == "other" else stems.get(stem) or means.get(stem)
            if owner and (stem or bare):
                found[name] = owner, kind
    # A bare mean beside other results sums them up, and so does its SD.
    if "" in means and len(found) + 1 < len(names):
        found = {name: entry for name, entry in found.items() if entry[0] != means[""]}
    if data.se and len(ends := data.se.split("{}")) == 2:
        found |= {name.join(ends): (name, "stated") for name in names if name.join(ends) in names}
    return found


def error_columns(table: Table, values: Sequence[str], data: Data) -> dict[str, tuple[str, str]]:
    """For each column of values that has one, its column of errors and what that holds."""
    if data.se and "{}" not in data.se:
        if len(values) > 1:
            raise InputError(
                f"{setting('se', data.se)} names one column, but there are values in "
                f"{listed(values)}. Give a pattern, as in {setting('se', '{}_err')}."
            )
        column = column_named(data.se, table.columns, f"{table.name}, {setting('se')}")
        return dict.fromkeys(values, (column, data.spread or "se"))
    used = {*values}
    found: dict[str, tuple[str, str]] = {}
    others = {name for name in table.columns if name not in used}
    named = statistic_columns(table.columns, data) if others else {}
    # A column that is called just `stderr` belongs to the one before it.
    # Beside SP, for specificity, SE is the sensitivity.
    for before, name in pairwise(table.columns if len(values) == 1 else ()):
        if re.fullmatch(_STATISTICS["se"], words(name)) and "sp" not in map(words, others):
            named.setdefault(name, (before, "se"))
    wanted = "stated" if data.se else {"ci95": "ci"}.get(data.spread or "", data.spread)
    # A standard deviation says nothing of the error without the number of runs.
    kinds = [wanted] if wanted else ["se", "sd"] if data.runs else ["se"]
    for name, (owner, kind) in named.items():
        is_end = kind == "ci" and not re.search(r"(ci|[0-9])$", words(name))
        fits = name in others and owner in used and kind in kinds and not is_end
        if fits and table.holds_numbers(name) and (kind == "se" or owner not in found):
            found[owner] = name, data.spread or ("sd" if kind == "sd" else "se")
    if data.se and not found:
        raise InputError(f"{setting('se', data.se)} fits no column of {listed(table.columns)}.")
    return found


def standard_errors(
    table: Table, values: Sequence[str], columns: Mapping[str, tuple[str, str]], data: Data
) -> tuple[list[Floats], list[Finding]]:
    """The standard error of every value, or nothing if the table reports none."""
    errors, sources = [], set()
    for name in values:
        if name in columns:
            column, kind = columns[name]
            spread = read_numbers(table, [column], data.decimal).values[0]
            if len(wrong := np.flatnonzero((spread < 0) | np.isinf(spread))):
                raise InputError(f"{table.cell(wrong[0], column)} is no error. Use 0 or more.")
        else:
            spread, kind = _within_cells(table, name, data), data.spread or "se"
        if not np.isnan(spread).all():
            sources.add("column" if name in columns else "cell")
        errors.append(spread / (np.sqrt(_runs(table, data)) if kind == "sd" else 1))
    if not sources:
        if data.spread or data.runs:
            raise InputError(f"{table.name} reports no errors. Name theirs with {setting('se')}.")
        return [], []
    if data.runs and data.spread != "sd" and "sd" not in (kind for _, kind in columns.values()):
        raise InputError(f"{setting('runs')} is for deviations. Add {setting('spread', 'sd')}.")
    findings = []
    if "cell" in sources and data.spread is None:
        message = (
            "The number after ± is read as a standard error, its widest reading. If it is not, "
            f"add {setting('spread', 'ci95')}, or {setting('spread', 'sd')} and {setting('runs')}."
        )
        findings.append(info("spread_assumed", message))
    return [each / _NORMAL_95 for each in errors] if data.spread == "ci95" else errors, findings


def _within_cells(table: Table, column: str, data: Data) -> Floats:
    """Brackets may hold a rank or a count, so they count only when `spread` says what they are."""

    def extracted(pattern: str, group: int = 1) -> Floats:
        cells = table.text(column).str.extract(pattern, group)
        alone = replace(table, cells=cells.to_frame(column))
        return np.asarray(read_numbers(alone, [column], data.decimal).values[0])

    if table.cells[column].dtype != pl.String:
        return np.full(len(table), np.nan)
    spread = extracted(PLUS_MINUS)
    if data.spread == "ci95":
        spread = np.fmax(spread, np.abs(extracted(INTERVAL, 2) - extracted(INTERVAL, 1)) / 2)
    return np.where(np.isnan(spread), extracted(BRACKETED), spread) if data.spread else spread


def _runs(table: Table, data: Data) -> Floats | int:
    if data.runs is None:
        raise InputError(
            f"A standard deviation needs its number of runs. Add {setting('runs', 5)}, or a column."
        )
    if isinstance(data.runs, int):
        return data.runs
    column = column_named(data.runs, table.columns, f"{table.name}, {setting('runs')}")
    runs: Floats = read_numbers(table, [column], data.decimal).values[0]
    if len(wrong := np.flatnonzero(runs < 1)):
        raise InputError(f"{table.cell(wrong[0], column)} is no number of runs. Use 1 or more.")
    return runs
