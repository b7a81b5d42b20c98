"""The page's tables of detail."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl

from ranklens import phrases
from ranklens.report import views
from ranklens.report.views import View
from ranklens.results import (
    AuditRecord,
    Choices,
    Failures,
    Influence,
    RankingRecord,
    Significance,
    Weights,
)
from ranklens.wording.weights import describe_level

Named = Iterator[tuple[str, View]]
_CAN_WIN = {True: "yes", False: "no", None: "not found"}


def _or_dash(show: Callable[[Any], str], value: Any) -> str:
    return "–" if value is None else show(value)


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def detail_views(result: RankingRecord, most: int) -> dict[str, View]:
    """Those that have rows, by name."""
    found = dict(_metrics(result))
    if isinstance(result, AuditRecord):
        found["manifest"] = View((), views.manifest_rows(result), (0, 1))
        builders: dict[str, Callable[[Any, int], Named]] = {
            "weights": _weights,
            "influence": _influence,
            "choices": _choices,
            "failures": _failures,
            "significance": _pairs,
        }
        for section, build in builders.items():
            if part := getattr(result, section):
                found |= build(part, most)
        found |= _anchors(result)
    return {name: view for name, view in found.items() if view.rows}


def _metrics(result: RankingRecord) -> Named:
    rows = [
        (
            metric.name,
            metric.better if isinstance(metric.better, str) else f"near {metric.better:g}",
            metric.scale
            + (
                " {:g} to {:g}".format(*metric.anchors)
                if metric.scale == "anchors" and metric.anchors
                else ""
            ),
            "derived" if metric.weight is None else phrases.percent(metric.weight),
        )
        for metric in result.metrics
    ]
    yield "metrics", View(("Metric", "Better", "Scaling", "Weight"), rows, (0, 1, 2))


def _weights(weights: Weights, most: int) -> Named:
    rows = [
        (
            describe_level(row["trait"], row["level"]),
            phrases.percent(row["now"]),
            phrases.listing(row["winners"]),
            views.rank_text(row["winner_rank"]),
            "never"
            if row["rival"] is None
            else f"{phrases.percent(row['weight'])}, to {row['rival']}",
        )
        for row in weights.by_trait.head(2 * most).iter_rows(named=True)
    ]
    header = ("Scenarios with", "Weight", "First there", "Winner's rank", "Flips at weight")
    note = views.showing(len(rows), len(weights.by_trait), "levels", "the first")
    if weights.scenario and not weights.scenario.exact:
        note += " Flips come from a search, so “never” means that none was found."
    yield "by_trait", View(header, rows, (0, 2, 4), note)
    for noun in ("scenario", "metric"):
        if (flips := getattr(weights, noun)) is None:
            continue
        tipping = flips.tipping.drop_nulls("weight").sort(
            (pl.col("weight") - pl.col("now")).abs(), maintain_order=True
        )
        nearest = [
            (label, *reversed(phrases.percents_apart(weight, now)), rival)
            for label, weight, rival, now in tipping.head(most).iter_rows()
        ]
        note = views.showing(len(nearest), len(tipping), "tipping weights", "the nearest")
        yield (
            f"{noun}_tipping",
            View((noun.title(), "Weight", "Flips at", "To"), nearest, (0, 3), note),
        )
        ranges = [
            (
                method,
                _CAN_WIN[can_win],
                views.span(best, worst),
                "exact" if proven else "outer bound",
            )
            for method, can_win, best, worst, proven in flips.attainable.head(most).iter_rows()
        ]
        yield f"{noun}_attainable", View(("Method", "Can win", "Ranks", "Kind"), ranges, (0, 1, 3))


def _anchors(audit: AuditRecord) -> Named:
    rows = [
        (f"{metric}, {side}", phrases.number(now), _or_dash(phrases.number, value), rival or "–")
        for metric, side, value, rival, now in (
            audit.scaling.anchors.iter_rows() if audit.scaling else ()
        )
    ]
    yield "anchors", View(("Anchor", "Declared", "Flips at", "To"), rows, (0, 3))


def _influence(influence: Influence, most: int) -> Named:
    shares = influence.shares.drop_nulls().sort(
        pl.col("share").abs(), descending=True, maintain_order=True
    )
    rows = [
        (f"{axis} {label}", phrases.percent(weight), phrases.percent(share))
        for axis, label, weight, share, _ in shares.head(most).iter_rows()
    ]
    note = "A negative share favours the runner-up. " + views.showing(
        len(rows), len(shares), "shares", "the largest"
    )
    yield "shares", View(("Source", "Weight", "Share of the lead"), rows, note=note)
    flipping = influence.without.filter("flips")
    removals = [
        (f"{a} {label}", phrases.listing(names))
        for a, label, names, _ in flipping.head(most).iter_rows()
    ]
    note = views.showing(len(removals), len(flipping), "removals", "the first")
    yield "removals", View(("Without", "First"), removals, (0, 1), note)


def _choices(choices: Choices, most: int) -> Named:
    notable = choices.methods.filter(
        (pl.int_range(pl.len()) < 10) | pl.col("fewest_changes").is_not_null()
    )
    rows = [
        (
            method,
            views.span(best, worst),
            "no recipe" if changes is None else ", ".join(changes) or "the declared recipe",
        )
        for method, best, worst, _, changes in notable.head(most).iter_rows()
    ]
    note = views.showing(len(rows), len(choices.methods), "methods", "the most notable")
    yield (
        "recipe_ranges",
        View(("Method", "Ranks", "Fewest changes that make it first"), rows, (0, 2), note),
    )


def _failures(failures: Failures, most: int) -> Named:
    counts = failures.counts.sort("failed", descending=True, maintain_order=True)
    rows = [
        (method, scenario, f"{failed:,}", "yes" if empty else "")
        for method, scenario, failed, empty in counts.head(most).iter_rows()
    ]
    note = views.showing(len(rows), len(counts), "cells", "the worst")
    yield (
        "failure_counts",
        View(("Method", "Scenario", "Failed runs", "Wholly"), rows, (0, 1, 3), note),
    )
    by_policy = {
        str(policy): dict(part.select("method", "rank").iter_rows())
        for (policy,), part in failures.policies.group_by("policy", maintain_order=True)
    }
    methods = failures.policies.sort("rank", maintain_order=True)["method"].unique(
        maintain_order=True
    )
    places = [
        (m, *(views.rank_text(each[m]) for each in by_policy.values())) for m in methods.head(most)
    ]
    note = "Ranks under each way of counting failed runs. " + views.showing(
        len(places), len(methods), "methods"
    )
    yield "policies", View(("Method", *by_policy), places, note=note)


def _pairs(tests: Significance, _: int) -> Named:
    leaders = tests.mean_ranks["method"].head(8 if len(tests.mean_ranks) <= 8 else 6).to_list()
    shown = tests.pairs.filter(pl.col("a").is_in(leaders), pl.col("b").is_in(leaders))
    rows = [
        (a, b, f"{wins}–{ties}–{losses}", _p(holm) + (" *" if significant else ""))
        for a, b, wins, ties, losses, _, holm, significant in shown.iter_rows()
    ]
    margin = f" Differences up to {tests.equivalence:g} count as ties." if tests.equivalence else ""
    note = (
        f"Scenarios won, tied and lost by the first method.{margin} The p-value is Wilcoxon's "
        f"after Holm's correction for testing every pair; * marks p ≤ {1 - tests.level:.3g}. "
        + views.showing(len(rows), len(tests.pairs), "pairs tested", "those of the leaders")
    )
    yield "pairs", View(("Method", "Against", "Won–tied–lost", "p"), rows, (0, 1), note)
