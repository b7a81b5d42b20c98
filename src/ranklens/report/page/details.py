"""The page's tables of detail."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import polars as pl

from ranklens.report import groups, summaries, views
from ranklens.report.page.grids import grid, in_blocks
from ranklens.report.selection import aim
from ranklens.report.views import View
from ranklens.results import (
    AuditRecord,
    Choices,
    Failures,
    Influence,
    MetricUsed,
    RankingRecord,
    Settle,
    Significance,
    Weights,
)
from ranklens.sections.settle.result import POWER
from ranklens.sections.verdict.result import ClaimMade
from ranklens.sections.weights.words import describe_level
from ranklens.text import phrases

Named = Iterator[tuple[str, View]]
_MOST_METHODS, _MOST_SCENARIOS, _MOST_ROWS = 100, 200, 30
# Readers look a failure up here, so only the size of the page limits the list.
_MOST_FAILURES = 5_000
_CAN_WIN = {True: "yes", False: "no", None: "not found"}


def _or_dash(show: Callable[[Any], str], value: Any) -> str:
    return "–" if value is None else show(value)


def _rows(table: pl.DataFrame, most: int | None, columns: str) -> Iterator[tuple[Any, ...]]:
    return table.select(columns.split()).slice(0, most).iter_rows()


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def tables(result: RankingRecord) -> dict[str, list[View]]:
    """Those that have rows, by name. A wide one comes in blocks of columns."""
    found = {"ranking": views.ranking_view(result, _MOST_METHODS), **dict(_metrics(result))}
    if isinstance(result, AuditRecord):
        found["manifest"] = View((), views.manifest_rows(result), (0, 1))
        builders: dict[str, Callable[[Any, int], Named]] = {
            "weights": partial(_weights, subject=views.subject_of(result), claim=result.claim),
            "influence": partial(_influence, claim=result.claim),
            "choices": _choices,
            "failures": _policies,
            "significance": _pairs,
            "settle": _sample_sizes,
        }
        for section, build in builders.items():
            if part := getattr(result, section):
                found |= build(part, _MOST_ROWS)
        found |= _anchors(result)
        found["standing"] = summaries.standing_view(result, _MOST_ROWS)
        if result.runs:
            found["aggregates"] = summaries.aggregates_view(result, result.runs, _MOST_ROWS)
            found["improvement"] = summaries.improvement_view(result, result.runs, _MOST_ROWS)
    found["worst"] = summaries.worst_view(result, _MOST_ROWS)
    found |= _group_weights(result, _MOST_SCENARIOS)
    found |= _scenario_weights(result, _MOST_SCENARIOS)
    found |= _failed_cells(result, _MOST_FAILURES)
    blocks = {name: [view] for name, view in found.items() if view.rows}
    if groups.are_several(result):
        blocks["groups"] = in_blocks(summaries.group_view(result, _MOST_SCENARIOS, 8))
    return blocks | {"scenarios": _scenarios(result)}


def _scenarios(result: RankingRecord) -> list[View]:
    view = views.scenario_view(result, _MOST_SCENARIOS, 10)
    scenarios, cells = [row[0] for row in view.rows], [row[1:] for row in view.rows]
    return grid((view.header[0], scenarios), ("Method", view.header[1:]), cells, view.note)


def _plan(result: RankingRecord) -> Mapping[str, Any]:
    return (result.manifest.plan if isinstance(result, AuditRecord) else None) or {}


def _as_settings(settings: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in settings.items()
        if value is not None
    ]


def options(result: RankingRecord) -> list[str]:
    """The recipe as a plan states it, with what its options need and how scenarios are grouped."""
    plan = _plan(result)
    needs = {
        key: value for key, value in plan.get("recipe", {}).items() if key not in result.recipe
    }
    grouping = {key: plan.get("data", {}).get(key) for key in ("groups", "clusters")}
    return _as_settings({**result.recipe, **needs, **grouping})


def _metrics(result: RankingRecord) -> Named:
    plan = _plan(result)
    rows = [
        (
            metric.name,
            aim(metric),
            metric.scale,
            "derived" if metric.weight is None else phrases.percent(metric.weight),
            _settings(metric, plan.get("metrics", {}).get(metric.name, {})),
        )
        for metric in result.metrics
    ]
    header = ("Metric", "Direction", "Scaling", "Weight", "Settings")
    yield "metrics", View(header, rows, (0, 1, 2, 4))


def _settings(metric: MetricUsed, planned: Mapping[str, Any]) -> str:
    """What the plan says about a metric, beyond its direction and scaling."""
    settings = {"group": metric.group, "anchors": metric.anchors, **planned}
    in_columns = ("better", "at_most", "at_least", "scale")
    return "; ".join(_as_settings({k: v for k, v in settings.items() if k not in in_columns}))


def _group_weights(result: RankingRecord, most: int) -> Named:
    rows = []
    for level in result.groups:
        sizes = Counter(level.group)
        rows += [
            (label, f"{sizes[at]:,}", phrases.percent(level.weights[at]))
            for at, label in enumerate(level.labels)
        ]
    note = views.showing(min(most, len(rows)), len(rows), "groups", "the first")
    yield "group_weights", View(("Group", "Scenarios", "Weight"), rows[:most], note=note)


def _scenario_weights(result: RankingRecord, most: int) -> Named:
    weights = result.scenario_weights
    if len(set(weights.values())) > 1:
        rows = [(name, phrases.percent(weights[name])) for name in list(weights)[:most]]
        note = views.showing(len(rows), len(weights), "scenarios", "the first")
        yield "scenario_weights", View(("Scenario", "Weight"), rows, note=note)


def _towards(claim: ClaimMade | None) -> str:
    """How a flip's rival is introduced. If the claim is false, it is the one that is caught."""
    return "Level with" if claim and not claim.true else "To"


def _weights(weights: Weights, most: int, subject: str, claim: ClaimMade | None) -> Named:
    towards = _towards(claim)
    rows = [
        (
            describe_level(row["trait"], row["level"]),
            phrases.percent(row["now"]),
            phrases.listing(row["winners"]),
            views.rank_text(row["winner_rank"]),
            "never"
            if row["rival"] is None
            else f"{phrases.percent(row['weight'])}, {towards.lower()} {row['rival']}",
        )
        for row in weights.by_trait.head(2 * most).iter_rows(named=True)
    ]
    header = (
        "Scenarios with",
        "Weight",
        "First there",
        f"Rank of {phrases.short(subject)}",
        "Flips at weight",
    )
    note = views.showing(len(rows), len(weights.by_trait), "levels", "the first")
    if weights.scenario and not weights.scenario.exact:
        note += " Flips come from a search, so “never” means that none was found."
    yield "by_trait", View(header, rows, (0, 2, 4), note)
    for axis, flips in weights.by_axis().items():
        tipping = flips.tipping.drop_nulls("weight").sort(
            (pl.col("weight") - pl.col("now")).abs(), maintain_order=True
        )
        nearest = [
            (label, *reversed(phrases.percents_apart(weight, now)), rival)
            for label, weight, rival, now in _rows(tipping, most, "label weight rival now")
        ]
        note = views.showing(len(nearest), len(tipping), "tipping weights", "the nearest")
        yield (
            f"{axis}_tipping",
            View(
                (views.AXIS_NOUNS[axis].capitalize(), "Weight", "Flips at", towards),
                nearest,
                (0, 3),
                note,
            ),
        )
        ranges = [
            (
                method,
                _CAN_WIN[can_win],
                views.span(best, worst),
                "exact" if proven else "outer bound",
            )
            for method, can_win, best, worst, proven in _rows(
                flips.attainable, most, "method can_win best_rank worst_rank proven"
            )
        ]
        yield f"{axis}_attainable", View(("Method", "Can win", "Ranks", "Kind"), ranges, (0, 1, 3))


def _anchors(audit: AuditRecord) -> Named:
    rows = [
        (f"{metric}, {side}", phrases.number(now), _or_dash(phrases.number, value), rival or "–")
        for metric, side, value, rival, now in (
            _rows(audit.scaling.anchors, None, "metric side value rival now")
            if audit.scaling
            else ()
        )
    ]
    yield "anchors", View(("Anchor", "Declared", "Flips at", _towards(audit.claim)), rows, (0, 3))


def _influence(influence: Influence, most: int, claim: ClaimMade | None) -> Named:
    shares = influence.shares.drop_nulls(["weight", "share"]).sort(
        pl.col("axis") == "group", pl.col("share").abs(), descending=True, maintain_order=True
    )
    rows = [
        (f"{axis} {label}", phrases.percent(weight), phrases.share_of_lead(share))
        for axis, label, weight, share in _rows(shares, most, "axis label weight share")
    ]
    is_false = claim is not None and not claim.true
    behind = phrases.short(claim.method) if claim and is_false else "the rival"
    note = f"A negative share favours {behind}. " + views.showing(
        len(rows), len(shares), "shares", "the largest"
    )
    yield "shares", View(("Source", "Weight", "Share of the lead"), rows, note=note)
    flipping = influence.without.filter("flips")
    removals = [
        (f"{a} {label}", phrases.listing(names))
        for a, label, names in _rows(flipping, most, "axis label winners")
    ]
    note = views.showing(len(removals), len(flipping), "removals", "the first")
    if is_false:
        note = f"Each of these makes the claim true, or at least a tie. {note}"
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
        for method, best, worst, changes in _rows(
            notable, most, "method best_rank worst_rank changes"
        )
    ]
    note = views.showing(len(rows), len(choices.methods), "methods", "the most notable")
    yield (
        "recipe_ranges",
        View(("Method", "Ranks", "Fewest changes that make it first"), rows, (0, 2), note),
    )


def _failed_cells(result: RankingRecord, most: int) -> Named:
    """A method's metrics that lost the same runs in a scenario share a row."""
    failed, runs = pl.col("failed"), pl.col("failed") + pl.col("n")
    groups = (
        result.cells.filter(failed > 0)
        .group_by("method", "scenario", "failed", runs=runs, maintain_order=True)
        .agg("metric")
        .join(result.ranking.select("method", "rank"), "method", maintain_order="left")
    )
    lost = failed / pl.col("runs") * pl.col("metric").list.len()
    worst_first = groups.sort(-lost, "rank", maintain_order=True)
    rows = [
        (
            row["method"],
            row["scenario"],
            "all"
            if len(row["metric"]) == result.shape.metrics > 1
            else phrases.listing(row["metric"]),
            f"{row['failed']:,} of {row['runs']:,}",
        )
        for row in worst_first.head(most).iter_rows(named=True)
    ]
    note = "Those that lost most come first. " + views.showing(
        len(rows), len(groups), "rows", "the worst"
    )
    header = ("Method", "Scenario", "Metrics", "Failed runs")
    yield "failure_counts", View(header, rows, (0, 1, 2), note)


def _policies(failures: Failures, most: int) -> Named:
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
        for a, b, wins, ties, losses, holm, significant in _rows(
            shown, None, "a b wins ties losses p_holm significant"
        )
    ]
    margin = f" Differences up to {tests.equivalence:g} count as ties." if tests.equivalence else ""
    note = (
        f"Scenarios won, tied and lost by the first method.{margin} The p-value is Wilcoxon's "
        f"after Holm's correction for testing every pair; * marks p ≤ {1 - tests.level:.3g}. "
        + views.showing(len(rows), len(tests.pairs), "pairs tested", "those of the leaders")
    )
    yield "pairs", View(("Method", "Against", "Won–tied–lost", "p"), rows, (0, 1), note)


def _sample_sizes(settle: Settle, _: int) -> Named:
    rows = [
        (
            # With reported errors there are no replicates to count.
            unit if size.have > 1 else "multiples of the data",
            size.rival,
            f"{size.have:,}",
            "no number" if size.need is None else f"{size.need:,}",
            _or_dash(partial(phrases.number, digits=3), size.detectable),
        )
        for unit, size in (("replicates", settle.replicates), ("scenarios", settle.scenarios))
        if size
    ]
    note = (
        f"Both are for {phrases.percent(POWER)} power. The need takes the observed lead and spread "
        "as the true ones, which is optimistic."
    )
    header = ("Units", "Against", "Have", "Need", "Detectable lead")
    yield "settle", View(header, rows, (0, 1), note)
