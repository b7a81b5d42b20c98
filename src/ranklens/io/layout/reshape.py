"""Keys held in column names, and value columns stacked into one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.benchmark import check_size
from ranklens.errors import InputError
from ranklens.findings import Finding, info, warning
from ranklens.io.names import FIELD, field_values, find_name, usual_role
from ranklens.io.spelling import LIST
from ranklens.io.table import STACKED, STACKED_ERROR, Table
from ranklens.mentions import setting
from ranklens.plan import Data, Plan

# The scenario key of a table that has nothing but scores.
ROW = " row"


@dataclass(frozen=True)
class Long:
    """A table with every key in a column."""

    table: Table
    values: list[str]
    errors: Mapping[str, tuple[str, str]]


def long_form(
    table: Table,
    values: list[str],
    errors: Mapping[str, tuple[str, str]],
    headers: Mapping[str, list[str]],
    data: Data,
) -> Long:
    if headers:
        check_size(1, 1, 1, len(table) * len(values) // len(table.sheets))
        table = _stacked(table, values, errors, headers)
        if len(kinds := {kind for _, kind in errors.values()}) > 1:
            raise InputError(f"{table.name} reports errors of two kinds. Add {setting('spread')}.")
        values, errors = [STACKED], {STACKED: (STACKED_ERROR, kinds.pop())} if kinds else {}
    return Long(_unlisted(table, values) if data.replicate_rows else table, values, errors)


def split_fields(table: Table, data: Data) -> list[str]:
    if data.split is None:
        return []
    fields = list(dict.fromkeys(FIELD.findall(data.split)))
    if not fields:
        example = setting("split", "{metric}_{scenario}")
        raise InputError(f"{setting('split', data.split)} has no field. Write it like {example}.")
    for name in fields:
        if column := find_name(name, table.columns):
            raise InputError(
                f"{setting('split', data.split)}: {table.name} already has a column {column!r}. "
                f"Rename the field, or add {setting('ignore_columns', column)}."
            )
    return fields


def split_names(
    columns: Sequence[str], plan: Plan
) -> tuple[list[str], dict[str, list[str]], list[Finding]]:
    """The columns that fit the pattern, each field's labels, and a finding on the others."""
    pattern = plan.data.split or ""
    pieces = FIELD.split(pattern)
    pieces[::2] = [f"(?i:{re.escape(text)})" for text in pieces[::2]]
    metric = next((name for name in pieces[1::2] if usual_role(name) == "metric"), None)
    fits = {}
    for column in columns:
        readings = field_values(pieces, column)
        if (
            len(readings) > 1
            and metric
            and plan.metrics
            and not re.search(r"[*?]", "".join(plan.metrics))
        ):
            readings = [
                reading
                for name in plan.metrics
                for reading in field_values(
                    pieces, column, fixed={metric: f"(?i:{re.escape(name)})"}
                )
            ]
        if len(readings) > 1:
            first, second = (", ".join(f"{k} {v!r}" for k, v in r.items()) for r in readings[:2])
            remedy = "Rename the columns, so that the text between the fields is in no label."
            if metric and not plan.metrics:
                remedy = f"Name each metric, as in {setting('metrics', readings[0][metric])}."
            raise InputError(
                f"{setting('split', pattern)} fits column {column!r} in two ways: {first}; or "
                f"{second}. {remedy}"
            )
        if readings:
            fits[column] = readings[0]
    if not fits:
        raise InputError(
            f"{setting('split', pattern)} fits no column of numbers for the metrics in use. The "
            f"columns of numbers are: {phrases.listing(columns, 12) or 'none'}. Correct it."
        )
    findings = []
    if others := [repr(column) for column in columns if column not in fits]:
        message = f"Not read as results under {pattern}: {phrases.listing(others, 8)}."
        findings.append(info("columns_not_read", message))
    headers = {name: [reading[name] for reading in fits.values()] for name in pieces[1::2]}
    return list(fits), headers, findings


def level_names(
    table: Table, columns: Sequence[str]
) -> tuple[list[str], dict[str, list[str]], list[Finding]]:
    """Like `split_names`, for a header that has a row for each field."""
    headers = table.headers
    if not (values := [name for name in columns if name in headers]):
        raise InputError(f"{table.name} has no columns of numbers below its header. Check them.")
    fields = list(headers[values[0]])
    if {*fields} & {*table.columns} or any(list(headers[name]) != fields for name in values):
        raise InputError(
            f"{table.name}: the header's levels are {', '.join(fields)}. Give them the same names "
            "in every file, and names that no column has."
        )
    findings = []
    if others := [repr(name) for name in headers if name in table.cells and name not in values]:
        message = f"Not read as results: {phrases.listing(others, 8)}."
        findings.append(warning("columns_not_read", message))
    return values, {key: [headers[name][key] for name in values] for key in fields}, findings


def _stacked(
    table: Table,
    values: Sequence[str],
    errors: Mapping[str, tuple[str, str]],
    headers: Mapping[str, list[str]],
) -> Table:
    """One row per value, in the column `STACKED`. A file has none for a column it lacks."""
    columns = [set(sheet.cells.columns) for sheet in table.sheets]
    present = np.array([[name in names for names in columns] for name in values])
    present = present[:, table.origins["sheet"].to_numpy()]
    which, rows = np.nonzero(present)

    def piled(names: Sequence[str | None], title: str) -> pl.Series:
        blank = pl.Series([None] * len(table), dtype=pl.Float64)
        series = [table.cells.get_column(name) if name else blank for name in names]
        kind = pl.String if any(each.dtype == pl.String for each in series) else pl.Float64
        series = [each if each.dtype == kind else each.cast(kind) for each in series]
        return pl.concat(series).filter(present.ravel()).alias(title)

    beside = [errors[name][0] if name in errors else None for name in values]
    cells = [each.gather(rows) for each in table.without([*values, *filter(None, beside)]).cells]
    cells += [pl.Series(name, labels).gather(which) for name, labels in headers.items()]
    cells += [piled(values, STACKED), *([piled(beside, STACKED_ERROR)] if errors else [])]
    origins = table.origins[rows].with_columns(
        column=pl.Series(values).gather(which), before=pl.Series(rows)
    )
    return replace(table, cells=pl.DataFrame(cells), origins=origins)


def _unlisted(table: Table, columns: Sequence[str]) -> Table:
    """A row for each item of cells such as `[0.9, 0.8]`."""
    texts = [table.text(name).fill_null("") for name in columns]
    if not any(text.str.contains(LIST).any() for text in texts):
        return table
    items = [
        text.str.strip_chars("[] ")
        .str.split(",")
        .zip_with(text.str.contains(LIST), text.reshape((-1, 1)).arr.to_list())
        for text in texts
    ]
    counts = items[0].list.len()
    for name, other in zip(columns[1:], items[1:], strict=True):
        if len(uneven := (other.list.len() != counts).arg_true()):
            raise InputError(
                f"{table.place(uneven[0], name)} does not list as many runs as "
                f"{columns[0]!r}. Complete it, or choose one with {setting('metrics')}."
            )
    longer = table.take(np.repeat(np.arange(len(table)), counts.to_numpy()))
    return longer.without(columns).with_columns(
        [each.explode().alias(name) for name, each in zip(columns, items, strict=True)]
    )
