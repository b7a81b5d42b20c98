"""From a table of text to checked votes."""

import numpy as np
import polars as pl

from ranklens.benchmark.votes import MOST_METHODS, MOST_ROWS, ROW, Votes
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import InputError, OpenQuestions
from ranklens.findings import Finding
from ranklens.io.formats.sources import Tables
from ranklens.io.layout.axes import Axis, axis_of, look_alikes
from ranklens.io.layout.keys import prepared
from ranklens.io.layout.numerals import numbers_in
from ranklens.io.names import column_named, find_name, listed
from ranklens.io.table import Table
from ranklens.io.votes import columns
from ranklens.io.votes.outcomes import Contestants, outcome_columns, read_outcomes
from ranklens.io.votes.selection import KeptRows, rows_wanted
from ranklens.plan import Data, Plan
from ranklens.text import phrases
from ranklens.text.mentions import setting

# Sums of counts stay exact up to this.
_MOST_VOTES = 1e15


def read_votes(tables: Tables, sides: columns.Sides, plan: Plan) -> Votes:
    table, data = tables.results, plan.data
    if len(table) > MOST_ROWS:
        raise InputError(
            f"{table.name} has {len(table):,} rows of votes, and the limit is {MOST_ROWS:,}. Sum "
            f"identical votes into one row, and name their number with {setting('counts')}."
        )
    table = prepared(table, data)
    for side in set(sides).difference(table.columns):
        raise InputError(f"{setting('ignore_columns')} leaves out {side!r}, which holds methods.")
    wanted, findings = rows_wanted(table, data)
    table = table if len(wanted) == len(table) else table.take(wanted)
    stated = {
        name: [column_named(column, table.columns, setting(name)) for column in given if column]
        for name, given in (
            ("counts", [data.counts]),
            ("vote_weights", [data.vote_weights]),
            ("control", plan.recipe.control),
            ("clusters", data.cluster_columns),
            ("groups", data.groups),
        )
    }
    outcome = outcome_columns(table, sides, data)
    used = {*sides, *outcome}.union(*stated.values())
    free = [name for name in table.columns if name not in used | table.unnamed]
    methods = _contestants(table, sides, data, findings)
    questions = list(columns.counts_or_weights(table, free))
    try:
        share, read_as = read_outcomes(table, outcome, sides, methods, data)
    except OpenQuestions as error:
        questions += error.questions
    if questions:
        raise OpenQuestions(questions)

    has_outcome = ~np.isnan(share)
    counts = _amounts(table, stated["counts"], has_outcome, whole=True)
    weights = _amounts(table, stated["vote_weights"], has_outcome)
    selection = KeptRows(table, methods, counts, np.ones(len(table), dtype=bool), findings)
    selection.set_aside(~has_outcome, "with no outcome")
    _refuse_blank_sides(selection, sides)
    selection.set_aside(methods.first == methods.second, "with a method against itself")
    selection.set_aside(weights == 0, "with a weight of 0")
    selection.kept &= counts > 0
    is_ranked = selection.choose_methods(data)

    rows: columns.Rows = slice(None) if selection.kept.all() else np.flatnonzero(selection.kept)
    labels, position = np.array(methods.labels, dtype=object), np.cumsum(is_ranked) - 1
    first, second = position[methods.first[rows]], position[methods.second[rows]]
    _check_reference(data, list(labels[is_ranked]))
    clusters, categories = (
        {name: columns.grouping(table, name, rows) for name in stated[role]}
        for role in ("clusters", "groups")
    )
    if not data.clusters:
        clusters = columns.suspected_clusters(table, free, rows, counts[rows])
    description = (
        f"Read {phrases.count(int(counts[rows].sum()), 'vote')} from {table.name}, between the "
        f"methods in {listed(sides)}. The outcome is {read_as}."
    )
    return Votes(
        methods=tuple(labels[is_ranked]),
        first=first,
        second=second,
        share=share[rows],
        counts=counts[rows],
        weights=weights[rows],
        rows=wanted[rows],
        plan=plan,
        controls={x: _numbers(table, x, selection.kept)[rows] for x in stated["control"]},
        clusters=clusters,
        categories=categories or columns.categories(table, free, rows, (first, second)),
        unranked=tuple(label for label in labels[~is_ranked] if label),
        can_name_rows=find_name(ROW, table.columns) is None,
        source=tables.source([description], findings),
    )


def _contestants(
    table: Table, sides: columns.Sides, data: Data, findings: list[Finding]
) -> Contestants:
    axes = [
        axis_of(table, [side], whole_by_value=table.cells[side].dtype.is_float()) for side in sides
    ]
    labels = list(dict.fromkeys([*axes[0].labels, *axes[1].labels]))
    if len(labels) > MOST_METHODS:
        raise InputError(
            f"{listed(sides)} hold {len(labels):,} methods, and the limit for votes is "
            f"{MOST_METHODS:,}. Check {setting('sides')}, or choose votes with {setting('where')}."
        )
    each_once = Axis(pl.DataFrame({"method": labels}), np.arange(len(labels)))
    findings += look_alikes({"method": each_once}, "method", data.keep)
    position = {label: at for at, label in enumerate(labels)}
    first, second = (np.array([position[x] for x in axis.labels])[axis.codes] for axis in axes)
    return Contestants(labels, first, second)


def _refuse_blank_sides(selection: KeptRows, sides: columns.Sides) -> None:
    methods = selection.methods
    if "" in methods.labels:
        for side, codes in zip(sides, (methods.first, methods.second), strict=True):
            blank = selection.kept & (codes == methods.labels.index(""))
            selection.table.refuse(blank, side, "names no method. Fill it in, or remove the row.")


def _numbers(table: Table, column: str, needed: Bools) -> Floats:
    values = numbers_in(table, column)
    remedy = f"Fill it in, or leave such rows out with {setting('where', f'{column}!=')}."
    table.refuse(needed & ~np.isfinite(values), column, f"is not a finite number. {remedy}")
    return np.where(needed, values, 0.0)


def _amounts(table: Table, stated: list[str], needed: Bools, *, whole: bool = False) -> Floats:
    """Counts or weights, which are 1 unless a column is stated."""
    if not stated:
        return np.ones(len(table))
    (column,) = stated
    values = _numbers(table, column, needed)
    table.refuse(values < 0, column, "is negative. Use 0 or more.")
    if whole:
        remedy = f"If it says how much a vote matters, use {setting('vote_weights', column)}."
        wrong = (values % 1 != 0) | (values > _MOST_VOTES / len(values))
        table.refuse(wrong, column, f"is not a number of votes. {remedy}")
    return values


def _check_reference(data: Data, ranked: list[str]) -> None:
    if len(data.references) > 1:
        raise InputError(f"Only one method can be rated 1000. Give {setting('references')} once.")
    for label in data.references:
        if label not in ranked:
            raise InputError(f"{setting('references', label)} was set aside. Name a ranked method.")
