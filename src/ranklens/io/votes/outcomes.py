"""Who won each vote, as the first side's share of the win."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.errors import Answer, InputError, OpenQuestions, Question
from ranklens.io.layout.axes import axis_of
from ranklens.io.layout.numerals import numbers_in, read_numbers
from ranklens.io.names import column_named, folded, listed, words
from ranklens.io.table import Table
from ranklens.io.votes.columns import Sides
from ranklens.plan import Data
from ranklens.text.mentions import setting

_TIES = ("tie", "tied", "draw", "tie bothbad", "tie both bad", "both bad", "bothbad")
_NO_OUTCOME = ("", "na", "n/a", "nan", "null")
# A 1 under one of these names may as well be the number of a side as the first side's win.
_CHOICES = ("winner", "preference", "preferred", "choice", "vote", "verdict", "label")
_OUTCOMES = (*_CHOICES, "outcome", "result", "share", "score")


@dataclass(frozen=True)
class Contestants:
    """Each row's two methods, as positions among the labels."""

    labels: Sequence[str]
    first: Ints
    second: Ints


def outcome_columns(table: Table, sides: Sides, data: Data) -> tuple[str, ...]:
    """One column, the two sides' scores, or the marks of a win for each side and of a tie."""
    if data.outcome:
        return tuple(column_named(x, table.columns, setting("outcome")) for x in data.outcome)
    by_folded = {folded(name): name for name in table.columns}

    def named(nouns: Sequence[str], marks: Sequence[str]) -> list[str]:
        both_ways = (x for noun in nouns for mark in marks for x in (noun + mark, mark + noun))
        return [by_folded[name] for name in map(folded, both_ways) if name in by_folded][:1]

    first, second = _side_words(sides)
    wins, scores = ("winner", "win", "wins", "won"), ("score", "goals", "points")
    marks = (
        *named(wins, first),
        *named(wins, second),
        *named((*wins, ""), ("tie", "ties", "draw")),
    )
    both_scores = (*named(scores, first), *named(scores, second))
    single = named(_OUTCOMES, [""])
    if "winner" not in by_folded and len(marks) == 3:
        return marks
    if "winner" not in by_folded and len(both_scores) == 2:
        return both_scores
    if single:
        return tuple(single)
    raise InputError(
        f"{table.name} has votes between {sides[0]!r} and {sides[1]!r}, but no column says who "
        f"won. Name it with {setting('outcome', 'COLUMN')}, or give that twice for two scores."
    )


def read_outcomes(
    table: Table, columns: Sequence[str], sides: Sides, methods: Contestants, data: Data
) -> tuple[Floats, str]:
    """The shares, NaN for a row without an outcome, and the end of `The outcome is ...`."""
    if data.better and len(columns) != 2:
        raise InputError(f"{setting('better')} means nothing for votes without two scores.")
    if len(columns) == 3:
        return _from_marks(table, columns), f"the 1 in {listed(columns)}"
    if len(columns) == 2:
        first, second = read_numbers(table, columns).values
        share = (np.sign(first - second) * (-1 if data.better == "lower" else 1) + 1) / 2
        return share, f"the {data.better or 'higher'} of {listed(columns)}"
    return _from_one_column(table, columns[0], sides, methods, data)


def _side_words(sides: Sides) -> list[list[str]]:
    """What each side may be called: `model_a`, or just the `a` that sets it apart."""
    first, second = (words(side).replace("1", " 1").replace("2", " 2").split() for side in sides)
    own = [x for x in first if x not in second], [x for x in second if x not in first]
    return [
        [folded(side), "".join(rest) or folded(side)] for side, rest in zip(sides, own, strict=True)
    ]


def _from_marks(table: Table, columns: Sequence[str]) -> Floats:
    marks = read_numbers(table, columns).values
    for column, values in zip(columns, marks, strict=True):
        wrong = (values != 0) & (values != 1) & ~np.isnan(values)
        remedy = f"For a number of votes, give each outcome a row and use {setting('counts')}."
        table.refuse(wrong, column, f"is neither 0 nor 1. {remedy}")
    is_marked = marks == 1
    if (twice := is_marked.sum(0) > 1).any():
        place = table.place(twice.argmax())
        raise InputError(f"{place} has a 1 in more than one of {listed(columns)}. Keep one.")
    return np.where(is_marked.any(0), is_marked[0] + is_marked[2] / 2, np.nan)


def _from_one_column(
    table: Table, column: str, sides: Sides, methods: Contestants, data: Data
) -> tuple[Floats, str]:
    axis = axis_of(table, [column], whole_by_value=True)
    labels, codes = axis.labels, axis.codes
    is_blank = axis.rows_where([label.casefold() in _NO_OUTCOME for label in labels])
    is_tie = axis.rows_where([words(label) in _TIES for label in labels])
    positions = {label: at for at, label in enumerate(methods.labels)}
    method = np.array([positions.get(label, -1) for label in labels], dtype=np.int16)[codes]
    by_side = [axis.rows_where([folded(x) in each for x in labels]) for each in _side_words(sides)]
    ways = {
        "the name of the winner": [method == methods.first, method == methods.second],
        "the side that won": by_side,
    }
    unread = {how: ~(a | b | is_tie | is_blank) for how, (a, b) in ways.items()}
    # Methods may be called A and B, as sides are, so the whole column is read in one way.
    how = min(unread, key=lambda how: unread[how].sum())
    if not unread[how].any():
        first, second = ways[how]
        share = first + (is_tie & ~first & ~second) / 2
        share[is_blank & ~first & ~second] = np.nan
        return share, f"{how}, in {column!r}"
    if table.holds_labels(column):
        problem = f"is no outcome. Write {sides[0]}, {sides[1]} or tie, or the name of the row's"
        table.refuse(unread[how], column, f"{problem} winner throughout. A blank sets a row aside.")
    share = numbers_in(table, column)
    remedy = "Write 1 if the first side won, 0 if it lost and 0.5 for a tie."
    table.refuse((share < 0) | (share > 1), column, f"is not a share from 0 to 1. {remedy}")
    if not data.outcome and folded(column) in _CHOICES and not ((share > 0) & (share < 1)).any():
        answers = [
            Answer({"sides": list(order), "outcome": [column]}, f"1 is a win for {order[0]!r}")
            for order in (sides, sides[::-1])
        ]
        raise OpenQuestions([Question(f"Who won where {column!r} is 1?", answers, likely=False)])
    return share, f"the share of {sides[0]!r}, in {column!r}"
