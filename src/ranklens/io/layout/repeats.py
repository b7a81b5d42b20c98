"""Two rows with the same keys, and what would tell them apart."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ranklens.cards import find_card
from ranklens.errors import Answer, Question
from ranklens.io.layout.curves import is_step
from ranklens.io.layout.keys import FILE, Keys, Layout, with_file_column
from ranklens.io.layout.selection import Selection
from ranklens.io.names import is_setting, likely_role, listed, may_name_methods, words
from ranklens.io.table import STACKED, Table
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.labels import as_number
from ranklens.text.mentions import setting

_MOST_TRIED = 40
_REPEATS = r"\b(repeat|repetition|trial|shuffle|split|resample|iter\b|seed|fold|run\b)"
_SPLITS = ["train", "training", "val", "valid", "validation", "dev", "test"]


def repeated_keys(
    saved: Table, rows: Selection, layout: Layout, data: Data, first: int, second: int
) -> Question:
    """`saved` and `layout` are from before the table was made long."""
    table, keys, values = rows.table, layout.keys, layout.numbers
    labels = (f"{r} {axis.labels[axis.codes[first]]!r}" for r, axis in rows.axes.items() if keys[r])
    column = STACKED if layout.kind == "split" else None
    both = f"{table.place(first, column)} and {table.place(second, column)}"
    problem = f"{both} both have {phrases.listing(labels)}."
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
        return _which_step(table, keys, step, text, data)
    text += f" To keep one value of a column, use {setting('where')}."
    places = {column: likely_place(table, keys, column) for column in telling}
    # Rows that repeat may also show that the columns were wrongly taken for methods or scenarios.
    guessed = layout.kind in ("methods", "scenarios") and data.wide is None and len(scores) > 1
    if guessed:
        text += f" If {listed(layout.values)} are no {layout.kind}, add {setting('metrics')}."
        places = {c: _place_beside_columns(table, keys, c, is_board) for c in telling}
    answers = {}
    for otherwise in ("method", "scenario", "replicate"):
        answer = keyed_by(table, keys, {c: role or otherwise for c, role in places.items()})
        answers[str(answer)] = answer
    return Question(text, list(answers.values()), likely=all(places.values()))


def _which_step(table: Table, keys: Keys, step: str, text: str, data: Data) -> Question:
    """The last step is likely only if every run reaches it, since the others would be lost."""
    numbers = {level: as_number(level) for level in table.distinct_texts(step)}
    last = max(numbers, key=lambda level: numbers[level] or 0)
    at_last = table.take(np.flatnonzero(table.rows_with(step, [last])))
    all_reach_it = at_last.distinct(keys.all()) == table.distinct(keys.all())
    return Question(
        f"{text} The points of a learning curve are not separate runs.",
        [Answer({"where": [*data.where, f"{step}={last}"]}, f"the results at {last}")],
        likely=None not in numbers.values() and all_reach_it,
    )


def completing(table: Table, keys: Keys, candidates: Sequence[str], *, shared: bool) -> list[str]:
    """Few columns that give every row its own keys, or none. `shared` ones recur among rows."""
    known = keys.all()
    n_levels = {
        name: table.distinct([name])
        for name in candidates[: 5 * _MOST_TRIED]
        if name not in known and not find_card(name) and name not in table.unnamed
    }

    def may_be_key(name: str) -> bool:
        """A column with many different numbers is a measurement, a time or a row number."""
        if table.holds_labels(name):
            recurring = table.text(name).is_duplicated().sum()
            return 2 * recurring > len(table) or not shared or name == FILE
        recurs = 2 * n_levels[name] <= len(table) + 1
        return recurs and (n_levels[name] <= _MOST_TRIED or table.holds_whole_numbers(name))

    chosen = [name for name in n_levels if likely_role(name) or may_be_key(name)][:_MOST_TRIED]
    if not table.is_keyed_by(known + chosen):
        return []
    # Of two columns that say the same, keep one with a key's name, or else with fewer levels.
    preferred = sorted(chosen, key=lambda name: (likely_role(name) is None, n_levels[name]))
    for name in reversed(preferred):
        if table.is_keyed_by([each for each in known + chosen if each != name]):
            chosen.remove(name)
    return chosen


def keyed_by(table: Table, keys: Keys, more: Mapping[str, str]) -> Answer:
    """The answer that adds these columns to the keys, each in the role given."""
    roles = {
        role: [c for c in keys[role] if c in table.columns]
        for role in ("method", "scenario", "replicate")
    }
    for column, role in more.items():
        roles[role].append(column)
    stated = {role: columns for role, columns in roles.items() if columns}
    sizes = (phrases.count(table.distinct(columns), role) for role, columns in stated.items())
    return Answer(stated, phrases.joined(list(sizes)))


def likely_place(table: Table, keys: Keys, column: str) -> str | None:
    """The role of a column that tells rows apart, if its name or its levels show one.

    Settings taken for scenarios or runs would be averaged, and pass for independent evidence.
    """
    if (role := likely_role(column)) in ("method", "scenario", "replicate"):
        return role
    if _has_splits(table, column):
        return None
    if _names_variants(table, keys, column):
        return "method"
    if re.search(_REPEATS, words(column)) and table.holds_whole_numbers(column):
        return "replicate"
    is_other = is_setting(column) or may_name_methods(column) or role
    # Runs are numbered from 0 or 1, and so are many factors.
    counts_up = table.holds_whole_numbers(column) and {"0", "1"} & {*table.distinct_texts(column)}
    return None if keys["scenario"] or is_other or counts_up else "scenario"


def _place_beside_columns(table: Table, keys: Keys, column: str, is_board: bool) -> str | None:
    """On a board, a few methods may have a second variant. Anything else needs a key's name."""
    few_have_two = _levels_per_method(table, keys, column) <= 1.5
    if is_board and few_have_two and not _has_splits(table, column):
        return "method"
    role = likely_place(table, keys, column)
    return role if likely_role(column) or role == "replicate" else None


def _has_splits(table: Table, column: str) -> bool:
    """Scores on training data must not be ranked beside those on test data."""
    return table.distinct_texts(column).str.to_lowercase().is_in(_SPLITS).any()


def _names_variants(table: Table, keys: Keys, column: str) -> bool:
    """Most methods have one value of such a column. A harness has a file for each variant."""
    if column == FILE and table.implied.settings:
        return True
    rows_name_methods = any(name in table.columns for name in keys["method"])
    return rows_name_methods and _levels_per_method(table, keys, column) < 1.5


def _levels_per_method(table: Table, keys: Keys, column: str) -> float:
    return table.distinct([*keys["method"], column]) / table.distinct(keys["method"])
