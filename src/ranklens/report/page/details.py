"""The page's tables of the ranking, and of what was done."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ranklens.report import summaries, views
from ranklens.report.selection import aim
from ranklens.report.views import View
from ranklens.results import AuditRecord, MetricUsed, RankingRecord
from ranklens.text import phrases

_MOST_METHODS, _MOST_SCENARIOS = 100, 200


def tables(result: RankingRecord) -> dict[str, list[View]]:
    """Those that have rows, by name."""
    found = {
        "ranking": summaries.ranking_view(result, _MOST_METHODS),
        "metrics": _metrics(result),
        "group_weights": _group_weights(result),
    }
    if isinstance(result, AuditRecord):
        found["manifest"] = View((), views.manifest_rows(result), (0, 1))
    if len(set(result.scenario_weights.values())) > 1:
        found["scenario_weights"] = _scenario_weights(result)
    return {name: [view] for name, view in found.items() if view.rows}


def _as_settings(settings: Mapping[str, Any]) -> list[str]:
    return [
        f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in settings.items()
        if value is not None
    ]


def options(result: RankingRecord) -> list[str]:
    """The recipe as a plan states it, with what its options need and how scenarios are grouped."""
    plan = views.stored_plan(result)
    needs = {
        key: value for key, value in plan.get("recipe", {}).items() if key not in result.recipe
    }
    grouping = {key: plan.get("data", {}).get(key) for key in ("groups", "clusters")}
    return _as_settings({**result.recipe, **needs, **grouping})


def _metrics(result: RankingRecord) -> View:
    plan = views.stored_plan(result)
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
    return View(header, rows, (0, 1, 2, 4))


def _settings(metric: MetricUsed, planned: Mapping[str, Any]) -> str:
    """What the plan says about a metric, beyond its direction and scaling."""
    settings = {"group": metric.group, "anchors": metric.anchors, **planned}
    in_columns = ("better", "at_most", "at_least", "scale")
    return "; ".join(_as_settings({k: v for k, v in settings.items() if k not in in_columns}))


def _group_weights(result: RankingRecord) -> View:
    rows = []
    for partition in result.groups:
        sizes = Counter(partition.group)
        rows += [
            (label, f"{sizes[at]:,}", phrases.percent(partition.weights[at]))
            for at, label in enumerate(partition.labels)
        ]
    shown = rows[:_MOST_SCENARIOS]
    note = views.showing(len(shown), len(rows), "groups", "the first")
    return View(("Group", "Scenarios", "Weight"), shown, note=note)


def _scenario_weights(result: RankingRecord) -> View:
    weights = result.scenario_weights
    rows = [(name, phrases.percent(weights[name])) for name in list(weights)[:_MOST_SCENARIOS]]
    note = views.showing(len(rows), len(weights), "scenarios", "the first")
    return View(("Scenario", "Weight"), rows, note=note)
