"""Conditions such as `n<100` and `type=binary,multiclass`."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.core.arrays import Bools
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, info
from ranklens.io.layout.numerals import plain_numbers, read_numbers
from ranklens.io.spelling import FAILURE_WORD
from ranklens.io.table import STACKED, Table
from ranklens.text import phrases
from ranklens.text.labels import as_number
from ranklens.text.mentions import setting

_CONDITION = re.compile(r"(.+?)(<=|>=|!=|==|=|<|>)(.*)", re.DOTALL)
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    name: str
    comparison: str
    value: str
    # For messages.
    mention: str


def parse_condition(text: str, name: str = "where") -> Condition:
    """`name` is the setting that gave it."""
    if (match := _CONDITION.fullmatch(text)) is None:
        raise InputError(
            f"{setting(name, text)} is not a comparison. Write a column, one of = != < <= > >= "
            f"and a value, as in {setting(name, 'n<100')} or {setting(name, 'type=a,b')}."
        )
    return Condition(match[1].strip(), match[2], match[3].strip(), setting(name, text))


def passing_all(
    table: Table, where: Sequence[str], passes: Callable[[Condition], Bools]
) -> tuple[Bools, Finding]:
    """The rows that pass every condition. `passes` gives those that pass one."""
    kept = np.ones(len(table), dtype=bool)
    for condition in map(parse_condition, where):
        kept &= passes(condition)
        if not kept.any():
            raise InputError(f"No row of {table.name} is left after {condition.mention}. Relax it.")
    of_all = phrases.count(len(kept), "value" if STACKED in table.cells else "row")
    message = f"Kept {kept.sum():,} of {of_all}, by {setting('where', where)}."
    return kept, info("rows_filtered", message)


def passing(table: Table, column: str, condition: Condition) -> Bools:
    """Which rows pass. A blank passes only `!=`, or `=` with nothing after it."""
    if condition.comparison in _ORDERINGS:
        if (bound := as_number(condition.value)) is None:
            raise InputError(
                f"{condition.mention}: {condition.value!r} is not a number. Write one with a "
                "decimal point, or compare text with = or !=."
            )
        remedy = f"Correct it, since {condition.mention} compares numbers."
        numbers = read_numbers(table, [column], lambda _: remedy).values[0]
        return np.asarray(_ORDERINGS[condition.comparison](numbers, bound))
    typed = table.text(column).str.strip_chars().fill_null("")
    levels = typed.unique(maintain_order=True).to_list()
    wanted = [condition.value] if condition.value in levels else condition.value.split(",")
    found = np.zeros(len(table), dtype=bool)
    for level in wanted:
        level = re.sub(r"""^(["'])(.*)\1$""", r"\2", level.strip())
        rows = typed.is_in(_spellings(level, levels)).to_numpy()
        if not rows.any() and (number := as_number(level)) is not None:
            values = plain_numbers(table, column).cast(pl.Float64, strict=False)
            rows = values.to_numpy() == number
        # A plan may name a kind of failure that did not happen this time.
        if not rows.any() and not re.match(FAILURE_WORD, level):
            known = valid_names(level, filter(None, levels))
            raise InputError(f"{condition.mention}: {column!r} is never {level!r}. {known}")
        found |= rows
    return ~found if condition.comparison == "!=" else found


def _spellings(wanted: str, levels: list[str]) -> list[str]:
    """The levels that are meant. 50 is also 50.0, but a version 1.1 is not also 1.10."""
    if wanted not in levels:
        return [level for level in levels if level.casefold() == wanted.casefold()]
    whole = re.compile(r"(?<=[0-9])[.,]0+$")
    return [level for level in levels if whole.sub("", level) == whole.sub("", wanted)]
