"""Which columns of a wide table are results."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
import polars as pl

from ranklens.benchmark import Metric, check_size
from ranklens.cards import find_card
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import Answer, InputError, Question
from ranklens.findings import info, warning
from ranklens.io.layout.columns import describing_columns, free_columns, numeric_columns
from ranklens.io.layout.keys import Keys, Layout
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.policy import Doubt, Scores, column_doubts, is_summary, name_kind, set_aside
from ranklens.io.layout.proofs import averaged_part
from ranklens.io.layout.reported import statistic_columns
from ranklens.io.names import card_behind, listed, value_name
from ranklens.io.spelling import FAILED, PAIR
from ranklens.io.table import Table
from ranklens.plan import Data, Plan
from ranklens.text import phrases
from ranklens.text.mentions import setting

_SIZE = r"^\s*[0-9.,x]+\s*[KMBTG]B?\s*$"


def choose_columns(table: Table, layout: Layout, noun: str, plan: Plan) -> None:
    """Fill in the layout of a table whose columns are each a method, a scenario or a replicate."""
    data = plan.data
    if not (names := numeric_columns(table, layout.keys, plan, wide=True)):
        raise InputError(
            f"{table.name} has no columns of numbers to read as {noun}s. Its columns are "
            f"{listed(table.columns)}. Check that the scores are numbers and nothing else."
        )
    if noun == "method":
        check_size(len(names), 1, 1, 1, "Each column is a method.")
    results = table.take(np.flatnonzero(_result_rows(table, layout.keys)))
    numbers = read_numbers(results, names, None, data.pairs or "mean")
    scores = dict(zip(names, numbers.values, strict=True))
    found = {} if data.columns else _doubts(results, scores, noun, data)
    found |= _beyond_the_card(scores, found, plan)
    likely = [name for name in names if name not in found or not found[name].is_dropped]
    layout.values = likely or names

    layout.findings += set_aside(found, noun)
    explained = {*names, *table.unnamed, *filter(None, describing_columns(table, plan))}
    if unread := free_columns(table, layout.keys, but=explained):
        finding = info if data.columns else warning
        message = f"Not read as {noun}s: {listed(unread)}."
        layout.findings.append(finding("columns_not_read", message))
    if suspects := {name: doubt for name, doubt in found.items() if doubt.action != "aside"}:
        layout.questions.append(_which_columns(table, layout.values, suspects, noun))
    averaged = any(doubt.statistic == "mean" for doubt in found.values())
    if data.pairs is None and (question := _what_pairs_are(results, layout.values, averaged)):
        layout.questions.append(question)
        layout.pairs = str(question.answers[0].settings["pairs"])
    # Results that are only marked, as 0.95* is, must be mended, so no command suggests this.
    unparsed = [name for name in likely if np.isnan(scores[name]).all()]
    if 0 < len(unparsed) < len(likely):
        others = setting("columns", _as_ranges(table.columns, {*likely} - {*unparsed}))
        layout.remedy = f" If there are no results in {listed(unparsed)}, add {others}."
    if noun == "scenario" and (ranks := [name for name in names if name.lower() == "rank"]):
        means = np.mean([scores[name] for name in layout.values], axis=0)
        layout.better = _direction(scores[ranks[0]], means)


def _result_rows(table: Table, keys: Keys) -> Bools:
    """A row such as Mean rank would spoil the proofs about columns."""
    rows = np.ones(len(table), dtype=bool)
    for column in {*keys.all()} & {*table.columns}:
        rows &= ~table.rows_with(column, filter(name_kind, table.distinct_texts(column)))
    return rows if rows.any() else ~rows


def _doubts(table: Table, scores: Scores, noun: str, data: Data) -> dict[str, Doubt]:
    found = {}
    numberless = {name for name, own in scores.items() if np.isnan(own).all()}
    for name in numberless:
        cells = table.distinct_texts(name)
        if cells.str.contains(FAILED).all():
            found[name] = Doubt("aside", "holds no number")
        elif name_kind(name) or cells.str.contains(f"{_SIZE}|{FAILED}").all():
            found[name] = Doubt("out", f"holds text such as {cells[0]!r}")
    found |= statistic_doubts(scores, data, bare=noun != "method")
    found = {name: doubt for name, doubt in found.items() if name not in data.keep}
    rest = {name: scores[name] for name in scores if name not in found and name not in numberless}
    found |= column_doubts(rest, noun, data.keep)
    for name in rest if noun == "scenario" else ():
        if name not in found and name not in data.keep and (find_card(name) or card_behind(name)):
            found[name] = Doubt("open", "is named like a metric")
    found |= _uncounted(scores, found, [name for name in rest if name not in found])
    return {name: found[name] for name in scores if name in found}


def _beyond_the_card(scores: Scores, found: Mapping[str, Doubt], plan: Plan) -> dict[str, Doubt]:
    """A suspect column is no result if the metric cannot have its values, even in percent."""
    metric = value_name(plan, "value")
    card = find_card(metric)
    if card is None or card.high is None:
        return {}
    return {
        name: Doubt("out", f"is beyond the range of {metric}")
        for name, doubt in found.items()
        if doubt.action == "open" and (scores[name] > 100 * card.high).mean() > 0.5
    }


def _uncounted(scores: Scores, found: Mapping[str, Doubt], others: list[str]) -> dict[str, Doubt]:
    """A board's own score may be the mean of only some columns, and so show which ones count."""
    for name in scores:
        if name not in found or not is_summary(name) or found[name].statistic:
            continue
        if part := averaged_part(scores[name], np.array([scores[each] for each in others])):
            counted = others[part]
            left_out = Doubt("out", f"does not count in {name!r}")
            summary = Doubt("aside", f"is the mean of {counted[0]!r} to {counted[-1]!r}", "mean")
            return {each: left_out for each in others if each not in counted} | {name: summary}
    return {}


def statistic_doubts(scores: Scores, data: Data, *, bare: bool) -> dict[str, Doubt]:
    """A name such as `A_se` is not enough, for ResNet-SE is a method: an error is also small."""
    found = {}
    for name, (owner, kind) in statistic_columns(scores, data, bare).items():
        own, half = scores[name], np.abs(scores[owner]) / 2
        is_small = not (own < 0).any() and (own < half).sum() >= (own > half).sum()
        is_interval = kind in ("ci95", "interval")
        name_suffices = kind in ("other", "stated") or (is_interval and "-" not in name)
        if name not in data.keep and (name_suffices or (is_small and not name.endswith("-SE"))):
            found[name] = Doubt("aside", f"describes {owner!r}", owner=owner)
        elif is_small or "-" not in name:
            found[name] = Doubt("open" if is_small else "in", f"may be the error of {owner!r}")
    return found


def _which_columns(
    table: Table, likely: Sequence[str], suspects: dict[str, Doubt], noun: str
) -> Question:
    reasons = "; ".join(f"{name!r} {doubt.why}" for name, doubt in list(suspects.items())[:20])
    text = f"{table.name}: which columns are {noun}s? {reasons}."
    if {*likely} <= suspects.keys():
        return Question(f"{text} Name them with {setting('columns')}, or use {setting('metrics')}.")
    answers = {}
    for chosen in ({*likely}, {*likely} - suspects.keys(), {*likely, *suspects}):
        gives = phrases.count(len(chosen), noun)
        if without := [name for name in suspects if name not in chosen]:
            gives += f", without {listed(without)}"
        answers[gives] = Answer({"columns": _as_ranges(table.columns, chosen)}, gives)
    if all(doubt.action != "open" for doubt in suspects.values()):
        return Question(text, list(answers.values()))
    text += (
        f" The columns are {listed(table.columns)}. If they are unlike measures, choose with "
        f"{setting('metrics')}, or if their names hold keys, use {setting('split')}."
    )
    return Question(text, list(answers.values()), likely=False)


def _as_ranges(columns: Sequence[str], chosen: Collection[str]) -> list[str]:
    """The value of `columns` that means these."""
    runs = [list(run) for inside, run in groupby(columns, chosen.__contains__) if inside]
    return [each for run in runs for each in ([f"{run[0]}..{run[-1]}"] if len(run) > 2 else run)]


def _what_pairs_are(table: Table, names: Sequence[str], averaged: bool) -> Question | None:
    """With `averaged`, the table's own summary shows that it takes their mean."""
    cells = pl.concat([table.text(name) for name in names])
    if not len(at := cells.str.contains(PAIR).arg_true()):
        return None
    column, row = divmod(at[0], len(table))
    gives = {"mean": "their mean", "first": "the first", "second": "the second"}
    # In 94/100 and 87/100, the second number is no score.
    seconds = table.text(names[column]).str.extract(PAIR, 2).drop_nulls()
    out_of = not averaged and seconds.n_unique() == 1 < len(seconds)
    order = ["first", "mean", "second"] if out_of else gives
    text = f"{table.cell(row, names[column])} is a pair of numbers. What does it count as?"
    answers = [Answer({"pairs": name}, gives[name]) for name in order]
    # Counts out of 50 and out of 1,000 cannot be averaged, nor can a count and a score.
    totals = cells.str.extract(PAIR, 2).filter(~cells.str.contains(FAILED))
    return Question(text, answers, averaged or (out_of and totals.n_unique() == 1))


def _direction(ranks: Floats, scores: Floats) -> str | None:
    """Which way is better, if the board's own ranks closely follow its mean scores."""
    known = np.isfinite(ranks) & np.isfinite(scores)
    ordered = scores[known][np.argsort(ranks[known])]
    if len(ordered) < 3 or ordered.min() == ordered.max():
        return None
    agreement = np.corrcoef(np.arange(len(ordered)), np.argsort(np.argsort(ordered)))[0, 1]
    if abs(agreement) < 0.8:
        return None
    return "higher" if agreement < 0 else "lower"


def anchors_among_methods(table: Table, specs: Sequence[Metric]) -> Iterator[Question]:
    """Beside a column for each method, the better anchor's column may be the winner's."""
    for metric in specs:
        name = metric.anchors[metric.better == "higher"] if metric.anchors else None
        if isinstance(name, str) and name in table.columns:
            answers = [
                Answer({"exclude_methods": [name]}, "no, it only sets the scale"),
                Answer({"keep": [name]}, "yes"),
            ]
            text = f"{table.name}: is the anchor {name!r} also a method to rank?"
            yield Question(text, answers, likely=False)
