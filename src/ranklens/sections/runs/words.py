"""What the single runs show."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.runs.result import RunLevel
from ranklens.text import phrases
from ranklens.wording.limits import cut_downs

MEASURES = {
    "mean": "mean",
    "median": "median",
    "iqm": "interquartile mean",
    "optimality_gap": "optimality gap",
}


def of_runs(result: RunLevel, context: Context) -> RunLevel:
    own = result.aggregates.filter(method=context.subject).iter_rows(named=True)
    measures = [f"{MEASURES[row['measure']]} {_with_interval(row, 'value')}" for row in own]
    subject, nouns = phrases.short(context.subject), context.nouns
    text = (
        f"Over its runs, {subject} has {phrases.joined(measures)}. The intervals are at "
        f"{phrases.percent(result.level)}, for the noise between {nouns.replicates}."
    )
    if context.subject in result.one_run:
        text = (
            f"From one run in each {nouns.scenario}, {subject} has {phrases.joined(measures)}. "
            "One run shows no noise, so there are no intervals."
        )
    elif context.subject in result.borrowing:
        text += " Where it has only one run, they borrow the spread of the noisiest rival."
    sentences = [Statement("aggregates", text), *_improvement(result, context)]
    return result.saying(sentences, cut_downs(result.caveats))


def _with_interval(row: dict[str, Any], column: str) -> str:
    value, low, high = (
        x if x is None else phrases.number(x, 3) for x in (row[column], row["low"], row["high"])
    )
    return f"{value}" if low is None else f"{value} ({low} to {high})"


def _improvement(result: RunLevel, context: Context) -> Iterator[Statement]:
    pair = [context.subject, context.closest_rival]
    rows = result.improvement.filter(pl.col("a").is_in(pair), pl.col("b").is_in(pair))
    for row in rows.iter_rows(named=True):
        yield Statement(
            "improvement",
            f"In the same {context.nouns.scenario}, a run of {phrases.short(row['a'])} beats a run "
            f"of {phrases.short(row['b'])} with probability {_with_interval(row, 'probability')}.",
        )
