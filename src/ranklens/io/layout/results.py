"""From the selected rows to arrays of numbers, without the labels that sum up the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ranklens import phrases
from ranklens.benchmark.metrics import stated_for
from ranklens.core.arrays import LARGEST_VALUE, Bools, Floats
from ranklens.errors import Answer, InputError, Question, asking
from ranklens.findings import warning
from ranklens.io.layout.arrays import Arranged, RepeatedKeysError, arranged
from ranklens.io.layout.estimates import derive
from ranklens.io.layout.failed_rows import marked_as_failed, unexplained_failures
from ranklens.io.layout.numerals import read_numbers, score_remedy
from ranklens.io.layout.percentages import check_percentages
from ranklens.io.layout.policy import doubts, name_kind, set_aside
from ranklens.io.layout.repeats import repeated_keys
from ranklens.io.layout.reported import standard_errors
from ranklens.io.layout.reshape import Long
from ranklens.io.layout.selection import Selection
from ranklens.io.layout.shape import Layout
from ranklens.io.names import find_name, value_name
from ranklens.io.table import STACKED, Table
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


@dataclass(frozen=True)
class Results:
    runs: Arranged
    # These three are laid out like the runs, and None if the table has none.
    errors: Floats | None
    marked: Bools | None
    penalties: Floats | None
    metrics: list[str]
    questions: list[Question]


def read_results(saved: Table, rows: Selection, long: Long, layout: Layout, plan: Plan) -> Results:
    """`saved` is the table before it was made long. Summaries are dropped from `rows`."""
    data, table = plan.data, rows.table
    derived = derive(table, plan)
    metrics = _metrics(rows, layout, [*long.values, *derived], plan)
    other = f" If the column holds no results, add {setting('ignore_columns')} with its name."
    other = other if layout.headers and layout.kind != "metrics" else ""
    numbers = read_numbers(
        table, long.values, data.decimal, lambda cell: score_remedy(cell) + other, layout.pairs
    )
    rows.findings += check_percentages(rows, long.values, metrics, numbers, plan)
    errors: list[Floats] = []
    if long.errors or numbers.spelt_out or data.spread or data.runs:
        errors, noted = standard_errors(table, long.values, long.errors, data)
        rows.findings += noted
    try:
        runs = arranged(rows.axes, [*numbers.values, *derived.values()], data.replicate_rows)
    except RepeatedKeysError as error:
        raise asking([_on_repeats(saved, rows, layout, plan, *error.args)]) from None
    if runs.replicates is None:
        message = (
            "A few replicate labels recur across scenarios, among too many to line them all up. "
            "The scenarios are treated as having their own replicates."
        )
        rows.findings.append(warning("replicates_not_aligned", message))
    summaries, questions = _summaries(rows, runs.values, layout, plan)
    columns = [*numbers.values, *derived.values()]
    unused = [name for name in table.columns if name not in {*layout.keys.all(), *long.values}]
    # Beside a column for each method, a remark does not say whose run it means.
    if unused and layout.kind != "methods":
        has_value = np.any([np.isfinite(each) for each in columns], axis=0) & ~summaries
        has_value &= ~marked_as_failed(table, None)
        questions += unexplained_failures(table, unused, has_value, data)
    errors += [np.full(len(table), np.nan)] * len(derived) if errors else []
    marked = []
    if data.failed_where or data.failed_text:
        marked = [marked_as_failed(table, name) for name in (*long.values, *[None] * len(derived))]
    penalties = _penalties(rows, metrics, plan)
    rows.drop(summaries)

    def in_place(by_row: Sequence[Any]) -> Arranged:
        return arranged(rows.axes, [each[~summaries] for each in by_row], data.replicate_rows)

    return Results(
        in_place(columns) if summaries.any() else runs,
        in_place(errors).values if errors else None,
        in_place(marked).values == 1 if marked else None,
        in_place(penalties).values if penalties else None,
        metrics,
        questions,
    )


def _penalties(rows: Selection, metrics: list[str], plan: Plan) -> list[Floats]:
    """For each column of values, what each row counts as if it failed, by a column of the table."""
    table, axis = rows.table, rows.axes.get("metric")
    stated = [stated_for(metric, plan).get("penalty") for metric in metrics]
    columns = [find_name(x, table.columns) if isinstance(x, str) else None for x in stated]
    if not any(columns):
        return []
    penalties = np.full((1 if axis else len(metrics), len(table)), np.nan)
    for at, column in enumerate(columns):
        if column is None:
            continue
        values = read_numbers(table, [column], plan.data.decimal).values[0]
        if len(wrong := np.flatnonzero(np.abs(values) > LARGEST_VALUE)):
            raise InputError(f"{table.cell(wrong[0], column)} is no penalty. Use a finite one.")
        np.copyto(penalties[0 if axis else at], values, where=axis.codes == at if axis else True)
    return list(penalties)


def _metrics(rows: Selection, layout: Layout, columns: list[str], plan: Plan) -> list[str]:
    if layout.keys["metric"]:
        return rows.axes["metric"].labels
    if layout.kind == "metrics":
        return columns
    name = value_name(plan, layout.values[0] if layout.kind == "values" else "value")
    if others := [each for each in plan.metrics if not matches(each, name)]:
        raise InputError(
            f"{rows.table.name} holds one value per run, so {setting('metrics')} can give it "
            f"one name, not {phrases.listing(map(repr, others))}. If its column names hold "
            f"the metrics, describe them, as in {setting('split', '{metric}_{scenario}')}."
        )
    return [name]


def _summaries(
    rows: Selection, runs: Floats, layout: Layout, plan: Plan
) -> tuple[Bools, list[Question]]:
    """The rows of the methods and scenarios that are no results, or are unlikely to be."""
    data, dropped, questions = plan.data, np.zeros(len(rows.table), dtype=bool), []
    keep = (*data.keep, *data.exclude_methods, *data.references)
    for noun, values in (("method", runs), ("scenario", runs.swapaxes(0, 1))):
        if layout.kind == f"{noun}s":
            continue
        labels = rows.axes[noun].labels
        # In a composite key, `mean` is a level of a factor.
        parts = rows.axes[noun].parts
        levels = [
            x
            for x, each in zip(labels, parts.iter_rows(), strict=True)
            if each[1:] and not all(map(name_kind, filter(None, each)))
        ]
        found = doubts(labels, values, noun, {*keep, *levels}, in_columns=False)
        aside = {labels[at]: doubt.why for at, doubt in found.items() if doubt.action == "aside"}
        rows.findings += set_aside(aside, noun)
        for at, doubt in found.items():
            if doubt.action != "in":
                dropped |= rows.axes[noun].codes == at
            if (label := labels[at]) not in aside:
                leave: dict[str, object] = {"where": [*data.where, f"scenario!={label}"]}
                if noun == "method":
                    leave = {"exclude_methods": [*data.exclude_methods, label]}
                answers = [Answer(leave, "no"), Answer({"keep": [*data.keep, label]}, "yes")]
                text = f"{rows.table.name}: is {label!r} a {noun}? It {doubt.why}."
                questions.append(Question(text, answers[:: -1 if doubt.action == "in" else 1]))
    return dropped, questions


def _on_repeats(
    saved: Table, rows: Selection, layout: Layout, plan: Plan, first: int, second: int
) -> Question:
    table, keys = rows.table, layout.keys
    shared = phrases.listing(
        f"{role} {axis.labels[axis.codes[first]]!r}"
        for role, axis in rows.axes.items()
        if keys[role]
    )
    column = STACKED if layout.kind == "split" else None
    problem = f"{table.place(first, column)} and {table.place(second, column)} both have {shared}."
    if layout.headers:
        table = saved.take(np.unique(table.origins["before"].to_numpy()))
    return repeated_keys(
        problem, table, keys, layout.numbers, layout.kind == "scenarios", plan.data
    )
