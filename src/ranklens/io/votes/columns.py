"""What each column of a table of votes is for."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from ranklens.benchmark.votes import Grouping
from ranklens.core.arrays import Floats, Ints
from ranklens.errors import Answer, InputError, Question
from ranklens.io.layout.axes import axis_of
from ranklens.io.names import column_named, folded, usual_role, words
from ranklens.io.table import Table
from ranklens.plan import Data
from ranklens.text.mentions import setting

Sides = tuple[str, str]
# Those that are votes. A slice of all saves copying them.
Rows = Ints | slice

_CONTESTANTS = ("model", "method", "system", "player", "team")
_USUAL_SIDES = (
    *((f"{noun}{a}", f"{noun}{b}") for noun in _CONTESTANTS for a, b in ("ab", "12")),
    *(
        (f"{a}{noun}", f"{b}{noun}")
        for noun in ("", *_CONTESTANTS)
        for a, b in (("left", "right"), ("home", "away"))
    ),
    ("winner", "loser"),
)
_CLUSTERS = re.compile(
    r"(.+ )?(prompt|question|voter|worker|judge|user|annotator|rater)s?( ?(id|name|hash|text))?"
)
_COUNTS_OR_WEIGHTS = re.compile(
    r"((n|num|vote|sample|battle) )?(n|w|counts?|votes|battles|games|freq(uency)?|times|weights?)"
)
_MOST_CATEGORIES = 50
_GLANCE = 2000


def find_sides(table: Table, data: Data) -> Sides | None:
    """The two columns of methods. None if this is no table of votes."""
    if data.sides:
        first, second = (column_named(x, table.columns, setting("sides")) for x in data.sides)
        if first == second:
            raise InputError(f"{setting('sides')} names {first!r} twice. Name two columns.")
        return first, second
    by_folded = {folded(name): name for name in table.columns}
    # Beside a column of methods or metrics, two such names are more likely those of scenarios.
    has_keys = {"method", "metric"} & set(map(usual_role, table.columns))
    is_long = data.method or (has_keys and "winner" not in by_folded)
    for pair in _USUAL_SIDES if data.outcome or not is_long else ():
        if all(name in by_folded for name in pair):
            first, second = (by_folded[name] for name in pair)
            # Numbers under such names are the scores of two methods, unless a column says who won.
            says_who_won = data.outcome or "winner" in by_folded
            if says_who_won or (table.holds_labels(first) and table.holds_labels(second)):
                return first, second
    if data.outcome:
        raise InputError(
            f"{setting('outcome')} is for votes. Name the two columns of methods in {table.name} "
            f"with {setting('sides', ['A', 'B'])}."
        )
    return None


def counts_or_weights(table: Table, free: Collection[str]) -> Iterator[Question]:
    """Their values cannot tell the two apart, and only counts add evidence."""
    for name in free:
        is_named_so = _COUNTS_OR_WEIGHTS.fullmatch(words(name)) and table.holds_numbers(name)
        if is_named_so and table.distinct_texts(name).to_list() not in (["1"], ["1.0"]):
            answers = [
                Answer({"counts": name}, "a row is that many separate votes"),
                Answer({"vote_weights": name}, "a row is one vote, which matters that much"),
                Answer({"ignore_columns": [name]}, "every row is one vote like any other"),
            ]
            yield Question(f"What does the column {name!r} mean?", answers, likely=False)


def grouping(table: Table, column: str, rows: Rows) -> Grouping:
    axis = axis_of(table, [column], whole_by_value=True)
    axis = axis if isinstance(rows, slice) else axis.take(rows)
    labels = axis.parts.to_series().replace("", "(blank)")
    return Grouping(tuple(labels), axis.codes.astype(np.intp))


def suspected_clusters(
    table: Table, free: Collection[str], rows: Rows, counts: Floats
) -> dict[str, Grouping]:
    """The columns that are named like a prompt or a voter, with two or more values that repeat."""
    named = {x: grouping(table, x, rows) for x in free if _CLUSTERS.fullmatch(words(x))}
    return {x: g for x, g in named.items() if (np.bincount(g.codes, counts) > 1).sum() >= 2}


def categories(
    table: Table, free: Collection[str], rows: Rows, sides: tuple[Ints, Ints]
) -> dict[str, Grouping]:
    """The columns of a few words, such as a language, that say nothing of the methods."""
    found = {}
    for name in free:
        few = table.cells[name].head(_GLANCE).n_unique() <= _MOST_CATEGORIES
        if few and not _CLUSTERS.fullmatch(words(name)) and table.holds_labels(name):
            values = grouping(table, name, rows)
            is_trait = any(_follows_from(values.codes, side) for side in sides)
            if 2 <= len(values.labels) <= _MOST_CATEGORIES and not is_trait:
                found[name] = values
    return found


def _follows_from(codes: Ints, methods: Ints) -> bool:
    of_method = np.zeros(methods.max() + 1, dtype=codes.dtype)
    of_method[methods] = codes
    return bool((of_method[methods] == codes).all())
