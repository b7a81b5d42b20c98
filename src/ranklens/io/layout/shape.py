"""Work out what the value columns of a table are."""

from dataclasses import dataclass, field

import numpy as np

from ranklens.cards import find_card
from ranklens.errors import InputError
from ranklens.findings import Finding
from ranklens.io.layout.columns import (
    free_columns,
    metric_columns,
    score_columns,
    value_column,
    which_metric,
)
from ranklens.io.layout.keys import Keys, find_keys
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.policy import name_kind, set_aside
from ranklens.io.layout.reported import error_columns
from ranklens.io.layout.reshape import ROW, level_names, split_fields, split_names
from ranklens.io.layout.unkeyed import is_factor, no_keys, no_method
from ranklens.io.layout.wide import Choice, statistic_doubts, wide_columns
from ranklens.io.names import card_behind, find_name, is_metric, listed, unused_name
from ranklens.io.spelling import TRUE_OR_FALSE
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


@dataclass(kw_only=True)
class Layout(Choice):
    # What the value columns are: an option of `wide`, `split`, or the one column of `values`.
    kind: str
    keys: Keys
    # The keys held in the value columns' names, each with a label per column.
    headers: dict[str, list[str]] = field(default_factory=dict)
    # For a value column, the column of its errors and what that holds.
    errors: dict[str, tuple[str, str]] = field(default_factory=dict)

    @property
    def numbers(self) -> list[str]:
        return [*self.values, *(name for name, _ in self.errors.values())]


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
    layout = Layout([], pairs=data.pairs, kind=kind, keys=keys)
    if kind == "metrics":
        layout.values = metric_columns(table, keys, plan)
        if plan.simulation is None and any(
            {*layout.values} - {*s.cells.columns} for s in table.sheets
        ):
            # Files that each hold some of the metrics may repeat the same keys.
            _use_headers(table, layout, "metric")
    elif kind == "values":
        layout.values = [value_column(table, keys, plan)]
    elif kind == "split":
        names, aside = _split_columns(table, keys, plan)
        found = level_names(table, names) if has_levels else split_names(names, plan)
        layout.values, layout.headers, layout.findings = found
        layout.findings += aside
    else:
        _refuse_a_doubtful_corner(table, keys)
        layout = Layout(**vars(wide_columns(table, keys, kind[:-1], plan)), kind=kind, keys=keys)
        if kind == "methods" and not keys.all() and not data.replicate_rows:
            _use_rows(table, layout, plan)
        _use_headers(table, layout, kind[:-1])
    if plan.simulation is None:
        layout.errors = error_columns(table, layout.values, data)
    if not keys["method"]:
        raise no_method(table, keys, fields, layout.numbers)
    return layout


def _use_headers(table: Table, layout: Layout, role: str) -> None:
    header = unused_name(role, table.columns, "header")
    layout.headers = {header: layout.values}
    layout.keys.columns[role] = (*layout.keys[role], header)


def _split_columns(table: Table, keys: Keys, plan: Plan) -> tuple[list[str], list[Finding]]:
    """The columns whose names may hold keys. Their labels are judged later, like those of rows."""
    if plan.data.columns:
        return score_columns(table, keys, plan), []
    names = [
        name
        for name in free_columns(table, keys, but=table.unnamed)
        if table.holds_numbers(name) or table.text(name).str.contains(TRUE_OR_FALSE).any()
    ]
    values = read_numbers(table, names, plan.data.decimal, None).values
    aside = {
        name: doubt.why
        for name, doubt in statistic_doubts(names, values, plan.data, bare=False).items()
        if doubt.action == "aside"
        and not any(m in name and m not in doubt.why for m in plan.metrics)
    }
    return [name for name in names if name not in aside], set_aside(aside, "result")


def _is_board(table: Table, scores: list[str], known: list[str], plan: Plan) -> bool:
    """Whether the only metric among these columns is a Score that sums up the others."""
    tasks = [name for name in scores if not name_kind(name)]
    if [name.lower() for name in known] != ["score"] or len(tasks) < 2:
        return False
    own, *others = read_numbers(table, [*known, *tasks], plan.data.decimal, None).values
    outside = (own < np.fmin.reduce(others)) | (own > np.fmax.reduce(others))
    return len(tasks) > 3 or not outside.any()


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
    if known and not (keys["method"] and _is_board(table, scores, known, plan)):
        raise which_metric(f"{table.name}: are {listed(scores)} metrics or {wide}?", known, wide)
    if not (keys["method"] or keys["scenario"] or keys["replicate"]):
        raise no_keys(table, plan)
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
    layout.keys.infer("scenario", ROW)
