"""Bring a table into long form, with every key in a column."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ranklens.benchmark import check_size
from ranklens.errors import InputError
from ranklens.io.layout.keys import Layout
from ranklens.io.spelling import LIST
from ranklens.io.table import STACKED, STACKED_ERROR, Table
from ranklens.plan import Data
from ranklens.text.mentions import setting


def long_form(table: Table, layout: Layout, data: Data) -> tuple[Table, Layout]:
    """The long table, and a copy of the layout with that table's columns of values and errors."""
    values, errors = layout.values, layout.errors
    if layout.headers:
        check_size(1, 1, 1, len(table) * len(values) // len(table.sheets))
        table = _stacked(table, layout)
        values, errors = [STACKED], {STACKED: STACKED_ERROR} if errors else {}
    if data.replicate_rows:
        table = _unlisted(table, values)
    return table, replace(layout, values=values, errors=errors)


def _stacked(table: Table, layout: Layout) -> Table:
    """One row per value, in the column `STACKED`. A file has none for a column it lacks."""
    values, errors = layout.values, layout.errors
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

    beside = [errors.get(name) for name in values]
    cells = [each.gather(rows) for each in table.without(layout.numbers).cells]
    cells += [pl.Series(name, labels).gather(which) for name, labels in layout.headers.items()]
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
