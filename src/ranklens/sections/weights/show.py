"""Tipping weights and attainable ranks."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ranklens.report import views
from ranklens.report.blocks import (
    Beside,
    Block,
    Figure,
    Gallery,
    Link,
    Sentences,
    TableBlock,
    Topic,
)
from ranklens.report.views import METHOD, View
from ranklens.results import AuditRecord, Weights
from ranklens.sections.weights.charts import acceptability_chart, tipping_chart
from ranklens.sections.weights.result import WeightFlips
from ranklens.sections.weights.words import describe_level
from ranklens.text import phrases
from ranklens.text.nouns import axis_noun

_CAN_WIN = {True: "yes", False: "no", None: "not found"}
# Groups are the more telling, so their chart is the one beside the answer.
_MOST_TELLING_FIRST = ("group", "scenario", "metric_group", "metric")


def show(weights: Weights, audit: AuditRecord) -> Iterator[Block]:
    by_axis = weights.by_axis()
    if not by_axis:
        nothing = ["With one scenario and one metric, there is nothing to weigh."]
        yield Sentences(weights.statements or nothing, "answer")
        return
    tipping = {
        axis: Figure(f"{axis}_tipping", partial(tipping_chart, audit, flips, axis_noun(axis)))
        for axis, flips in by_axis.items()
    }
    yield Beside(
        "The nearest tipping point",
        [tipping[axis] for axis in _MOST_TELLING_FIRST if axis in tipping],
        [
            *(Sentences(flips.said(f"{axis}_shift"), "answer") for axis, flips in by_axis.items()),
            Sentences(weights.said("derived_weights")),
            Link("Try other weights", "explore"),
        ],
    )
    for axis, flips in by_axis.items():
        noun, of_traits = axis_noun(axis), weights.trait_statements if axis == "scenario" else ()
        sampled = Figure(f"{axis}_acceptability", partial(acceptability_chart, flips, noun))
        yield Topic(
            f"{noun.capitalize()} weights",
            [
                Sentences(flips.said_besides(f"{axis}_shift") + of_traits),
                Gallery([tipping[axis], sampled]),
                TableBlock(
                    f"{axis}_tipping",
                    f"Tipping weight of each {noun}",
                    partial(_tipping, flips, audit, noun),
                ),
                TableBlock(
                    f"{axis}_attainable",
                    f"Best and worst rank under any {noun} weights",
                    partial(_attainable, flips),
                ),
            ],
        )
    yield TableBlock("by_trait", "By trait", partial(_by_trait, weights, audit), fold="topic")


def _by_trait(weights: Weights, audit: AuditRecord, most: int) -> View:
    towards, subject = views.towards(audit.claim).lower(), phrases.short(views.subject_of(audit))
    rows = []
    for row in weights.by_trait.head(2 * most).iter_rows(named=True):
        flips_at = "never"
        if row["rival"] is not None:
            flips_at = f"{phrases.percent(row['weight'])}, {towards} {phrases.short(row['rival'])}"
        there = phrases.listing(row["winners"]), views.rank_text(row["winner_rank"])
        rows.append((describe_level(row), phrases.percent(row["now"]), *there, flips_at))
    header = ("Scenarios with", "Weight", "First there", f"Rank of {subject}", "Flips at weight")
    note = views.showing(len(rows), len(weights.by_trait), "levels", "the first")
    if weights.scenario and not weights.scenario.exact:
        note += " Flips come from a search, so “never” means that none was found."
    return View(header, rows, (0, 2, 4), note)


def _tipping(flips: WeightFlips, audit: AuditRecord, noun: str, most: int) -> View:
    distance = (pl.col("weight") - pl.col("now")).abs()
    tipping = flips.tipping.drop_nulls("weight").sort(distance, maintain_order=True)
    nearest = [
        (label, *reversed(phrases.percents_apart(weight, now)), rival)
        for label, weight, rival, now in views.rows_of(tipping, most, "label weight rival now")
    ]
    note = views.showing(len(nearest), len(tipping), "tipping weights", "the nearest")
    header = (noun.capitalize(), "Weight", "Flips at", views.towards(audit.claim))
    return View(header, nearest, (0, 3), note)


def _attainable(flips: WeightFlips, most: int) -> View:
    rows = views.rows_of(flips.attainable, most, "method can_win best_rank worst_rank proven")
    ranges = [
        (method, _CAN_WIN[can_win], views.span(best, worst), "exact" if proven else "outer bound")
        for method, can_win, best, worst, proven in rows
    ]
    return View((METHOD, "Can win", "Ranks", "Kind"), ranges, (0, 1, 3))
