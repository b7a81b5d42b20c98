"""Tables that lack a key: what might fill it, without taking scores for labels."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from ranklens.errors import InputError
from ranklens.io.columns import free_columns, listed
from ranklens.io.keys import Keys
from ranklens.io.numerals import read_numbers
from ranklens.io.table import Table
from ranklens.mentions import setting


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


def no_keys(table: Table) -> InputError:
    first, keys = table.columns[0], Keys()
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


def no_method(table: Table, keys: Keys, fields: Sequence[str]) -> InputError:
    """`fields` are the keys held in column names."""
    texts = [name for name in fields if name not in keys.all()]
    texts += [name for name in free_columns(table, keys) if table.holds_labels(name)]
    by_file = "If each file is a method, write {method} in their name"
    if pattern := _pattern([str(sheet.path or sheet.name) for sheet in table.sheets]):
        by_file += f", as in {pattern!r}"
    remedies = [
        f"If a column names them, use {keys.settings(method=next(iter(texts), 'COLUMN'))}",
        f"If the columns are the methods, add {setting('wide', 'methods')}",
    ]
    remedies.insert(0 if len(table.sheets) > 1 else 2, by_file)
    return InputError(
        f"{table.name}: where are the methods? The columns are {listed(table.columns)}. "
        f"{'. '.join(remedies)}."
    )


def _pattern(names: list[str]) -> str | None:
    """These paths with a field for the one folder or file name in which they differ."""
    paths = [PurePath(name) for name in names]
    if len({(len(path.parts), path.suffix) for path in paths}) > 1:
        return None
    parts = list(paths[0].parts)
    differing = [at for at in range(len(parts)) if len({path.parts[at] for path in paths}) > 1]
    if len(differing) != 1:
        return None
    parts[differing[0]] = "{method}" + (paths[0].suffix if differing[0] == len(parts) - 1 else "")
    return PurePath(*parts).as_posix()
