"""From files or a frame to a Benchmark."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.benchmark import Benchmark, UnknownDirection, check_size
from ranklens.errors import InputError
from ranklens.findings import Finding
from ranklens.io.arrays import Arranged, RepeatedKeysError, arranged
from ranklens.io.axes import check_labels
from ranklens.io.columns import listed
from ranklens.io.description import described
from ranklens.io.estimates import derive
from ranklens.io.layout import Layout, find_layout
from ranklens.io.names import unused_name
from ranklens.io.numerals import read_numbers, score_remedy
from ranklens.io.percentages import check_percentages
from ranklens.io.repeats import repeated_keys
from ranklens.io.selection import Selection, all_rows, select_results
from ranklens.io.sources import read_tables
from ranklens.io.split import stacked, unlisted
from ranklens.io.summaries import summaries_by_value
from ranklens.io.table import STACKED, Table
from ranklens.io.traits import scenario_traits, with_side_table
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


def read_benchmark(source: Any, plan: Plan) -> Benchmark:
    """Read a frame or a labelled array, or the plan's files if `source` is None."""
    table, side, origin = read_tables(source, plan, _value_name(plan, "value"))
    layout = find_layout(table, plan)
    keys = layout.keys
    long, columns = _long_form(table, layout, plan)
    if plan.data.replicate_rows:
        long = unlisted(long, columns)
    findings = [*origin.findings, *layout.findings]
    if side is not None:
        long, noted = with_side_table(long, side, keys["scenario"], plan.data)
        findings += noted
    rows = all_rows(long, keys)
    present = {*rows.axes["scenario"].labels, *table.columns}
    present.update(rows.axes["metric"].labels if keys["metric"] else ())
    select_results(rows, keys, columns, plan, None if side is None else side.name)
    findings += rows.findings
    for role in ("method", "scenario", "metric"):
        findings += check_labels(rows.axes[role], role) if keys[role] else ()
    try:
        runs, metrics, noted = _runs(rows, layout, columns, plan)
    except RepeatedKeysError as error:
        raise repeated_keys(table, rows, layout, plan, error.args) from None
    methods, scenarios = rows.axes["method"].labels, rows.axes["scenario"].labels
    kept_anyway = (*plan.data.keep, *plan.data.exclude_methods, *plan.data.references)
    *summaries, on_summaries = summaries_by_value(runs.values, methods, scenarios, kept_anyway)
    values, recorded = runs.values, runs.recorded
    for axis, positions in enumerate(summaries):
        if positions:
            values = np.delete(values, positions, axis)
            recorded = np.delete(recorded, positions, axis)
    rows.drop(rows.axes["scenario"].rows_where(np.isin(np.arange(len(scenarios)), summaries[1])))
    scenarios = rows.axes["scenario"].labels
    taken = {*keys.all(), *columns}
    unused = [name for name in rows.table.columns if name not in taken]
    source = replace(
        origin,
        description=described(table, side, layout, metrics, plan),
        findings=(*findings, *noted, *on_summaries),
        keys={
            role: tuple(c for c in keys[role] if c in table.cells or layout.kind == "split")
            for role in ("method", "scenario", "replicate")
        },
        left_out=frozenset(present - {*scenarios, *metrics, *keys.all()}),
    )
    traits = scenario_traits(
        rows.table, rows.axes["scenario"], keys["scenario"], unused, plan.data.decimal
    )
    methods = [name for at, name in enumerate(methods) if at not in summaries[0]]
    try:
        return Benchmark.build(
            values,
            recorded,
            methods,
            scenarios,
            metrics,
            plan,
            paired=runs.paired,
            replicates=runs.replicates,
            traits=traits,
            source=source,
        )
    except UnknownDirection as error:
        # A direction given to a table that was misunderstood would hide the mistake.
        understood = " ".join(source.description)
        if layout.kind in ("methods", "scenarios") and plan.data.wide is None:
            understood += (
                f" If the columns {listed(layout.values)} are metrics instead, name them with "
                f"{setting('metrics')}."
            )
        raise UnknownDirection(f"{understood} {error.args[0]}") from None


def _value_name(plan: Plan, default: str) -> str:
    """The name of values that come without one."""
    names = [name for name in plan.metrics if not re.search(r"[*?]", name)]
    return names[0].strip() if len(names) == 1 else default


def _long_form(table: Table, layout: Layout, plan: Plan) -> tuple[Table, list[str]]:
    """The table with every key in a column, and its columns of values."""
    values = layout.values
    if layout.by_row:
        labels = "row " + table.origins["row"].cast(pl.String)
        table = table.with_columns([labels.alias(layout.keys["scenario"][0])])
    in_every_file = all({*values} <= {*sheet.cells.columns} for sheet in table.sheets)
    if layout.kind == "metrics" and not in_every_file and plan.simulation is None:
        # Files that each hold some of the metrics may repeat the same keys.
        layout.headers = {unused_name("metric", table.columns, "header"): values}
        layout.keys.columns["metric"] = tuple(layout.headers)
    if not layout.headers:
        return table, values
    check_size(1, 1, 1, len(table) * len(values) // len(table.sheets))
    return stacked(table, values, layout.headers), [STACKED]


def _runs(
    rows: Selection, layout: Layout, columns: list[str], plan: Plan
) -> tuple[Arranged, list[str], list[Finding]]:
    derived = derive(rows.table, plan)
    if layout.keys["metric"]:
        metrics = rows.axes["metric"].labels
    elif layout.kind == "metrics":
        metrics = [*columns, *derived]
    else:
        metrics = [_value_name(plan, layout.values[0] if layout.kind == "values" else "value")]
        if others := [name for name in plan.metrics if not matches(name, metrics[0])]:
            raise InputError(
                f"{rows.table.name} holds one value per run, so {setting('metrics')} can give it "
                f"one name, not {phrases.listing(map(repr, others))}. If its column names hold "
                f"the metrics, describe them, as in {setting('split', '{metric}_{scenario}')}."
            )
    other = f" If the column holds no results, add {setting('ignore_columns')} with its name."
    other = other if layout.headers and layout.kind != "metrics" else ""
    numbers = read_numbers(
        rows.table, columns, plan.data.decimal, lambda cell: score_remedy(cell) + other
    )
    findings = check_percentages(rows, columns, metrics, numbers, plan)
    runs = arranged(rows.axes, [*numbers.values, *derived.values()], plan.data.replicate_rows)
    return runs, metrics, findings
