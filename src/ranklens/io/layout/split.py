"""Keys held in column names: by a pattern such as `{metric}_{scenario}`, or a row for each key."""

import re

from ranklens.errors import InputError
from ranklens.findings import info, warning
from ranklens.io.layout.columns import free_columns, score_columns
from ranklens.io.layout.keys import Layout
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.policy import set_aside
from ranklens.io.layout.wide import statistic_doubts
from ranklens.io.names import FIELD, field_values, find_name, listed, usual_role
from ranklens.io.spelling import TRUE_OR_FALSE
from ranklens.io.table import Table
from ranklens.plan import Data, Plan
from ranklens.text.mentions import setting


def header_fields(table: Table, data: Data) -> list[str]:
    """A stated layout outranks a header of several rows, and reads its joined names."""
    if data.split is not None:
        if not (fields := list(dict.fromkeys(FIELD.findall(data.split)))):
            example = setting("split", "{metric}_{scenario}")
            raise InputError(
                f"{setting('split', data.split)} has no field. Write it like {example}."
            )
    elif table.headers and not (data.wide or data.value_column):
        fields, *others = map(list, table.headers.values())
        if any(other != fields for other in others):
            raise InputError(f"{table.name}: give the header the same rows in every file.")
    else:
        return []
    for name in fields:
        if column := find_name(name, table.columns):
            raise InputError(
                f"{table.name}: its column names hold {name!r}, but it already has a column "
                f"{column!r}. Rename one, or add {setting('ignore_columns', column)}."
            )
    return fields


def split_columns(table: Table, layout: Layout, fields: list[str], plan: Plan) -> None:
    """Fill in the layout. The labels that the names hold are judged later, like those of rows."""
    pattern = plan.data.split
    names = _candidates(table, layout, plan)
    labels = {name: _fitted(pattern, name, plan) for name in names} if pattern else table.headers
    layout.values = [name for name in names if labels.get(name)]
    if not layout.values:
        raise InputError(
            f"{table.name}: no column of numbers fits {pattern or 'the header'} and the metrics in "
            f"use. The columns of numbers are: {listed(names) or 'none'}."
        )
    layout.headers = {field: [labels[name][field] for name in layout.values] for field in fields}
    if unread := [n for n in free_columns(table, layout.keys, but=layout.values) if n in labels]:
        # Below a header of several rows, every column is meant as results.
        finding = info if pattern else warning
        message = f"Not read as results: {listed(unread)}."
        layout.findings.append(finding("columns_not_read", message))


def _candidates(table: Table, layout: Layout, plan: Plan) -> list[str]:
    """The columns of numbers or truth values, but for the errors of others."""
    if plan.data.columns:
        return score_columns(table, layout.keys, plan)
    names = [
        name
        for name in free_columns(table, layout.keys, but=table.unnamed)
        if table.holds_numbers(name) or table.text(name).str.contains(TRUE_OR_FALSE).any()
    ]
    values = read_numbers(table, names, None).values
    found = statistic_doubts(dict(zip(names, values, strict=True)), plan.data, bare=False)
    # The user may rank by a metric such as acc_std.
    aside = {
        name: doubt
        for name, doubt in found.items()
        if doubt.action == "aside"
        and not any(metric in name and metric not in doubt.owner for metric in plan.metrics)
    }
    layout.findings += set_aside(aside, "result")
    return [name for name in names if name not in aside]


def _fitted(pattern: str, column: str, plan: Plan) -> dict[str, str]:
    """The label of each field, or nothing if the pattern does not fit the column's name."""
    pieces = FIELD.split(pattern)
    pieces[::2] = [f"(?i:{re.escape(text)})" for text in pieces[::2]]
    metric = next((name for name in pieces[1::2] if usual_role(name) == "metric"), None)
    parses = field_values(pieces, column)
    has_names = plan.metrics and not re.search(r"[*?]", "".join(plan.metrics))
    if len(parses) > 1 and metric and has_names:
        fixed = [{metric: f"(?i:{re.escape(name)})"} for name in plan.metrics]
        parses = [each for one in fixed for each in field_values(pieces, column, fixed=one)]
    if len(parses) > 1:
        first, second = (", ".join(f"{k} {v!r}" for k, v in r.items()) for r in parses[:2])
        remedy = "Rename the columns, so that the text between the fields is in no label."
        if metric and not plan.metrics:
            remedy = f"Name each metric, as in {setting('metrics', parses[0][metric])}."
        raise InputError(
            f"{setting('split', pattern)} fits column {column!r} in two ways: {first}; or "
            f"{second}. {remedy}"
        )
    return parses[0] if parses else {}
