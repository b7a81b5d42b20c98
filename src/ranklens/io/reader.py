"""From files or a frame to a Benchmark, step by step.

A step that cannot go on raises an error. One that is only in doubt goes on with the likeliest
answer and leaves a question. The table is then read again with the suggested answers, so that the
user is asked everything at once.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from ranklens.benchmark import Benchmark, UnknownDirection
from ranklens.benchmark.votes import Votes
from ranklens.errors import InputError, OpenQuestions, Question, asking
from ranklens.io.formats.sources import Tables, read_tables
from ranklens.io.layout.arrays import RepeatedKeysError
from ranklens.io.layout.axes import check_labels, look_alikes
from ranklens.io.layout.columns import free_columns
from ranklens.io.layout.curves import refuse_named_curves, refuse_rising_runs
from ranklens.io.layout.description import described, from_column_names
from ranklens.io.layout.directions import against_the_column, against_the_flag, likely_directions
from ranklens.io.layout.failed_rows import with_failed_rows
from ranklens.io.layout.keys import Layout, prepared
from ranklens.io.layout.metric_rows import select_metrics
from ranklens.io.layout.notes import refuse_index_names, without_notes
from ranklens.io.layout.repeats import repeated_keys
from ranklens.io.layout.reshape import long_form
from ranklens.io.layout.results import read_results
from ranklens.io.layout.selection import all_rows, check_blank_keys, ranked_origins, select_results
from ranklens.io.layout.shape import find_layout
from ranklens.io.layout.sittings import sittings_of
from ranklens.io.layout.traits import Traits, scenario_traits, with_side_table
from ranklens.io.layout.unkeyed import NoColumnOfMethods
from ranklens.io.layout.wide import anchors_among_methods
from ranklens.io.names import listed
from ranklens.io.table import Table
from ranklens.io.votes.columns import find_sides
from ranklens.io.votes.reader import read_votes
from ranklens.plan import Plan, with_settings
from ranklens.plan.studies import refuse_other_settings
from ranklens.text.mentions import setting


def read_benchmark(source: Any, plan: Plan) -> Benchmark | Votes:
    """Read a frame or labelled arrays, or the plan's files if `source` is None."""
    tables = None
    try:
        tables = read_tables(source, plan)
        if not tables.results.implied.settings and (sides := find_sides(tables.results, plan.data)):
            refuse_other_settings(plan, "votes")
            return read_votes(tables, sides, plan)
        refuse_other_settings(plan, "table")
        return _read(tables, plan)
    except OpenQuestions as error:
        # The files are opened again only if it was their format that asked.
        questions = _with_later_questions(
            error.questions, plan, lambda then: _read(tables or read_tables(source, then), then)
        )
        raise OpenQuestions(questions) from None


def _with_later_questions(
    questions: Sequence[Question], plan: Plan, read_again: Callable[[Plan], object]
) -> Sequence[Question]:
    """Add what would be asked next if the user took the suggested answers."""
    followed: dict[str, object] = {}
    while (suggested := OpenQuestions(questions).suggested) != followed:
        followed = suggested
        try:
            read_again(with_settings(plan, suggested))
            later: Sequence[Question] = ()
        except OpenQuestions as error:
            later = error.questions
        except InputError as error:
            later = [Question(error.args[0])]
        answered = [question for question in questions if question.suggested]
        questions = [*answered, *(question for question in later if question not in answered)]
    return questions


def _read(tables: Tables, plan: Plan) -> Benchmark:
    effective = _with_implied_settings(plan, tables.results)
    table = prepared(tables.results, effective.data)
    refuse_index_names(table)
    refuse_named_curves(table)
    table, on_notes = without_notes(table, effective.data)
    table, layout = _laid_out(table, effective)
    refuse_rising_runs(table, layout, effective.data)
    layout.findings[:0] = on_notes
    questions = layout.questions
    try:
        bench = _built(replace(tables, results=table), layout, effective, plan)
    except OpenQuestions as error:
        questions += error.questions
    except InputError as error:
        if not questions:
            raise
        questions.append(Question(error.args[0]))
    if questions:
        raise asking(questions)
    return bench


def _laid_out(table: Table, plan: Plan) -> tuple[Table, Layout]:
    """A release may hold a single method, and then needs no column for it."""
    try:
        return table, find_layout(table, plan)
    except NoColumnOfMethods:
        if not plan.origin.is_release:
            raise
    table = table.with_columns([pl.Series("method", ["The method"] * len(table))])
    return table, find_layout(table, plan)


def _with_implied_settings(plan: Plan, table: Table) -> Plan:
    stated = {*plan.data.model_dump(exclude_defaults=True)}
    if plan.metrics:
        stated.add("metrics")
    implied = {k: v for k, v in table.implied.settings.items() if k not in stated}
    return with_settings(plan, implied) if implied else plan


def _with_implied_groups(plan: Plan, effective: Plan, traits: Traits) -> Plan:
    """A format may say that a task's subsets are averaged first. That matters if it has several."""
    implied = () if "groups" in plan.data.model_fields_set else effective.data.groups
    if not any(len({*traits.get(name, ())}) < len(traits.get(name, ())) for name in implied):
        return plan
    return plan.model_copy(update={"data": plan.data.model_copy(update={"groups": implied})})


def _built(tables: Tables, layout: Layout, effective: Plan, plan: Plan) -> Benchmark:
    """`effective` is the user's `plan` with what the format implies."""
    table, side, keys, data = tables.results, tables.side, layout.keys, effective.data
    long, long_layout = long_form(table, layout, data)
    findings = layout.findings
    if side is not None:
        long, noted = with_side_table(long, side, keys["scenario"], data)
        findings += noted
    rows = all_rows(with_failed_rows(long, long_layout.values, data), keys, findings)
    present = {*rows.axes["scenario"].labels, *table.columns}
    present.update(rows.axes["metric"].labels if keys["metric"] else ())
    select_results(rows, long_layout, side, data)
    if keys["metric"]:
        select_metrics(rows, long_layout, effective)
    check_blank_keys(rows, keys)
    try:
        results = read_results(rows, long_layout, effective)
    except RepeatedKeysError as error:
        raise asking([repeated_keys(table, rows, layout, data, *error.args)]) from None
    for role in ("method", "scenario", "metric"):
        if keys[role]:
            check_labels(rows.axes[role], role)
            findings += look_alikes(rows.axes, role, data.keep)
    layout.questions += against_the_column(rows, long_layout, results, effective)
    layout.questions += against_the_flag(rows, results, effective)
    if table.implied.on_ranked_rows:
        findings[:0] = table.implied.on_ranked_rows(ranked_origins(rows, data))
    findings += from_column_names(layout, rows.axes)
    scenarios = rows.axes["scenario"]
    unused = free_columns(rows.table, keys, but=long_layout.numbers)
    traits = scenario_traits(rows.table, scenarios, keys["scenario"], unused)
    source = replace(
        tables.source(described(table, side, layout, results.metrics, effective), findings),
        left_out=frozenset(present - {*scenarios.labels, *results.metrics, *keys.all()}),
        keys={
            role: tuple(c for c in keys[role] if c in table.columns or layout.kind == "split")
            for role in ("method", "scenario", "replicate")
        },
        group_weights=table.implied.group_weights,
        scores_groups=table.implied.scores_groups,
        units_by_scenario=table.implied.units_by_scenario,
        run_labels=dict(zip(scenarios.labels, results.grid.run_labels, strict=False)),
        prefixed_items=table.implied.settings.get("replicate") == "item",
        sittings=sittings_of(rows),
    )
    try:
        bench = Benchmark.build(
            results.runs,
            results.grid.recorded,
            rows.axes["method"].labels,
            scenarios.labels,
            results.metrics,
            _with_implied_groups(plan, effective, traits),
            paired=results.grid.paired,
            replicates=results.grid.replicates or (),
            reported=results.reported,
            marked=results.marked,
            penalties=results.penalties,
            traits=traits,
            source=source,
            directions=table.implied.directions,
        )
    except UnknownDirection as error:
        # A direction given to a table that was misunderstood would hide the mistake.
        understood = " ".join(source.description)
        if layout.kind in ("methods", "scenarios") and data.wide is None and not layout.questions:
            understood += (
                f" If the columns {listed(layout.values)} are metrics instead, name them with "
                f"{setting('metrics')}."
            )
        text = f"{understood} {error.args[0]}"
        if answers := likely_directions(layout, results, effective):
            raise OpenQuestions([Question(text, answers)]) from None
        raise UnknownDirection(text) from None
    if layout.kind == "methods":
        layout.questions += anchors_among_methods(table.without(layout.values), bench.specs)
    return bench
