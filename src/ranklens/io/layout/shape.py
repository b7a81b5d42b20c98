"""Work out what the value columns of a table are."""

import numpy as np

from ranklens.cards import find_card
from ranklens.errors import InputError
from ranklens.io.layout import columns
from ranklens.io.layout.keys import Keys, Layout, find_keys
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.policy import name_kind
from ranklens.io.layout.reported import error_columns
from ranklens.io.layout.split import header_fields, split_columns
from ranklens.io.layout.unkeyed import (
    has_column_of_methods,
    no_keys,
    no_method,
    refuse_metrics_of_no_method,
    use_first_column,
    use_rows,
)
from ranklens.io.layout.wide import choose_columns
from ranklens.io.names import card_behind, find_name, is_metric, listed, unused_name
from ranklens.io.table import Table
from ranklens.plan import Plan, matching
from ranklens.text.mentions import setting


def find_layout(table: Table, plan: Plan) -> Layout:
    data = plan.data
    fields = header_fields(table, data)
    keys = find_keys(table, fields, data)
    if fields and data.split is None:
        kind = "split"
    else:
        kind = _stated_kind(plan) or _inferred_kind(table, keys, plan)
        if kind == "metrics" or _names_the_value_column(table, keys, plan):
            keys.columns.pop("metric", None)
        use_first_column(table, keys, kind, data)
    layout = Layout(kind, keys, pairs=data.pairs)
    if kind == "metrics":
        layout.values = columns.metric_columns(table, keys, plan)
        # Files that each hold some of the metrics may repeat the same keys.
        in_every_file = all({*layout.values} <= {*sheet.cells.columns} for sheet in table.sheets)
        if not in_every_file and plan.simulation is None:
            _use_headers(table, layout, "metric")
    elif kind == "values":
        layout.values = [columns.value_column(table, keys, plan)]
    elif kind == "split":
        split_columns(table, layout, fields, plan)
    else:
        role = kind.removesuffix("s")
        _refuse_a_doubtful_corner(table, keys)
        choose_columns(table, layout, role, plan)
        if role == "method" and not keys.all() and not data.replicate_rows:
            use_rows(table, layout, data)
        _use_headers(table, layout, role)
    if plan.simulation is None:
        layout.errors = error_columns(table, layout.values, data)
    if not keys["method"]:
        raise no_method(table, keys, fields, layout.numbers)
    return layout


def _use_headers(table: Table, layout: Layout, role: str) -> None:
    header = unused_name(role, table.columns, "header")
    layout.headers = {header: layout.values}
    layout.keys.add(role, header)


def _stated_kind(plan: Plan) -> str | None:
    data = plan.data
    stated = {
        setting("split"): "split" if data.split is not None else None,
        setting("value_column"): "values" if data.value_column is not None else None,
        setting("wide"): data.wide,
        "[simulation]": "metrics" if plan.simulation and data.wide != "metrics" else None,
    }
    if len(given := [name for name, kind in stated.items() if kind]) > 1:
        raise InputError(f"{given[0]} and {given[1]} describe different layouts. Remove one.")
    return stated[given[0]] if given else None


def _inferred_kind(table: Table, keys: Keys, plan: Plan) -> str:
    if _names_a_column(table, keys, plan):
        return "metrics"
    if keys["method"] and keys["scenario"]:
        return "values" if keys["metric"] else "metrics"
    scores = columns.score_columns(table, keys, plan)
    known = [name for name in scores if is_metric(name) or card_behind(name)]
    # A name such as `value` or `score` says nothing of what was measured.
    if keys["metric"] and any(is_metric(name) and not find_card(name) for name in known):
        return "values"
    if known and len(scores) > 1:
        refuse_metrics_of_no_method(table, keys, scores)
    if known == scores:
        return "metrics"
    wide = "scenarios" if keys["method"] else "methods"
    if known and not (keys["method"] and _is_board(table, scores, known)):
        text = f"{table.name}: are {listed(scores)} metrics or {wide}?"
        raise columns.which_metric(table, text, scores, wide, plan)
    if not (keys["method"] or keys["scenario"] or keys["replicate"]):
        raise no_keys(table, plan)
    if not keys["method"] and has_column_of_methods(table, keys):
        raise no_method(table, keys, (), scores)
    return wide


def _names_a_column(table: Table, keys: Keys, plan: Plan) -> bool:
    """Whether a metric in use is a column. A label of the metric key outranks a glob's match."""
    if keys["metric"] and "metric" not in keys.inferred:
        return False
    free = columns.free_columns(table, keys)
    labels = [label for column in keys["metric"] for label in table.distinct_texts(column)]
    for pattern in plan.metrics:
        is_label = bool(matching([pattern], labels))
        if find_name(pattern, free) if is_label else matching([pattern], free):
            return True
    return False


def _names_the_value_column(table: Table, keys: Keys, plan: Plan) -> bool:
    """Then that column is the one metric, and a column called `metric` only describes it."""
    column = plan.data.value_column
    return bool(column and find_name(column, plan.metrics)) and _names_a_column(table, keys, plan)


def _is_board(table: Table, scores: list[str], known: list[str]) -> bool:
    """Whether the only metric among these columns is a Score that sums up the others."""
    tasks = [name for name in scores if not name_kind(name)]
    if [name.lower() for name in known] != ["score"] or len(tasks) < 2:
        return False
    own, *others = read_numbers(table, [*known, *tasks], None).values
    outside = (own < np.fmin.reduce(others)) | (own > np.fmax.reduce(others))
    return len(tasks) > 3 or not outside.any()


def _refuse_a_doubtful_corner(table: Table, keys: Keys) -> None:
    """With an unnamed index, pandas puts the name of the columns above the names of the rows."""
    corner = table.columns[0]
    guessed = any(keys[role] == (corner,) for role in keys.inferred & {"method", "scenario"})
    if guessed and any(sheet.below_one_label for sheet in table.sheets):
        raise InputError(
            f"{table.name} has a header of two rows, so {corner!r} may name the rows or the "
            f"columns. If each row is a method, add {setting('method', corner)} "
            f"{setting('wide', 'scenarios')}. If each column is, add "
            f"{setting('scenario', corner)} {setting('wide', 'methods')}."
        )
