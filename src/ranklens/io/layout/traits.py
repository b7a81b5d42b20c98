"""What describes each scenario: columns of the results, and a side table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ranklens.errors import InputError
from ranklens.findings import Finding, info, warning
from ranklens.io.layout.axes import Axis, axis_of, first_repeat
from ranklens.io.layout.numerals import plain_numbers
from ranklens.io.names import column_named, find_name, unused_name
from ranklens.io.spelling import FAILED, NUMERAL
from ranklens.io.table import Table, as_text
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.labels import loosely
from ranklens.text.mentions import setting

_GLANCE = 2000
Traits = dict[str, tuple[str | None, ...]]


def scenario_traits(
    table: Table, scenarios: Axis, key: Sequence[str], unused: Sequence[str]
) -> Traits:
    """The key's parts, and each unused column with one value per scenario, blanks aside."""
    traits = {}
    glance = np.arange(0, len(table), max(1, len(table) // _GLANCE))
    is_long = len(glance) < len(table)
    for column in (*key, *unused):
        # A scenario's own name describes it only if it is a number.
        is_name = list(key) == [column]
        if is_name and as_text(scenarios.parts[column]).str.contains(r"\pL{2}").any():
            continue
        cells, codes = table.cells[column].alias(""), pl.Series("scenario", scenarios.codes)
        # A few rows are enough to rule out most columns.
        if is_long and _first_rows(cells.gather(glance), codes.gather(glance)) is None:
            continue
        if (first := _first_rows(cells, codes)) is None or first.is_empty():
            continue
        levels = plain_numbers(table.take(first["row"].to_numpy()), column)
        if not is_name or levels.cast(pl.Float64, strict=False).is_not_null().all():
            spread = pl.repeat(None, len(scenarios), dtype=pl.String, eager=True)
            traits[column] = tuple(spread.scatter(first["scenario"], levels))
    return traits


def _first_rows(cells: pl.Series, scenarios: pl.Series) -> pl.DataFrame | None:
    """A row that has the value of each scenario, or None if a scenario has two values."""
    level = pl.col("level")
    levels = (
        pl.LazyFrame([scenarios, cells.alias("level")])
        .with_row_index("row")
        .group_by("scenario", "level")
        .agg(pl.col("row").min())
        .collect()
    )
    levels = (
        levels.lazy()
        .with_columns(level=as_text(levels["level"]).str.strip_chars())
        .filter(level != "")
        .with_columns(level.str.replace(r"^([0-9]+)\.0+$", "$1"))
        .sort("row")
        .unique(["scenario", "level"], keep="first", maintain_order=True)
        .collect()
    )
    # NA is a blank among numbers, and a level like any other among words.
    stated = levels.filter(~level.str.contains(FAILED))
    if stated["level"].str.contains(NUMERAL).all():
        levels = stated
    return None if levels["scenario"].is_duplicated().any() else levels


def with_side_table(
    table: Table, side: Table, scenario_key: Sequence[str], data: Data
) -> tuple[Table, list[Finding]]:
    """The results with the side table's columns beside them."""
    on = _join_columns(table, side, scenario_key, data)
    ours, theirs = axis_of(table, list(on)), axis_of(side, list(on.values()))
    if twice := first_repeat(theirs.codes):
        first, second = twice
        raise InputError(
            f"{side.place(first)} and {side.place(second)} both describe "
            f"{theirs.labels[theirs.codes[first]]!r}. Keep one row for each scenario."
        )
    matched = _matching_rows(ours, theirs)
    if matched.null_count() == len(matched):
        raise _no_join(table, side, ours.labels[0])
    rows = matched.gather(ours.codes)
    columns, findings = [], []
    for column in (name for name in side.columns if name not in on.values()):
        name = unused_name(column, table.columns, "traits")
        if name != column:
            message = f"The results also have a column {column!r}, so {side.name}'s is {name!r}."
            findings.append(info("trait_renamed", message))
        levels = plain_numbers(side, column)
        numbers = levels.cast(pl.Float64, strict=False)
        # As stored numbers, they are not read again by the results' decimal mark.
        if numbers.null_count() == levels.null_count() and not levels.str.contains("^0[0-9]").any():
            levels = numbers
        columns.append(levels.gather(rows).alias(name))
    origins = table.origins.with_columns(described=rows.is_not_null())
    return replace(table.with_columns(columns), origins=origins), findings


def undescribed(table: Table, scenarios: Axis, side: str) -> list[Finding]:
    """A finding on the scenarios that the side table has no row for."""
    lacking = np.unique(scenarios.codes[~table.origins["described"].to_numpy()])
    names = phrases.listing(repr(scenarios.labels[at]) for at in lacking)
    message = f"{side} has no row for {names}, so those traits are blank."
    return [warning("traits_missing", message)] if names else []


def _join_columns(table: Table, side: Table, key: Sequence[str], data: Data) -> dict[str, str]:
    """The results' columns, each with the side table's column that it matches."""
    if data.traits_on:
        return {
            column_named(ours, table.columns, f"{table.name}, traits_on"): column_named(
                theirs, side.columns, f"{side.name}, traits_on"
            )
            for ours, theirs in data.traits_on.items()
        }
    if len(key) == 1:
        ours = axis_of(table, key)
        found = {name: _matching_rows(ours, axis_of(side, [name])).count() for name in side.columns}
        namesake = find_name(key[0], side.columns)
        if namesake and found[namesake]:
            return {key[0]: namesake}
        # Numbers such as 1, 2, 3 could match any column by chance.
        texts = [
            name for name in side.columns if name == side.columns[0] or side.holds_labels(name)
        ]
        return {key[0]: max(texts, key=found.__getitem__)}
    if shared := {name: theirs for name in key if (theirs := find_name(name, side.columns))}:
        return shared
    raise _no_join(table, side, None)


def _no_join(table: Table, side: Table, label: str | None) -> InputError:
    example = "" if label is None else f", such as {label!r}"
    return InputError(
        f"{setting('traits')}: no row of {side.name} matches a scenario of {table.name}{example}. "
        f"Its columns are {phrases.listing(map(repr, side.columns), 12)}. Use the same labels, or "
        'name the join in a plan: traits_on = { results_column = "side_column" }.'
    )


def _matching_rows(ours: Axis, theirs: Axis) -> pl.Series:
    """For each of our labels, theirs: as typed, else in any case and with numbers by value."""

    def by_value(parts: Sequence[str]) -> tuple[str | float, ...]:
        return tuple(loosely(part.replace(",", ".")) for part in parts)

    exact = {parts: at for at, parts in enumerate(theirs.parts.iter_rows())}
    loose: dict[tuple[str | float, ...], int | None] = {}
    for parts, at in exact.items():
        key = by_value(parts)
        loose[key] = None if key in loose else at
    rows = [exact.get(p, loose.get(by_value(p))) for p in ours.parts.iter_rows()]
    return pl.Series(rows, dtype=pl.UInt32)
