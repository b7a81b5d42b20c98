"""From the selected rows to arrays of numbers, without the labels that sum up the others."""

from dataclasses import dataclass

import numpy as np

from ranklens import phrases
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import Answer, InputError, Question, asking
from ranklens.findings import warning
from ranklens.io.layout.arrays import Arranged, RepeatedKeysError, arranged
from ranklens.io.layout.estimates import derive
from ranklens.io.layout.numerals import read_numbers, score_remedy
from ranklens.io.layout.percentages import check_percentages
from ranklens.io.layout.policy import doubts, name_kind, set_aside
from ranklens.io.layout.repeats import repeated_keys
from ranklens.io.layout.reported import standard_errors
from ranklens.io.layout.reshape import Long
from ranklens.io.layout.selection import Selection
from ranklens.io.layout.shape import Layout
from ranklens.io.names import value_name
from ranklens.io.table import STACKED, Table
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


@dataclass(frozen=True)
class Results:
    runs: Arranged
    errors: Floats | None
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
    errors += [np.full(len(table), np.nan)] * len(derived) if errors else []
    if summaries.any():
        rows.drop(summaries)
        columns, errors = ([each[~summaries] for each in lists] for lists in (columns, errors))
        runs = arranged(rows.axes, columns, data.replicate_rows)
    reported = arranged(rows.axes, errors, data.replicate_rows).values if errors else None
    return Results(runs, reported, metrics, questions)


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
