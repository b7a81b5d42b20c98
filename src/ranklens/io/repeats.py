"""The error for two rows with the same keys, and what would tell them apart."""

import polars as pl

from ranklens import phrases
from ranklens.cards import find_card
from ranklens.errors import InputError
from ranklens.io.keys import Keys
from ranklens.io.layout import Layout
from ranklens.io.names import likely_role
from ranklens.io.selection import Selection
from ranklens.io.table import STACKED, Table, as_text
from ranklens.mentions import setting
from ranklens.plan import Plan

_MOST_TRIED = 40


def repeated_keys(
    source: Table, rows: Selection, layout: Layout, plan: Plan, pair: tuple[int, int]
) -> InputError:
    """`source` is the table before its value columns were stacked."""
    table, keys = rows.table, layout.keys
    shared = phrases.listing(
        f"{role} {axis.labels[axis.codes[pair[0]]]!r}"
        for role in ("method", "scenario", "replicate", "metric")
        if keys[role] and (axis := rows.axes[role])
    )
    column = STACKED if layout.kind == "split" else None
    message = (
        f"{table.place(pair[0], column)} and {table.place(pair[1], column)} both have {shared}."
    )
    # Settings name the file's own columns, not those that stacking made.
    own = Keys(keys.columns)
    if layout.kind != "split":
        own = Keys({r: tuple(c for c in keys[r] if c not in layout.headers) for r in keys.columns})
    more = {"wide": plan.data.wide, "split": plan.data.split}
    if telling := _telling_columns(source, table, layout, pair):
        best = telling[0]
        role = _role_for(best, table if best in table.cells else source, own)
        message += (
            f" They differ in {phrases.listing(map(repr, telling))}. To make {best!r} a key, use "
            f"{own.settings(**more | {role: (*own[role], best)})}; to keep one of its values, "
            f"use {setting('where')}."
        )
    elif table.origins["sheet"][pair[0]] != table.origins["sheet"][pair[1]]:
        message += (
            " If the file's name tells them apart, write {method}, {scenario} or {replicate} in "
            "its place, as in 'results/{method}.csv'."
        )
    return InputError(
        f"{message} If they are repeated runs, add {setting('replicate_rows', True)}; if one is "
        "a mistake, remove it."
    )


def _telling_columns(
    source: Table, table: Table, layout: Layout, pair: tuple[int, int]
) -> list[str]:
    """Columns in which the rows differ, those that settle the most repeats first."""
    cells = table.cells
    if layout.headers and layout.kind != "split":
        # A factor such as a sample size may have been taken for a value column.
        tried = layout.values[:_MOST_TRIED]
        factors = [name for name in tried if source.holds_whole_numbers(name)]
        factors = [*{source.columns[0]} & {*tried}] or (factors if factors != tried else [])
        if factors:
            beside = source.origins.hstack(source.cells.select(pl.col(factors).name.prefix(" ")))
            found = table.origins.join(beside, on=["sheet", "row"], maintain_order="left")
            cells = cells.hstack([found[f" {name}"].alias(name) for name in factors])
    keys = layout.keys.all()
    scores = {STACKED, *(() if layout.headers else layout.values)}
    differing = [
        column
        for column in cells
        if column.name not in {*keys, *scores}
        and find_card(column.name) is None
        and as_text(column.gather(list(pair))).n_unique() == 2
    ]
    merits = {}
    for column in differing[:_MOST_TRIED]:
        levels = column.n_unique()
        settled = pl.DataFrame([*(cells[name] for name in keys), column]).n_unique()
        # A column with a new value in nearly every row is a measurement or a time.
        leads = column.name == source.columns[0]
        if leads or likely_role(column.name) or 2 * levels <= len(source) or not _measured(column):
            merits[column.name] = (-settled, likely_role(column.name) is None, levels)
    return sorted(merits, key=merits.__getitem__)


def _measured(column: pl.Series) -> bool:
    return as_text(column.head(200)).str.contains(r"[0-9][.,:][0-9]*[1-9]").any()


def _role_for(column: str, table: Table, keys: Keys) -> str:
    if (role := likely_role(column)) in ("method", "scenario", "replicate"):
        return str(role)
    if not table.holds_whole_numbers(column):
        return "scenario" if keys["method"] or not keys["scenario"] else "method"
    counts_runs = (
        column not in table.unnamed and table.levels(column).is_in(["0", "1", "0.0", "1.0"]).any()
    )
    return "replicate" if counts_runs and not keys["replicate"] else "scenario"
