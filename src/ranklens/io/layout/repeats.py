"""Two rows with the same keys, and what would tell them apart."""

import re
from collections.abc import Sequence

import numpy as np

from ranklens import phrases
from ranklens.cards import find_card
from ranklens.errors import Answer, Question
from ranklens.io.layout.keys import FILE, Keys, Layout, with_file_column
from ranklens.io.layout.notes import is_step
from ranklens.io.layout.selection import Selection
from ranklens.io.names import likely_role, listed, words
from ranklens.io.table import STACKED, Table
from ranklens.labels import as_number
from ranklens.mentions import setting
from ranklens.plan import Data

_MOST_TRIED = 40


def repeated_keys(
    saved: Table, rows: Selection, layout: Layout, data: Data, first: int, second: int
) -> Question:
    """`saved` and `layout` are from before the table was made long."""
    table, keys, values = rows.table, layout.keys, layout.numbers
    labels = (f"{r} {axis.labels[axis.codes[first]]!r}" for r, axis in rows.axes.items() if keys[r])
    column = STACKED if layout.kind == "split" else None
    places = f"{table.place(first, column)} and {table.place(second, column)}"
    problem = f"{places} both have {phrases.listing(labels)}."
    if layout.headers:
        table = saved.take(np.unique(table.origins["before"].to_numpy()))
    table = with_file_column(table)
    # A factor such as a sample size may have been taken for a column of values.
    factors = [name for name in values[:_MOST_TRIED] if table.holds_whole_numbers(name)]
    scores = {*values} - {*factors} or {*values}
    candidates = [name for name in table.columns if name not in scores]
    # A board has a row for each method.
    is_board = layout.kind == "scenarios" and len(scores) > 1
    shared = not is_board and {*keys["method"]} <= {*table.columns}
    if not (telling := completing(table, keys, candidates, shared=shared)):
        return Question(
            f"{problem} If they are repeated runs, add {setting('replicate_rows', True)}; if one "
            "is a mistake, remove it."
        )
    text = f"{problem} They differ in {listed(telling)}."
    if step := next(filter(is_step, telling), None):
        last = max(table.levels(step), key=lambda level: as_number(level) or 0)
        at_end = Answer({"where": [*data.where, f"{step}={last}"]}, f"the results at {last}")
        return Question(f"{text} The points of a learning curve are not separate runs.", [at_end])
    text += f" To keep one value of a column, use {setting('where')}."
    return Question(text, [keyed_by(table, keys, telling, is_board)])


def completing(table: Table, keys: Keys, candidates: Sequence[str], *, shared: bool) -> list[str]:
    """Few columns that give every row its own keys, or none. `shared` ones recur among rows."""
    known = [name for name in keys.all() if name in table.columns]
    levels = {
        name: table.distinct([name])
        for name in candidates[: 5 * _MOST_TRIED]
        if name not in known and not find_card(name) and name not in table.unnamed
    }

    def may_be_key(name: str) -> bool:
        """A column with many different numbers is a measurement, a time or a row number."""
        recurs = 2 * levels[name] <= len(table) + 1
        if table.holds_labels(name):
            return recurs or not shared or name == FILE
        return recurs and (levels[name] <= _MOST_TRIED or table.holds_whole_numbers(name))

    chosen = [name for name in levels if likely_role(name) or may_be_key(name)][:_MOST_TRIED]
    if table.distinct(known + chosen) < len(table):
        return []
    # Of two columns that say the same, keep one with a key's name, or else with fewer levels.
    preferred = sorted(chosen, key=lambda name: (likely_role(name) is None, levels[name]))
    for name in reversed(preferred):
        if table.distinct([each for each in known + chosen if each != name]) == len(table):
            chosen.remove(name)
    return chosen


def keyed_by(table: Table, keys: Keys, more: Sequence[str], is_board: bool = False) -> Answer:
    """The answer that adds these columns to the keys, each in its likeliest role."""
    roles = {
        role: [c for c in keys[role] if c in table.columns]
        for role in ("method", "scenario", "replicate")
    }
    methods = tuple(roles["method"])
    for column in more:
        role = likely_role(column) or ""
        if role not in roles:
            is_method = is_board or _names_variants(table, column, methods)
            role = "method" if is_method else _scenario_or_replicate(table, column, keys)
        roles[role].append(column)
    stated = {role: columns for role, columns in roles.items() if columns}
    sizes = (phrases.count(table.distinct(columns), role) for role, columns in stated.items())
    return Answer(stated, phrases.joined(list(sizes)))


def _names_variants(table: Table, column: str, methods: Sequence[str]) -> bool:
    """Most methods have one value of such a column. A harness has a file for each variant."""
    if column == FILE and table.sheets[0].implied:
        return True
    return bool(methods) and table.distinct([*methods, column]) < 1.5 * table.distinct(methods)


def _scenario_or_replicate(table: Table, column: str, keys: Keys) -> str:
    """Repeats taken for scenarios would pass for independent evidence, so doubt favours runs."""
    if re.search(r"\b(repeat|repetition|trial|shuffle|split|resample)", words(column)):
        return "replicate"
    counts_up = table.holds_whole_numbers(column) and {"0", "1"} & {*table.levels(column)}
    counts_runs = counts_up or (column == FILE and keys["scenario"])
    only_folds = all("fold" in words(name) for name in keys["replicate"])
    return "replicate" if counts_runs and only_folds else "scenario"
