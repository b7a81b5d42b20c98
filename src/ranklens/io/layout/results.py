"""From the selected rows to arrays of numbers, without the labels that sum up the others."""

from dataclasses import dataclass

import numpy as np

from ranklens.benchmark.metrics import stated_for
from ranklens.benchmark.precision import Reported
from ranklens.core.arrays import LARGEST_VALUE, Bools, Floats
from ranklens.errors import Answer, InputError, Question
from ranklens.findings import warning
from ranklens.io.layout.arrays import Grid, grid_of
from ranklens.io.layout.estimates import derive
from ranklens.io.layout.failed_rows import marked_as_failed, unexplained_failures
from ranklens.io.layout.keys import Layout
from ranklens.io.layout.numerals import numbers_in, read_numbers, score_remedy
from ranklens.io.layout.percentages import check_percentages
from ranklens.io.layout.policy import Doubt, name_kind, row_doubts, set_aside
from ranklens.io.layout.reported import read_counts, standard_errors
from ranklens.io.layout.selection import Selection
from ranklens.io.layout.units import conversions
from ranklens.io.names import find_name, listed, value_name
from ranklens.plan import Data, Plan, matches
from ranklens.text.mentions import setting


@dataclass(frozen=True)
class Results:
    metrics: list[str]
    grid: Grid
    runs: Floats
    reported: Reported
    # These two are laid out like the runs, and None if the table has none.
    marked: Bools | None
    penalties: Floats | None


def read_results(rows: Selection, layout: Layout, plan: Plan) -> Results:
    """This drops the summaries from `rows`, and adds to the layout's questions."""
    data = plan.data
    derived = derive(rows.table, plan)
    metrics = _metrics(rows, layout, [*layout.values, *derived], plan)
    stored = metrics[: len(metrics) - len(derived)]

    def remedy(cell: str) -> str:
        return score_remedy(cell) + layout.remedy

    numbers = read_numbers(rows.table, layout.values, remedy, layout.pairs)
    rows.findings += check_percentages(rows, layout.values, stored, numbers, plan)
    factors = conversions(rows, layout, stored, numbers.values, plan)
    values = numbers.values if factors is None else numbers.values * factors
    columns = [*values, *derived.values()]
    grid = grid_of(rows.axes, len(metrics), data.replicate_rows)
    runs = grid.filled(columns)
    if (summaries := _summaries(rows, runs, layout, data)).any():
        rows.drop(summaries)
        columns = [column[~summaries] for column in columns]
        factors = None if factors is None else factors[:, ~summaries]
        grid = grid_of(rows.axes, len(metrics), data.replicate_rows)
        runs = grid.filled(columns)
    if grid.replicates is None:
        message = (
            "A few replicate labels recur across scenarios, among too many to line them all up. "
            "The scenarios are treated as having their own replicates."
        )
        rows.findings.append(warning("replicates_not_aligned", message))

    table = rows.table
    layout.questions += unexplained_failures(table, layout, columns, metrics, plan)
    errors = marked = None
    if layout.errors or numbers.spelt_out or data.spread or data.runs or data.se:
        by_row, noted = standard_errors(table, layout.values, layout.errors, data)
        if by_row and factors is not None:
            by_row = list(by_row * factors)
        errors = grid.filled(by_row) if by_row else None
        rows.findings += noted
    if data.failed_where or data.failed_text:
        names = [*layout.values, *[None] * len(derived)]
        marked = grid.filled([marked_as_failed(table, name) for name in names], blank=False)
    n_runs, items = (
        None if stated is None else grid.filled([read_counts(table, name, data)] * len(columns))
        for name, stated in (("runs", data.runs), ("items", data.items))
    )
    reported = Reported(errors, n_runs, items)
    return Results(metrics, grid, runs, reported, marked, _penalties(rows, grid, metrics, plan))


def _metrics(rows: Selection, layout: Layout, columns: list[str], plan: Plan) -> list[str]:
    if layout.keys["metric"]:
        return rows.axes["metric"].labels
    if layout.kind == "metrics":
        return columns
    name = value_name(plan, layout.values[0] if layout.kind == "values" else "value")
    if others := [each for each in plan.metrics if not matches(each, name)]:
        raise InputError(
            f"{rows.table.name} holds one value per run, so {setting('metrics')} can give it "
            f"one name, not {listed(others)}. If its column names hold the metrics, describe "
            f"them, as in {setting('split', '{metric}_{scenario}')}."
        )
    return [name]


def _penalties(rows: Selection, grid: Grid, metrics: list[str], plan: Plan) -> Floats | None:
    """What each run counts as if it failed, for the metrics whose penalty is a column."""
    table = rows.table
    stated = {metric: stated_for(metric, plan).get("penalty") for metric in metrics}
    columns = {m: find_name(x, table.columns) for m, x in stated.items() if isinstance(x, str)}
    if not any(columns.values()):
        return None
    penalties = np.full((1 if "metric" in rows.axes else len(metrics), len(table)), np.nan)
    for metric, at, own in rows.by_metric(metrics):
        if column := columns.get(metric):
            values = numbers_in(table, column)
            table.refuse(np.abs(values) > LARGEST_VALUE, column, "is no penalty. Use a finite one.")
            penalties[at, own] = values[own]
    return grid.filled(list(penalties))


def _summaries(rows: Selection, runs: Floats, layout: Layout, data: Data) -> Bools:
    """The rows of the methods and scenarios that are no results, or are unlikely to be."""
    dropped = np.zeros(len(rows.table), dtype=bool)
    for noun, values in (("method", runs), ("scenario", runs.swapaxes(0, 1))):
        if layout.kind == f"{noun}s":
            continue
        axis = rows.axes[noun]
        keep = {*data.keep, *data.exclude_methods, *data.references}
        # Beside an ordinary part of a composite key, `mean` is a level of a factor.
        for label, parts in zip(axis.labels, axis.parts.iter_rows(), strict=True):
            if len(parts) > 1 and not all(name_kind(part) for part in parts if part):
                keep.add(label)
        found = row_doubts(dict(zip(axis.labels, values, strict=True)), noun, keep)
        rows.findings += set_aside(found, noun)
        for label, doubt in found.items():
            if doubt.is_dropped:
                dropped |= axis.codes == axis.labels.index(label)
            if doubt.action != "aside":
                layout.questions.append(_is_it_one(rows.table.name, label, noun, doubt, data))
    return dropped


def _is_it_one(source: str, label: str, noun: str, doubt: Doubt, data: Data) -> Question:
    yes = Answer({"keep": [*data.keep, label]}, "yes")
    if noun == "method":
        no = Answer({"exclude_methods": [*data.exclude_methods, label]}, "no")
    else:
        no = Answer({"where": [*data.where, f"scenario!={label}"]}, "no")
    text = f"{source}: is {label!r} a {noun}? It {doubt.why}."
    return Question(text, [no, yes] if doubt.is_dropped else [yes, no], doubt.action != "open")
