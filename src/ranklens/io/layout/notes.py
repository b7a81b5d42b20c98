"""Rows that hold no result: footnotes, section headings, and the end of a header."""

import re

import numpy as np
import polars as pl

from ranklens.errors import InputError
from ranklens.findings import Finding, warning
from ranklens.io.names import usual_role
from ranklens.io.table import Table, blank_rows
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.mentions import setting


def without_notes(table: Table, data: Data) -> tuple[Table, list[Finding]]:
    """Set aside the rows that have only a first cell, if that label has no result anywhere."""
    fields = {name for sheet in table.sheets for name in sheet.fields}
    first, *others = (cells for cells in table.cells if cells.name not in fields)
    if not others or others[-1].dtype != pl.String or table.sheets[0].row_noun != "row":
        return table, []
    rows = blank_rows(others[::-1])
    if len(rows) in (0, len(table)):
        return table, []
    labels = table.text(first.name).str.strip_chars()
    stated = [*data.keep, *data.exclude_methods, *(re.sub(".*?=", "", w) for w in data.where)]
    elsewhere = labels.clone().scatter(rows, None).drop_nulls().unique().to_list()
    if not len(rows := rows.filter(~labels.gather(rows).is_in([*stated, *elsewhere]))):
        return table, []
    message = f"Set aside {phrases.count(len(rows), 'row')} with a label and no number."
    remedy = (
        f"The first is at {table.cell(rows[0], first.name)}. If its runs all failed, add "
        f"{setting('keep', labels[rows[0]])}."
    )
    kept = table.take(np.delete(np.arange(len(table)), rows.to_numpy()))
    return kept, [warning("rows_skipped", message, remedy)]


def refuse_index_names(table: Table) -> None:
    """A header from pandas that was edited since would be read with its last row as a method."""
    texts = [str(cell or "").strip() for cell in table.cells.row(0)]
    label = next(filter(usual_role, texts), None)
    below_title = any(finding.code == "title_skipped" for finding in table.sheets[0].findings)
    if below_title and label and {*texts} == {label, ""}:
        raise InputError(
            f"{table.place(0)} holds {label!r} and no scores, like the end of a header of several "
            "rows. Give each column its name in one header row."
        )
