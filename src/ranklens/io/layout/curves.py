"""The points of a learning curve, which must not pass for separate runs."""

import re

import polars as pl

from ranklens.errors import InputError
from ranklens.io.layout.keys import Layout
from ranklens.io.names import is_metric, words
from ranklens.io.spelling import LIST
from ranklens.io.table import Table
from ranklens.plan import Data
from ranklens.text.mentions import setting

_REMEDY = "Save one value for each run, such as its last."
_RUN_LABELS = r"(.+ )?(seed|fold|rep|replicate|repeat|run|trial|random state)s?( id)?"


def is_step(name: str) -> bool:
    """Whether a column counts progress within one run."""
    return bool(re.fullmatch(r"(.+ )?((time)?step|epoch|episode|frame|checkpoint)s?", words(name)))


def refuse_named_curves(table: Table) -> None:
    for name in filter(is_step, table.columns):
        if len(rows := table.text(name).str.contains(LIST).arg_true()):
            beside = [n for n in table.columns if re.match(LIST, table.text(n)[rows[0]] or "")]
            if not any(map(is_metric, {*table.columns} - {*beside})) and len(beside) > 1:
                raise InputError(
                    f"{table.cell(rows[0], name)} shows that the lists are a learning curve, whose "
                    f"points are not separate runs. {_REMEDY}"
                )


def refuse_rising_runs(table: Table, layout: Layout, data: Data) -> None:
    """Refuse runs beside which another value only rises, as the steps of a curve do."""
    if not data.replicate_rows:
        return
    keys = [name for name in layout.keys.all() if name in table.columns]
    names = [
        name
        for name in table.columns
        if name not in (*keys, *data.keep, *table.unnamed)
        and not re.fullmatch(_RUN_LABELS, words(name))
        and {*layout.values} - {name}
    ]
    lists = {name: _listed_numbers(table, name) for name in {*names, *layout.values}}
    for name in names:
        beside = [lists[value] for value in layout.values if value != name]
        if _rises_beside(lists[name], beside) or _rises_down_the_rows(table, keys, name):
            raise InputError(
                f"{table.name}: {name!r} only rises, so the scores beside it look like a learning "
                f"curve, whose points are not separate runs. {_REMEDY} If they are separate runs, "
                f"add {setting('keep', name)}."
            )


def _listed_numbers(table: Table, column: str) -> pl.Series:
    """The numbers in cells such as `[1, 2]`, and None for any other cell."""
    items = table.text(column).str.extract(r"^\s*\[(.*,.*)\]\s*$").str.split(",")
    return items.list.eval(pl.element().str.strip_chars().cast(pl.Float64, strict=False))


def _only_rise(lists: pl.Series) -> bool:
    rises = (pl.element().diff().slice(1) > 0).fill_null(False)
    return not lists.is_empty() and lists.list.eval(rises).list.all().all()


def _rises_beside(own: pl.Series, scores: list[pl.Series]) -> bool:
    equally_long = ((own.list.len() == other.list.len()).drop_nulls() for other in scores)
    return _only_rise(own.drop_nulls()) and any(len(same) and same.all() for same in equally_long)


def _rises_down_the_rows(table: Table, keys: list[str], column: str) -> bool:
    """Rows may be numbered or dated, so here the steps must be named, or the same in every cell."""
    cells = {f"key {at}": table.text(name) for at, name in enumerate(keys)}
    steps = table.text(column).str.strip_chars().cast(pl.Float64, strict=False)
    lists = pl.DataFrame({**cells, "steps": steps}).group_by(list(cells) or pl.lit(0)).agg("steps")
    curves = lists["steps"].filter(lists["steps"].list.len() > 1)
    if not _only_rise(curves):
        return False
    first = curves[0]
    numbers_the_rows = (first.diff().drop_nulls() == 1).all()
    return is_step(column) or (curves.n_unique() == 1 < len(curves) and not numbers_the_rows)
