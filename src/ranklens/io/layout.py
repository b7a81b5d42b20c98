"""Work out what the value columns of a table are."""

from dataclasses import dataclass, field

from ranklens.cards import find_card
from ranklens.errors import InputError
from ranklens.findings import Finding
from ranklens.io.columns import (
    free_columns,
    listed,
    metric_columns,
    metric_example,
    score_columns,
    value_column,
    wide_columns,
)
from ranklens.io.keys import Keys, find_keys
from ranklens.io.names import card_behind, find_name, is_metric, unused_name
from ranklens.io.split import level_names, split_fields, split_names
from ranklens.io.table import Table
from ranklens.io.unkeyed import is_factor, no_keys, no_method
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


@dataclass
class Layout:
    # What the value columns are: an option of `wide`, `split`, or the one column of `values`.
    kind: str
    keys: Keys
    values: list[str]
    # The keys held in the value columns' names, each with a label per column.
    headers: dict[str, list[str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    # Whether the scenario key is a column to be made, of the rows' numbers.
    by_row: bool = False


def find_layout(table: Table, plan: Plan) -> Layout:
    data = plan.data
    # A stated layout outranks the levels of a header, and reads their joined names.
    has_levels = bool(table.headers) and not (data.split or data.wide or data.value_column)
    fields = [*next(iter(table.headers.values()))] if has_levels else split_fields(table, data)
    keys = find_keys(table, fields, data)
    kind = "split" if has_levels else _kind(table, keys, plan)
    if kind == "metrics":
        keys.columns.pop("metric", None)
    if not has_levels:
        _use_first_column(table, keys, kind, plan)
    layout = Layout(kind, keys, [])
    if kind == "metrics":
        layout.values = metric_columns(table, keys, plan)
    elif kind == "values":
        layout.values = [value_column(table, keys, plan)]
    elif kind == "split":
        named = [name for name in free_columns(table, keys) if name not in table.unnamed]
        numeric = [name for name in named if table.holds_numbers(name)]
        found = level_names(table, numeric, plan) if has_levels else split_names(numeric, plan)
        layout.values, layout.headers, layout.findings = found
    else:
        _refuse_a_doubtful_corner(table, keys)
        layout.values, layout.findings = wide_columns(table, keys, kind, plan)
        if kind == "methods" and not keys.all() and not data.replicate_rows:
            _use_rows(table, layout, plan)
        header = unused_name(kind[:-1], table.columns, "header")
        layout.headers = {header: layout.values}
        keys.columns[kind[:-1]] = (*keys[kind[:-1]], header)
    if not keys["method"]:
        raise no_method(table, keys, fields)
    return layout


def _refuse_a_doubtful_corner(table: Table, keys: Keys) -> None:
    """With an unnamed index, pandas puts the name of the columns above the names of the rows."""
    corner = table.columns[0]
    guessed = any(keys[role] == (corner,) for role in keys.inferred & {"method", "scenario"})
    if guessed and any(sheet.below_a_level for sheet in table.sheets):
        raise InputError(
            f"{table.name} has a header of two rows, so {corner!r} may name the rows or the "
            f"columns. If each row is a method, add {setting('method', corner)} "
            f"{setting('wide', 'scenarios')}. If each column is, add "
            f"{setting('scenario', corner)} {setting('wide', 'methods')}."
        )


def _kind(table: Table, keys: Keys, plan: Plan) -> str:
    data = plan.data
    stated = {
        setting("split"): data.split is not None and "split",
        setting("value_column"): data.value_column is not None and "values",
        setting("wide"): data.wide,
        "[simulation]": plan.simulation and data.wide != "metrics" and "metrics",
    }
    if len(given := [name for name, kind in stated.items() if kind]) > 1:
        raise InputError(f"{given[0]} and {given[1]} describe different layouts. Remove one.")
    if given:
        return str(stated[given[0]])
    free = free_columns(table, keys)
    if not keys["metric"] or "metric" in keys.inferred:
        labels = [label for column in keys["metric"] for label in table.levels(column)]
        for pattern in plan.metrics:
            is_label = any(matches(pattern, label) for label in labels)
            if find_name(pattern, free) if is_label else any(matches(pattern, n) for n in free):
                return "metrics"
    if keys["method"] and keys["scenario"] and not keys["metric"]:
        return "metrics"
    scores = score_columns(table, keys, plan)
    known = [name for name in scores if is_metric(name) or card_behind(name)]
    if keys["metric"] and (
        (keys["method"] and keys["scenario"])
        or any(is_metric(name) and not find_card(name) for name in known)
    ):
        return "values"
    if len(known) == len(scores):
        return "metrics"
    wide = "scenarios" if keys["method"] else "methods"
    if known:
        raise InputError(
            f"{table.name}: are {listed(scores)} metrics or {wide}? Name the metrics, as in "
            f"{keys.settings(metrics=metric_example(known))}, or use {keys.settings(wide=wide)}."
        )
    if not (keys["method"] or keys["scenario"] or keys["replicate"]):
        raise no_keys(table)
    return wide


def _use_first_column(table: Table, keys: Keys, kind: str, plan: Plan) -> None:
    """Row names, or the only text column, fill the role that the table cannot do without."""
    first = table.columns[0]
    if first in keys.all():
        return
    if not keys["method"] and kind != "methods":
        role = "method"
    elif keys["scenario"] or kind in ("scenarios", "split") or plan.data.replicate_rows:
        return
    elif kind in ("methods", "replicates") or first in table.unnamed:
        role = "scenario"
        if keys.all() and table.distinct(keys.all()) == len(table):
            return
    else:
        return
    texts = [name for name in free_columns(table, keys) if table.holds_labels(name)]
    texts = [name for name in texts if name == first or not table.holds_numbers(name)]
    if texts == [first] or (first in texts and first in table.unnamed):
        keys.infer(role, first)


def _use_rows(table: Table, layout: Layout, plan: Plan) -> None:
    """In a table of nothing but scores, each row is a scenario."""
    first, unnamed = table.columns[0], table.unnamed
    if len(table) == 1 or len(table.sheets) > 1 or {*table.columns} - {*layout.values, *unnamed}:
        return
    if first in unnamed:
        layout.keys.infer("scenario", first)
        return
    if first not in plan.data.keep and is_factor(table):
        raise InputError(
            f"{table.name}: does {first!r} label the rows? If so, use "
            f"{layout.keys.settings(scenario=first, wide='methods')}; if it is a method, add "
            f"{setting('keep', first)}."
        )
    layout.keys.infer("scenario", unused_name("row", table.columns, "number"))
    layout.by_row = True
