"""Decide which rows are results to be ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.core.arrays import Bools
from ranklens.errors import Answer, InputError, Question, asking, valid_names
from ranklens.findings import Finding, info, warning
from ranklens.io.layout.axes import Axis, axis_of, one_label
from ranklens.io.layout.filters import parse_condition, passing
from ranklens.io.layout.keys import ROLES, Keys
from ranklens.io.layout.policy import is_beyond_doubt, name_kind, set_aside
from ranklens.io.layout.reshape import ROW
from ranklens.io.layout.traits import undescribed
from ranklens.io.names import column_named, find_name, listed
from ranklens.io.spelling import FAILED
from ranklens.io.table import STACKED, Table, as_text
from ranklens.mentions import setting
from ranklens.plan import Plan, matches

ONLY_SCENARIO = "all"


@dataclass
class Selection:
    """Rows in long form, with an axis for each key. There is always a scenario axis."""

    table: Table
    axes: dict[str, Axis]
    findings: list[Finding] = field(default_factory=list)

    def drop(self, rows: Bools) -> None:
        if rows.any():
            kept = np.flatnonzero(~rows)
            self.table = self.table.take(kept)
            self.axes = {role: axis.take(kept) for role, axis in self.axes.items()}


def all_rows(table: Table, keys: Keys) -> Selection:
    if ROW in keys["scenario"]:
        table = table.with_columns([("row " + table.origins["row"].cast(pl.String)).alias(ROW)])
    # One file's seed 1 is another's 1.0 once pandas has seen a blank among them.
    axes = {r: axis_of(table, keys[r], whole_by_value=r == "replicate") for r in ROLES if keys[r]}
    return Selection(table, {"scenario": one_label(ONLY_SCENARIO, len(table))} | axes)


def select_results(
    rows: Selection, keys: Keys, values: Sequence[str], plan: Plan, side: str | None
) -> None:
    """Drop notes, summaries, other metrics and the rows that fail a condition."""
    _drop_notes(rows, keys, values)
    for role in ("scenario", "replicate"):
        if keys[role]:
            _drop_totals(rows, role, plan.data.keep)
    if side is not None:
        rows.findings += undescribed(rows.table, rows.axes["scenario"], side)
    _apply_conditions(rows, plan)
    if keys["metric"] and plan.metrics:
        _select_metrics(rows, plan)
    elif keys["metric"] and rows.table.sheets[0].implied and len(rows.axes["metric"]) > 1:
        axis = rows.axes["metric"]
        usual = [axis.labels[at] for at in np.argsort(-np.bincount(axis.codes), kind="stable")]
        answers = [Answer({"metrics": {name: None}}, f"a ranking by {name}") for name in usual[:3]]
        raise asking([Question(f"{rows.table.name}: which of {listed(usual)} counts?", answers)])
    _check_blank_keys(rows, keys)


def _drop_totals(rows: Selection, role: str, keep: Sequence[str]) -> None:
    """These go before their cells are read, which may hold anything."""
    axis = rows.axes[role]
    chosen = [
        any(is_beyond_doubt(part, role) for part in parts) and not {label, *parts} & {*keep}
        for label, parts in zip(axis.labels, axis.parts.iter_rows(), strict=True)
    ]
    if not all(chosen):
        names = compress(axis.labels, chosen)
        rows.findings += set_aside(dict.fromkeys(names, "is named as a summary"), role)
        rows.drop(axis.rows_where(chosen))


def _select_metrics(rows: Selection, plan: Plan) -> None:
    axis = rows.axes["metric"]
    for pattern in plan.metrics:
        if not any(matches(pattern, label) for label in axis.labels):
            raise InputError(
                f"{rows.table.name}, {setting('metrics')}: no metric matches {pattern!r}. "
                + valid_names(pattern, axis.labels)
            )
    wanted = [not label or any(matches(p, label) for p in plan.metrics) for label in axis.labels]
    before = rows.axes["scenario"].labels
    rows.drop(~axis.rows_where(wanted))
    if lost := sorted({*before} - {*rows.axes["scenario"].labels}):
        how_many = phrases.count(len(lost), "scenario")
        message = f"Left out {how_many} without {listed(plan.metrics)}: {phrases.listing(lost)}."
        rows.findings.append(warning("scenarios_left_out", message))


def _apply_conditions(rows: Selection, plan: Plan) -> None:
    if not plan.data.where:
        return
    table = rows.table
    # A role's name stands for its label, whatever its columns are called.
    roles = [role for role in rows.axes if find_name(role, table.columns) is None]
    names = [name for name in (*table.columns, *roles) if name != STACKED]
    kept = np.ones(len(table), dtype=bool)
    for condition in map(parse_condition, plan.data.where):
        column = column_named(condition.name, names, condition.mention)
        if column not in table.cells:
            axis = rows.axes[column]
            table = table.with_columns([pl.Series(column, axis.labels).gather(axis.codes)])
        kept &= passing(table, column, condition, plan.data.decimal)
        if not kept.any():
            raise InputError(f"No row of {table.name} is left after {condition.mention}. Relax it.")
    noun = "value" if STACKED in table.cells else "row"
    conditions = setting("where", plan.data.where)
    message = f"Kept {kept.sum():,} of {phrases.count(len(kept), noun)}, by {conditions}."
    rows.findings.append(info("rows_filtered", message))
    rows.drop(~kept)


def _drop_notes(rows: Selection, keys: Keys, values: Sequence[str]) -> None:
    """Drop the rows that lack a key and either have no score or are called a total."""
    table = rows.table
    dropped = np.any(
        [axis.rows_where(_blank(axis).all(1)) for r, axis in rows.axes.items() if r != "replicate"],
        axis=0,
    )
    if not dropped.any():
        return
    some = table.take(np.flatnonzero(dropped))
    empty = np.all(
        [as_text(some.scores(name)).str.contains(FAILED).fill_null(True) for name in values], 0
    )
    labels = [name for name in (table.columns[0], *keys.all()) if name in table.sheets[0].cells]
    dropped[dropped] = empty | np.any([_reads_as_summary(some, name) for name in labels], axis=0)
    if dropped.any() and not dropped.all():
        number = table.origins.filter(dropped).select("sheet", "row").n_unique()
        message = (
            f"Set aside {phrases.count(number, 'row')} with a blank key, as notes or totals, "
            f"starting at {table.place(int(np.argmax(dropped)))}."
        )
        rows.findings.append(warning("rows_skipped", message))
        rows.drop(dropped)


def _reads_as_summary(table: Table, column: str) -> Bools:
    summaries = [
        level for level in table.levels(column) if name_kind(level) in ("total", "summary")
    ]
    return table.text(column).str.strip_chars().is_in(summaries).fill_null(False).to_numpy()


def _blank(axis: Axis) -> Bools:
    """Whether each part of each label is blank."""
    return np.column_stack([as_text(part) == "" for part in axis.parts])


def _check_blank_keys(rows: Selection, keys: Keys) -> None:
    """A factor may not apply to some scenarios, and a method without randomness has no seed."""
    for role, axis in rows.axes.items():
        blank = _blank(axis)
        if role != "replicate" and blank.all(1).any():
            row = int(np.argmax(axis.rows_where(blank.all(1))))
            raise InputError(
                f"{rows.table.place(row, keys[role][0])} is blank, so the row has no {role}. Fill "
                "it in (every row of a merged cell needs the label), or remove the row."
            )
        if role == "replicate" and blank.all(1).any():
            _refuse_blank_among_runs(rows, axis.rows_where(blank.all(1)), keys[role][0])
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
