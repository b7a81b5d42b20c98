"""The tables of the ranking, its groups and its worst scenarios, for every output."""

import polars as pl

from ranklens.core.stages.pooling import POOLS
from ranklens.report import failures, groups, views
from ranklens.report.ranges import RANGE_TITLES, plausible_kind, under_noise
from ranklens.report.selection import aim, methods_note, shown_methods
from ranklens.report.views import METHOD, View
from ranklens.results import AuditRecord, RankingRecord
from ranklens.text import phrases


def in_order(table: pl.DataFrame, methods: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"method": methods}).join(table, "method", maintain_order="left")


def ranking_view(result: RankingRecord, most: int, n_sets: int = 2) -> View:
    """The leaders, and the methods that the claim names wherever they rank."""
    claim = views.claim_of(result)
    named = [claim.method, *claim.beats[:most]] if claim else []
    top = result.ranking.filter((pl.int_range(pl.len()) < most) | pl.col("method").is_in(named))
    methods = top["method"].to_list()
    columns = {"Rank": list(map(views.rank_text, top["rank"])), METHOD: methods}
    if result.kind == "votes":
        columns |= views.rating_columns(result, methods)
    else:
        columns["Score"] = views.numbers(top["score"].to_list())
    marks = views.incomplete_marks(result)
    if any(method in marks for method in methods):
        title, unmarked = ("Note", "") if result.kind == "votes" else ("Results", "all")
        columns[title] = [marks.get(method, unmarked) for method in methods]
    both = result.score_vs_rank if isinstance(result, AuditRecord) else None
    if both:
        means = both.methods.filter(pl.col("method").is_in(methods))
        if not (POOLS[result.recipe["pool"]].averages_losses or both.on_different_scales):
            columns["Mean score"] = views.numbers(means["mean_score"].to_list())
        if not means["mean_rank"].equals(top["score"]):
            columns["Weighted mean rank" if views.is_weighted(result) else "Mean rank"] = [
                f"{value:.2f}" for value in means["mean_rank"]
            ]
    shown_sets, meanings = views.rank_sets(result), []
    # A description does not count as one of the sets.
    n_sets += any(len(sets.spans) for sets in shown_sets.values())
    shown_sets = dict(list(shown_sets.items())[:n_sets])
    for over, sets in shown_sets.items():
        kind = plausible_kind(result, sets)
        ranges = under_noise(over, sets, kind)
        title = ranges.title if len(shown_sets) > 1 else RANGE_TITLES[kind]
        columns[title] = list(map(ranges.text, methods))
        meanings.append(ranges.meaning)
    which = "the leaders" if len(top) <= most else "the leaders and those in the claim"
    note = phrases.paragraph(
        views.showing(len(top), len(result.ranking), "methods", which),
        f"{result.better.title()} is better.",
        *meanings,
    )
    return View(list(columns), list(zip(*columns.values(), strict=True)), (1,), note)


def group_view(result: RankingRecord, n_groups: int, n_methods: int) -> View:
    """Each outermost group's weight, and the leaders' mean scores in it."""
    partition, methods = result.groups[0], shown_methods(result, n_methods)
    weights = dict(zip(partition.labels, partition.weights, strict=True))
    scores = groups.group_scores(result).filter(pl.col("method").is_in(methods))
    by_group = scores.partition_by("group", maintain_order=True)
    rows = []
    for group in by_group[:n_groups]:
        name, own = group["group"][0], in_order(group, methods)
        texts = failures.marked(views.numbers(own["score"].to_list(), 3), own["failed"])
        rows.append([name, phrases.percent(weights[name]), *texts])
    note = phrases.paragraph(
        f"The mean {views.score_name(result)} in each group ({aim(result.scenario_better)}).",
        failures.key(scores["failed"]),
        views.showing(len(rows), len(by_group), "groups", "the first"),
        methods_note(result, methods),
    )
    return View(["Group", "Weight", *methods], rows, note=note)


def worst_view(result: RankingRecord, n_methods: int) -> View:
    """For each metric with a target, where each method misses it by most."""
    methods, aims = shown_methods(result, n_methods), {m.name: aim(m) for m in result.metrics}
    worst = result.worst_scenarios.filter(pl.col("method").is_in(methods))
    rows = [
        (method, f"{metric} ({aims[metric]})", phrases.number(value, 3), scenario)
        for method, metric, scenario, value in worst.iter_rows()
        if result.shape.scenarios > 1
    ]
    header = (METHOD, "Metric", "Worst value", "Scenario")
    return View(header, rows, (0, 1, 3), methods_note(result, methods))
