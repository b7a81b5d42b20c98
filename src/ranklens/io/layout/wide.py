"""Which columns of a wide table are results."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.benchmark import check_size
from ranklens.cards import find_card
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import Answer, InputError, Question
from ranklens.findings import Finding, info, warning
from ranklens.io.layout.columns import free_columns, numeric_columns
from ranklens.io.layout.keys import Keys
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.policy import Doubt, doubts, name_kind, set_aside
from ranklens.io.layout.proofs import averaged_part
from ranklens.io.layout.reported import statistic_columns
from ranklens.io.names import card_behind, listed
from ranklens.io.spelling import FAILED, PAIR
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Data, Plan

_SIZE = r"^\s*[0-9.,x]+\s*[KMBTG]B?\s*$"


@dataclass
class Choice:
    """The columns to read. While there are questions, they are those of the first answers."""

    values: list[str]
    findings: list[Finding] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    pairs: str | None = None
    # The direction that the table's own ranks show.
    better: str | None = None


def wide_columns(table: Table, keys: Keys, noun: str, plan: Plan) -> Choice:
    """`noun` says what the columns are: each a method, a scenario or a replicate."""
    data = plan.data
    if not (names := numeric_columns(table, keys, plan, wide=True)):
        raise InputError(
            f"{table.name} has no columns of numbers to read as {noun}s. Its columns are "
            f"{listed(table.columns)}. Check that the scores are numbers and nothing else."
        )
    check_size(
        *((len(names), 1) if noun == "method" else (1, 1)), 1, 1, f"Each column is a {noun}."
    )
    results = table.take(np.flatnonzero(_result_rows(table, keys)))
    values = read_numbers(results, names, data.decimal, None, data.pairs or "mean").values
    found = {} if data.columns else _judged(results, names, values, noun, plan)
    unlikely = {name for name, doubt in found.items() if doubt.action != "in"}
    choice = Choice([name for name in names if name not in unlikely] or names, pairs=data.pairs)
    aside = {name: doubt.why for name, doubt in found.items() if doubt.action == "aside"}
    choice.findings += set_aside(aside, noun)
    unread = free_columns(table, keys, but={*names, *table.unnamed})
    if unread:
        finding = info if data.columns else warning
        choice.findings.append(
            finding("columns_not_read", f"Not read as {noun}s: {listed(unread)}.")
        )
    if suspect := {name: doubt for name, doubt in found.items() if name not in aside}:
        choice.questions.append(_which_columns(table, choice.values, suspect, noun))
    used = {*choice.values}
    kept = values[[name in used for name in names]]
    if data.pairs is None and (question := _what_pairs_are(results, choice.values)):
        choice.questions.append(question)
        choice.pairs = str(question.answers[0].settings["pairs"])
    ranks = [own for name, own in zip(names, values, strict=True) if name.lower() == "rank"]
    if ranks and noun == "scenario":
        choice.better = _direction(ranks[0], kept)
    return choice


def _result_rows(table: Table, keys: Keys) -> Bools:
    """A row such as Mean rank would spoil the proofs about columns."""
    rows = np.ones(len(table), dtype=bool)
    for column in {*keys.all()} & {*table.columns}:
        named = [label for label in table.levels(column) if name_kind(label)]
        rows &= ~table.text(column).str.strip_chars().is_in(named).fill_null(False).to_numpy()
    return rows if rows.any() else ~rows


def _judged(
    table: Table, names: list[str], values: Floats, noun: str, plan: Plan
) -> dict[str, Doubt]:
    keep, row = plan.data.keep, {name: at for at, name in enumerate(names)}
    found, unparsed = {}, []
    for at in np.flatnonzero(np.isnan(values).all(1)):
        name, cells = names[at], table.levels(names[at])
        if cells.str.contains(FAILED).all():
            found[name] = Doubt("aside", "holds no number")
        elif name_kind(name) or cells.str.contains(f"{_SIZE}|{FAILED}").all():
            found[name] = Doubt("out", f"holds text such as {cells[0]!r}")
        else:
            unparsed.append(name)
    found |= statistic_doubts(names, values, plan.data, bare=noun != "method")
    found = {name: doubt for name, doubt in found.items() if name not in keep}
    rest = [name for name in names if name not in found and name not in unparsed]
    judged = doubts(rest, values[[row[name] for name in rest]], noun, keep, in_columns=True)
    found |= {rest[at]: doubt for at, doubt in judged.items()}
    for name in rest if noun == "scenario" else ():
        if name not in {*found, *keep} and (find_card(name) or card_behind(name)):
            found[name] = Doubt("out", "is named like a metric")
    # A board's own score may show which columns count.
    counted = [name for name in rest if name not in found]
    for name in [name for name in found if name_kind(name) in ("total", "summary")]:
        own, others = values[row[name]], values[[row[each] for each in counted]]
        if "of the others" not in found[name].why and (part := averaged_part(own, others)):
            span = f"{counted[part[0]]!r} to {counted[part[-1]]!r}"
            found[name] = Doubt("aside", f"is the mean of {span}")
            outside = (each for at, each in enumerate(counted) if at not in part)
            found |= dict.fromkeys(outside, Doubt("out", f"does not count in {name!r}"))
            break
    return {name: found[name] for name in names if name in found}


def statistic_doubts(
    names: list[str], values: Floats, data: Data, *, bare: bool
) -> dict[str, Doubt]:
    """A name such as `A_se` is not enough, for ResNet-SE is a method: an error is also small."""
    found, row = {}, dict(zip(names, values, strict=True))
    for name, (owner, kind) in statistic_columns(names, data, bare).items():
        own, half = row[name], np.abs(row[owner]) / 2
        is_small = not (own < 0).any() and (own < half).sum() >= (own > half).sum()
        is_plain = kind in ("other", "stated") or (kind == "ci" and "-" not in name)
        if name not in data.keep and (is_plain or (is_small and not name.endswith("-SE"))):
            found[name] = Doubt("aside", f"describes {owner!r}")
        elif is_small or "-" not in name:
            found[name] = Doubt("in", f"may be the error of {owner!r}")
    return found


def _which_columns(
    table: Table, likely: Sequence[str], suspect: dict[str, Doubt], noun: str
) -> Question:
    reasons = "; ".join(f"{name!r} {doubt.why}" for name, doubt in list(suspect.items())[:20])
    text = f"{table.name}: which columns are {noun}s? {reasons}."
    if {*likely} <= suspect.keys():
        return Question(f"{text} Name them with {setting('columns')}, or use {setting('metrics')}.")
    answers = {}
    for chosen in ({*likely}, {*likely} - suspect.keys(), {*likely, *suspect}):
        without = [name for name in suspect if name not in chosen]
        gives = phrases.count(len(chosen), noun) + (
            f", without {listed(without)}" if without else ""
        )
        answers[gives] = Answer({"columns": _as_ranges(table.columns, chosen)}, gives)
    return Question(text, list(answers.values()))


def _as_ranges(columns: Sequence[str], chosen: set[str]) -> list[str]:
    """The value of `columns` that means these."""
    runs = [list(run) for inside, run in groupby(columns, chosen.__contains__) if inside]
    return [each for run in runs for each in ([f"{run[0]}..{run[-1]}"] if run[2:] else run)]


def _what_pairs_are(table: Table, names: Sequence[str]) -> Question | None:
    cells = pl.concat([table.text(name) for name in names])
    if not len(at := cells.str.contains(PAIR).arg_true()):
        return None
    column, row = divmod(at[0], len(table))
    gives = {"mean": "their mean", "first": "the first", "second": "the second"}
    # In 94/100 and 87/100, the second number is no score.
    seconds = table.text(names[column]).str.extract(PAIR, 2).drop_nulls()
    order = ["first", "mean", "second"] if seconds.n_unique() == 1 < len(seconds) else gives
    text = f"{table.cell(row, names[column])} is a pair of numbers. What does it count as?"
    return Question(text, [Answer({"pairs": name}, gives[name]) for name in order])


def _direction(ranks: Floats, values: Floats) -> str | None:
    scores = values.mean(0)
    known = np.isfinite(ranks) & np.isfinite(scores)
    ordered = scores[known][np.argsort(ranks[known])]
    if len(ordered) < 3 or ordered.min() == ordered.max():
        return None
    agreement = np.corrcoef(np.arange(len(ordered)), np.argsort(np.argsort(ordered)))[0, 1]
    return None if abs(agreement) < 0.8 else "higher" if agreement < 0 else "lower"
