"""Tables that lack a key: what might fill it, without taking scores for labels."""

from collections.abc import Sequence

import numpy as np

from ranklens.errors import Answer, InputError, Question, asking
from ranklens.io.layout.columns import free_columns
from ranklens.io.layout.keys import FILE, Keys, with_file_column
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.repeats import completing, keyed_by
from ranklens.io.names import listed
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Plan


def is_factor(table: Table) -> bool:
    """Whether a first column of numbers looks like a sample size or a level of noise."""
    first, *others = table.columns
    if not (others := [name for name in others if table.holds_numbers(name)]):
        return False
    if table.holds_whole_numbers(first) and not all(map(table.holds_whole_numbers, others)):
        return True
    try:
        own, *rest = read_numbers(table, [first, *others], None).values
    except InputError:
        return False
    apart = bool((own.max() < np.array(rest)).all() or (own.min() > np.array(rest)).all())
    return bool((np.diff(own) >= 0).all()) and (len(own) > 2 or apart)


def no_keys(table: Table, plan: Plan) -> InputError:
    first, keys = table.columns[0], Keys()
    if len(table.sheets) > 1 and not any(map(table.holds_labels, table.columns)):
        runs = {"replicate_rows": True} if len(table) > len(table.sheets) else {}
        answers = [
            Answer({"method": [FILE], "wide": "scenarios", **runs}, "each file is a method"),
            Answer({"scenario": [FILE], "wide": "methods", **runs}, "each file is a scenario"),
        ]
        text = f"{table.name} hold only numbers, in the columns {listed(table.columns)}. Which way?"
        unknown = Question(f"Is lower or higher better? Say so with {setting('better')}.")
        return asking(
            [Question(text, answers), *[unknown] * (not (plan.metrics or plan.data.better))]
        )
    if table.distinct([first]) < len(table) and any(map(table.holds_labels, table.columns[1:])):
        return InputError(
            f"{table.name}: which of {listed(table.columns)} holds the scores? Name it with its "
            f"direction or target, as in {setting('metrics', {'NAME': 'higher'})}, and the column "
            f"of methods with {setting('method')}."
        )
    start = (
        f"{table.name}: no column is called method, model, dataset or the like. They are "
        f"{listed(table.columns)}. If each row is a scenario and each column a method, use"
    )
    if first in table.unnamed or table.holds_labels(first) or is_factor(table):
        return InputError(
            f"{start} {keys.settings(scenario=first, wide='methods')}; if each row is a method, "
            f"use {keys.settings(method=first)}."
        )
    return InputError(
        f"{start} {setting('wide', 'methods')}. If a column labels the rows, name it with "
        f"{setting('scenario')} or {setting('method')}."
    )


def no_method(table: Table, keys: Keys, fields: Sequence[str], values: Sequence[str]) -> InputError:
    """`fields` are the keys held in column names. Each answer gives every row its own keys."""
    table = with_file_column(table)
    free = free_columns(table, keys, but=values)
    texts = [name for name in free if table.holds_labels(name) and table.distinct([name]) > 1]
    answers = [
        Answer({"method": [name]}, "from the column names")
        for name in fields
        if name not in keys.all()
    ]
    # Methods are usually fewer than scenarios.
    for name in sorted(texts, key=lambda name: (name != FILE, table.distinct([name])))[:4]:
        tried = Keys(keys.columns | {"method": (name,)})
        more = completing(table, tried, free, shared=True)
        if more or table.distinct([c for c in tried.all() if c in table.columns]) == len(table):
            answers.append(keyed_by(table, tried, more))
    text = (
        f"{table.name}: where are the methods? The columns are {listed(table.columns)}. Name "
        f"theirs with {setting('method')}, or if the columns are the methods, add "
        f"{setting('wide', 'methods')}."
    )
    return asking([Question(text, answers)])
