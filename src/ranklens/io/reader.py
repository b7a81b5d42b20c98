"""From files or a frame to a Benchmark, step by step.

A step that cannot go on raises an error. One that is only in doubt goes on with the likeliest
answer and leaves a question, so that the user is asked everything at once.
"""

from dataclasses import replace
from typing import Any

from ranklens.benchmark import Benchmark, Source, UnknownDirection
from ranklens.errors import Answer, InputError, OpenQuestions, Question, asking
from ranklens.io.formats.sources import read_tables
from ranklens.io.layout.axes import check_labels
from ranklens.io.layout.description import described, from_column_names
from ranklens.io.layout.failed_rows import with_failed_rows
from ranklens.io.layout.keys import prepared
from ranklens.io.layout.notes import refuse_curves, refuse_index_names, without_notes
from ranklens.io.layout.reshape import long_form
from ranklens.io.layout.results import read_results
from ranklens.io.layout.selection import all_rows, select_results
from ranklens.io.layout.shape import Layout, find_layout
from ranklens.io.layout.traits import Traits, scenario_traits, with_side_table
from ranklens.io.names import listed
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Plan, with_settings


def read_benchmark(source: Any, plan: Plan) -> Benchmark:
    """Read a frame or labelled arrays, or the plan's files if `source` is None."""
    table, side, origin = read_tables(source, plan)
    reading = _with_implied_settings(plan, table)
    table = prepared(table, reading.data)
    refuse_index_names(table)
    refuse_curves(table)
    table, on_notes = without_notes(table, reading.data)
    layout = find_layout(table, reading)
    origin = replace(origin, findings=(*origin.findings, *on_notes, *layout.findings))
    questions = list(layout.questions)
    try:
        bench = _built(table, side, layout, origin, reading, plan, questions)
    except UnknownDirection as error:
        if not questions and not layout.better:
            raise
        answers = [Answer({"better": layout.better}, "as the ranks show")] if layout.better else []
        raise asking([*questions, Question(error.args[0], answers)]) from None
    except OpenQuestions as error:
        raise asking([*questions, *error.questions]) from None
    except InputError as error:
        if not questions:
            raise
        raise asking([*questions, Question(error.args[0])]) from None
    if questions:
        raise asking(questions)
    return bench


def _with_implied_settings(plan: Plan, table: Table) -> Plan:
    stated = {*plan.data.model_dump(exclude_defaults=True), *["metrics"] * bool(plan.metrics)}
    implied = {k: v for k, v in table.sheets[0].implied.items() if k not in stated}
    return with_settings(plan, implied) if implied else plan


def _with_implied_groups(plan: Plan, reading: Plan, traits: Traits) -> Plan:
    """A format may say that a task's subsets are averaged first. That matters if it has several."""
    implied = () if "groups" in plan.data.model_fields_set else reading.data.groups
    if not any(len({*traits.get(name, ())}) < len(traits.get(name, ())) for name in implied):
        return plan
    return plan.model_copy(update={"data": plan.data.model_copy(update={"groups": implied})})


def _built(
    table: Table,
    side: Table | None,
    layout: Layout,
    origin: Source,
    reading: Plan,
    plan: Plan,
    questions: list[Question],
) -> Benchmark:
    """`reading` is the user's `plan` with what the format implies. This adds to `questions`."""
    keys, data, findings = layout.keys, reading.data, list(origin.findings)
    long = long_form(table, layout.values, layout.errors, layout.headers, data)
    if side is not None:
        joined, noted = with_side_table(long.table, side, keys["scenario"], data)
        long, findings = replace(long, table=joined), findings + noted
    rows = all_rows(with_failed_rows(long.table, long.values, data), keys)
    present = {*rows.axes["scenario"].labels, *table.columns}
    present.update(rows.axes["metric"].labels if keys["metric"] else ())
    select_results(rows, keys, long.values, reading, None if side is None else side.name)
    results = read_results(table, rows, long, layout, reading)
    questions += results.questions
    for role in ("method", "scenario", "metric"):
        findings += check_labels(rows.axes[role], role) if keys[role] else ()
    methods, scenarios = rows.axes["method"].labels, rows.axes["scenario"].labels
    taken = {*keys.all(), *long.values, *(column for column, _ in long.errors.values())}
    unused = [name for name in rows.table.columns if name not in taken]
    traits = scenario_traits(
        rows.table, rows.axes["scenario"], keys["scenario"], unused, data.decimal
    )
    source = replace(
        origin,
        description=described(table, side, layout, results.metrics, reading),
        findings=(*findings, *rows.findings, *from_column_names(layout, rows.axes)),
        left_out=frozenset(present - {*scenarios, *results.metrics, *keys.all()}),
        keys={
            role: tuple(c for c in keys[role] if c in table.columns or layout.kind == "split")
            for role in ("method", "scenario", "replicate")
        },
    )
    try:
        return Benchmark.build(
            results.runs.values,
            results.runs.recorded,
            methods,
            scenarios,
            results.metrics,
            _with_implied_groups(plan, reading, traits),
            paired=results.runs.paired,
            replicates=results.runs.replicates or (),
            errors=results.errors,
            marked=results.marked,
            penalties=results.penalties,
            traits=traits,
            source=source,
            directions={k: v for sheet in table.sheets for k, v in sheet.directions.items()},
        )
    except UnknownDirection as error:
        # A direction given to a table that was misunderstood would hide the mistake.
        understood = " ".join(source.description)
        if layout.kind in ("methods", "scenarios") and data.wide is None and not questions:
            understood += (
                f" If the columns {listed(layout.values)} are metrics instead, name them with "
                f"{setting('metrics')}."
            )
        raise UnknownDirection(f"{understood} {error.args[0]}") from None
