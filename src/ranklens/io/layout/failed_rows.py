"""Runs that failed although their row holds a number, as a status column may say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ranklens.benchmark.metrics import stated_for
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import Answer, Question
from ranklens.io.layout.columns import free_columns
from ranklens.io.layout.filters import parse_condition, passing
from ranklens.io.layout.keys import Layout
from ranklens.io.names import column_named, find_name, is_time, listed, words
from ranklens.io.spelling import FAILURE_WORD
from ranklens.io.table import Table
from ranklens.plan import Data, Plan
from ranklens.text import phrases
from ranklens.text.mentions import setting

_SUCCESS_WORD = r"(is )?(ok|success(ful)?|succeeded)"
_TIMED_OUT = r"^(timed? ?(out|limit)|tle|t o|oot)$"
_OTHER_ENDS = r"true|false|yes|no|done|finished|completed?|solved|optimal|none|na|-"


def with_failed_rows(table: Table, values: Sequence[str], data: Data) -> Table:
    """Mark the rows that pass any condition of `failed_where`, and blank whatever they hold."""
    if not data.failed_where:
        return table
    failed = np.zeros(len(table), dtype=bool)
    for text in data.failed_where:
        condition = parse_condition(text, "failed_where")
        column = column_named(condition.name, table.columns, condition.mention)
        failed |= passing(table, column, condition)
    rows = np.flatnonzero(failed)
    cells = [
        each.clone().scatter(rows, None) if each.name in values else each for each in table.cells
    ]
    origins = table.origins.with_columns(failed=pl.Series(failed))
    return replace(table, cells=pl.DataFrame(cells), origins=origins)


def marked_as_failed(table: Table, column: str | None) -> Bools:
    """The rows that a condition marks, or that have one of the user's words in this column."""
    marked = table.origins.get_column("failed", default=pl.repeat(False, len(table), eager=True))
    return np.asarray((marked | table.has_failed_text(column) if column else marked).to_numpy())


def unexplained_failures(
    table: Table, layout: Layout, values: Sequence[Floats], metrics: Sequence[str], plan: Plan
) -> Iterator[Question]:
    """Ask about each unused column that says a run failed where a result would be counted."""
    data = plan.data
    columns = free_columns(table, layout.keys, but=layout.values)
    named = {find_name(parse_condition(x, "failed_where").name, columns) for x in data.failed_where}
    # Beside a column for each method, a remark does not say whose run it means.
    for column in columns if layout.kind != "methods" else ():
        if table.cells[column].dtype != pl.String:
            continue
        texts = table.distinct_texts(column)
        failures = texts.filter(texts.str.contains(_failure_in(column))).to_list()
        timeouts = [text for text in failures if _says_timeout(column) or _says_timeout(text)]
        unpriced = _times_without_a_penalty(metrics, plan) if timeouts else []
        limit = f"give their time limit as {setting('penalty')}."
        if unpriced and (table.rows_with(column, timeouts) & marked_as_failed(table, None)).any():
            yield Question(
                f"{table.name}: {column!r} says that runs timed out. What is their {unpriced[0]}? "
                f"It is at least the limit, so {limit}",
                [Answer({"missing": "worst"}, "they count as the slowest run that finished")],
                likely=False,
            )
        if not failures or (column in named and marked_as_failed(table, None).any()):
            continue
        says_so = table.rows_with(column, failures)
        counted = says_so & np.isfinite(values).any(0) & ~marked_as_failed(table, None)
        if counted.any() and not says_so.all():
            condition = f"{column}={','.join(failures)}"
            how_many = phrases.count(int(counted.sum()), "such result")
            if_so = f" If so, {limit}" if unpriced else ""
            yield Question(
                f"{table.cell(counted.argmax(), column)} stands beside a result. Did runs "
                f"with {listed(failures)} fail?{if_so}",
                [
                    Answer({"failed_where": [condition]}, f"yes, so {how_many} will not count"),
                    Answer({"ignore_columns": [column]}, "no, their results count"),
                ],
                likely=not unpriced and _is_status(column, texts.filter(~texts.is_in(failures))),
            )


def _says_timeout(text: str) -> bool:
    return bool(re.search(_TIMED_OUT, words(text)))


def _times_without_a_penalty(metrics: Sequence[str], plan: Plan) -> list[str]:
    """Priced like any failure, a run that reached its limit would seem faster than it was."""
    if "missing" in plan.recipe.model_fields_set:
        return []
    return [name for name in metrics if is_time(name) and "penalty" not in stated_for(name, plan)]


def _is_status(column: str, other_texts: pl.Series) -> bool:
    """Not so a kind of task called `crash`, or a setting such as `on_missing = error`."""
    if re.search(r"\b(status|state|outcome|result|exit)\b", words(column)):
        return True
    return other_texts.str.contains(rf"(?i)^({_SUCCESS_WORD}|{_OTHER_ENDS})$").all()


def _failure_in(column: str) -> str:
    """What this column would hold for a failed run."""
    if re.fullmatch(_SUCCESS_WORD, words(column)):
        return f"{FAILURE_WORD}|^(?i:false|no)$"
    if re.match(FAILURE_WORD, words(column)):
        return f"{FAILURE_WORD}|^(?i:true|yes)$"
    return FAILURE_WORD
