"""The ranking's tables of groups and of worst scenarios, for every output."""

import polars as pl

from ranklens.report import failures, groups, views
from ranklens.report.selection import aim, methods_note, shown_methods
from ranklens.report.views import METHOD, View
from ranklens.results import RankingRecord
from ranklens.text import phrases


def in_order(table: pl.DataFrame, methods: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"method": methods}).join(table, "method", maintain_order="left")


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
    notes = [
        f"The mean {views.score_name(result)} in each group ({aim(result.scenario_better)}).",
        failures.key(scores["failed"]),
        views.showing(len(rows), len(by_group), "groups", "the first"),
        methods_note(result, methods),
    ]
    return View(["Group", "Weight", *methods], rows, note=" ".join(filter(None, notes)))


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
