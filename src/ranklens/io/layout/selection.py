"""Decide which rows are results to be ranked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.core.arrays import Bools
from ranklens.errors import InputError
from ranklens.findings import Finding, warning
from ranklens.io.layout.axes import Axis, axis_of
from ranklens.io.layout.filters import Condition, passing, passing_all
from ranklens.io.layout.keys import ROLES, ROW, Keys, Layout
from ranklens.io.layout.policy import Doubt, is_beyond_doubt, is_summary, set_aside
from ranklens.io.layout.traits import undescribed
from ranklens.io.names import column_named, find_name
from ranklens.io.spelling import FAILED
from ranklens.io.table import STACKED, Table, as_text
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.mentions import setting


@dataclass
class Selection:
    """Rows in long form, with an axis for each key. There is always a scenario axis."""

    table: Table
    axes: dict[str, Axis]
    findings: list[Finding]

    def drop(self, rows: Bools) -> None:
        if rows.any():
            kept = np.flatnonzero(~rows)
            self.table = self.table.take(kept)
            self.axes = {role: axis.take(kept) for role, axis in self.axes.items()}

    def by_metric(self, metrics: Sequence[str]) -> Iterator[tuple[str, int, Bools]]:
        """Each metric, with the position of the column that has its values, and its rows there."""
        axis, every_row = self.axes.get("metric"), np.ones(len(self.table), dtype=bool)
        for at, metric in enumerate(metrics):
            yield (metric, 0, axis.codes == at) if axis else (metric, at, every_row)


def all_rows(table: Table, keys: Keys, findings: list[Finding]) -> Selection:
    if ROW in keys["scenario"]:
        table = table.with_columns([("row " + table.origins["row"].cast(pl.String)).alias(ROW)])
    # One file's seed 1 is another's 1.0 once pandas has seen a blank among them.
    axes = {r: axis_of(table, keys[r], whole_by_value=r == "replicate") for r in ROLES if keys[r]}
    only_scenario = Axis(pl.DataFrame({"label": ["all"]}), np.zeros(len(table), dtype=np.uint8))
    return Selection(table, {"scenario": only_scenario} | axes, findings)


def select_results(rows: Selection, layout: Layout, side: Table | None, data: Data) -> None:
    """Drop notes, totals and the rows that fail a condition."""
    _drop_notes(rows, layout.keys, layout.values)
    for role in ("scenario", "replicate"):
        if layout.keys[role]:
            _drop_totals(rows, role, data.keep)
    if side is not None:
        rows.findings += undescribed(rows.table, rows.axes["scenario"], side.name)
    if data.where:
        _apply_conditions(rows, data)


def ranked_origins(rows: Selection, data: Data) -> pl.DataFrame:
    """The origin and the `scenario` of each row whose method is not excluded."""
    methods, scenarios = rows.axes["method"], rows.axes["scenario"]
    is_ranked = methods.rows_where([label not in data.exclude_methods for label in methods.labels])
    return rows.table.origins.with_columns(scenario=scenarios.codes).filter(is_ranked)


def _drop_totals(rows: Selection, role: str, keep: Sequence[str]) -> None:
    """These go before their cells are read, which may hold anything."""
    axis = rows.axes[role]
    totals = {
        label: Doubt("aside", "is named as a summary")
        for label, parts in zip(axis.labels, axis.parts.iter_rows(), strict=True)
        if any(is_beyond_doubt(part, role) for part in parts) and not {label, *parts} & {*keep}
    }
    if len(totals) < len(axis):
        rows.findings += set_aside(totals, role)
        rows.drop(axis.rows_where([label in totals for label in axis.labels]))


def _apply_conditions(rows: Selection, data: Data) -> None:
    table = rows.table
    # A role's name stands for its label, whatever its columns are called.
    roles = [role for role in rows.axes if find_name(role, table.columns) is None]
    names = [name for name in (*table.columns, *roles) if name != STACKED]

    def passes(condition: Condition) -> Bools:
        column = column_named(condition.name, names, condition.mention)
        labels = [rows.axes[column].as_column(column)] if column in roles else []
        return passing(table.with_columns(labels), column, condition)

    kept, finding = passing_all(table, data.where, passes)
    rows.findings.append(finding)
    rows.drop(~kept)


def _drop_notes(rows: Selection, keys: Keys, values: Sequence[str]) -> None:
    """Drop the rows that lack a key and either have no score or are called a total."""
    table = rows.table
    axes = [axis for role, axis in rows.axes.items() if role != "replicate"]
    dropped = np.any([axis.rows_where(_blank(axis).all(1)) for axis in axes], axis=0)
    if not dropped.any():
        return
    some = table.take(np.flatnonzero(dropped))
    blanks = [as_text(some.scores(name)).str.contains(FAILED).fill_null(True) for name in values]
    labels = [name for name in (table.columns[0], *keys.all()) if name in table.sheets[0].cells]
    totals = [
        some.rows_with(name, filter(is_summary, some.distinct_texts(name))) for name in labels
    ]
    dropped[dropped] = np.all(blanks, axis=0) | np.any(totals, axis=0)
    if dropped.any() and not dropped.all():
        number = table.origins.filter(dropped).select("sheet", "row").n_unique()
        message = f"Set aside {phrases.count(number, 'row')} with a blank key, as notes or totals."
        first = f"The first is at {table.place(dropped.argmax())}."
        rows.findings.append(warning("rows_skipped", message, first))
        rows.drop(dropped)


def _blank(axis: Axis) -> Bools:
    """Whether each part of each label is blank."""
    return np.column_stack([as_text(part) == "" for part in axis.parts])


def check_blank_keys(rows: Selection, keys: Keys) -> None:
    """A factor may not apply to some scenarios, and a method without randomness has no seed."""
    for role, axis in rows.axes.items():
        if not (blank := _blank(axis)).any():
            continue
        unlabelled = axis.rows_where(blank.all(1))
        if role == "replicate":
            _refuse_blank_among_runs(rows, unlabelled, keys[role][0])
        elif unlabelled.any():
            raise InputError(
                f"{rows.table.place(unlabelled.argmax(), keys[role][0])} is blank, so the row "
                f"has no {role}. Fill it in (every row of a merged cell needs the label), or "
                "remove the row."
            )
        for position in np.flatnonzero(blank.any(0)):
            row = int(np.argmax(axis.rows_where(blank[:, position])))
            place = rows.table.place(row, keys[role][position])
            message = f"{place} is blank. The blank is read as a {role} label, or a part of one."
            rows.findings.append(warning("blank_label", message))


def _refuse_blank_among_runs(rows: Selection, blank: Bools, column: str) -> None:
    """Beside labelled runs of the same method, a row without a label may be their mean."""
    key = {role: axis.codes for role, axis in rows.axes.items() if role != "replicate"}
    mixed = pl.col("blank") & ~pl.col("blank").all().over(list(key))
    found = pl.DataFrame({**key, "blank": blank}).select(mixed).to_series().arg_true()
    if len(found):
        raise InputError(
            f"{rows.table.place(found[0], column)} is blank, but the method's other runs have a "
            f"label. Give it one, or if it sums them up, add {setting('where', f'{column}!=')}."
        )
