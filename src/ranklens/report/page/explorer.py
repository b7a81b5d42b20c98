"""The data that the page's script looks up and sums. `script/data.js` describes its shape."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from ranklens.core.stages.choices import CHOICES
from ranklens.core.stages.combining import RULES
from ranklens.core.stages.pooling import POOLS
from ranklens.phrases import printable
from ranklens.report import views
from ranklens.report.charts import method_colours
from ranklens.report.page import measurements, order
from ranklens.report.page.ranges import Ranges, all_ranges, main_ranges
from ranklens.report.page.rerun import rerun
from ranklens.report.selection import aim, measured_cells
from ranklens.results import AuditRecord, RankingRecord, Sliders
from ranklens.results.sliders import MOST_VALUES

Data = dict[str, Any]


def data(result: RankingRecord) -> Data:
    audit = result if isinstance(result, AuditRecord) else None
    methods, scenarios = result.ranking["method"].to_list(), list(result.scenario_weights)
    metrics = [metric.name for metric in result.metrics]
    colours, marks = method_colours(result), views.incomplete_marks(result)
    axes = _axes(audit) if audit and audit.weights else {}
    levels = [level for axis in axes.values() for each in axis["sets"] for level in each["levels"]]
    labels = {*methods, *scenarios, *metrics, *levels}
    return {
        "methods": methods,
        "colours": [colours[method] for method in methods],
        "incomplete": [marks.get(method) for method in methods],
        "scenarios": scenarios,
        "metrics": [
            {
                "name": metric.name,
                "better": metric.better,
                "direction": aim(metric.better),
            }
            for metric in result.metrics
        ],
        "spelt": [[label, printable(label)] for label in sorted(labels) if not label.isprintable()],
        "ties": result.recipe["ties"],
        "declared": {
            "better": result.better,
            "scores": result.ranking["score"].to_list(),
            "ranks": result.ranking["rank"].to_list(),
        },
        "facts": _facts(result, methods),
        **_standing(audit, methods),
        "results": _results(result, methods, scenarios, metrics),
        "recipes": _single_changes(audit, methods) if audit else [],
        "axes": axes,
        "terms": _terms(audit.sliders, methods, scenarios) if audit and audit.sliders else None,
        "rerun": asdict(rerun(audit)) if audit else None,
    }


def why_no_sliders(result: RankingRecord) -> dict[str, str]:
    """For each set of weights that the page cannot apply itself, a clause that says why."""
    if not isinstance(result, AuditRecord) or not result.weights:
        return {}
    pool, rule = POOLS[result.recipe["pool"]], RULES[result.recipe["combine"]]
    reasons = {}
    if result.weights.scenario and not result.sliders:
        if not pool.linear:
            reasons["scenario"] = f"{pool.words} is not linear in the weights"
        elif result.scenarios["score"].has_nulls():
            reasons["scenario"] = "some methods are left out of some scenarios"
        else:
            reasons["scenario"] = "the table is too large for the page"
    if result.shape.metrics > 1 and not (result.sliders and result.sliders.metrics):
        if result.metrics[0].weight is None:
            reasons["metric"] = "their weights are derived from the scores"
        elif not rule.linear:
            reasons["metric"] = f"{rule.words} is not linear in their weights"
        elif not pool.averages_losses:
            reasons["metric"] = f"{pool.words} over scenarios is not linear in their weights"
        elif result.cells["scaled"].has_nulls():
            reasons["metric"] = "some metrics are left out of some scenarios"
        else:
            reasons["metric"] = "the table is too large for the page"
    return reasons


def _facts(result: RankingRecord, methods: list[str]) -> list[Data]:
    main, tiers = list(main_ranges(result).values()), order.tier_of(result)
    by_tier = {method: (tier, tier) for method, tier in tiers.items()}
    meaning = "Each leader beats those in later tiers under every check."
    return [
        {
            "title": ranges.title,
            "meaning": ranges.meaning,
            "listed": ranges in main,
            "ends": [ranges.ends.get(method) for method in methods],
        }
        for ranges in (Ranges("Tier", meaning, by_tier), *all_ranges(result).values())
    ]


def _standing(audit: AuditRecord | None, methods: list[str]) -> Data:
    if audit is None:
        return {"subject": 0, "claimed": False, "standing": [], "order": [], "leaders": 0}
    place, standings = {method: at for at, method in enumerate(methods)}, order.standings(audit)
    pairs = audit.order.select("better", "worse").iter_rows()
    return {
        "subject": place[views.subject_of(audit)],
        "claimed": bool(audit.claim and audit.claim.stated),
        "standing": [standings.get(method) for method in methods],
        "order": [(place[better], place[worse]) for better, worse in pairs],
        "leaders": sum(map(len, audit.ordering.tiers)) if audit.ordering else 0,
    }


def _array(table: pl.DataFrame, column: str, **axes: Sequence[str]) -> Any:
    """A column as nested lists, with one level for each axis. Labels not listed are left out."""
    table = table.filter(*(pl.col(name).is_in(labels) for name, labels in axes.items()))
    places = tuple(
        table[name].cast(pl.Enum(labels)).to_physical().to_numpy() for name, labels in axes.items()
    )
    array = np.full([len(labels) for labels in axes.values()], None)
    array[places] = table[column].to_list()
    return array.tolist()


def _results(
    result: RankingRecord, methods: list[str], scenarios: list[str], metrics: list[str]
) -> Data:
    kept = methods[: max(2, MOST_VALUES // (len(scenarios) * len(metrics)))]
    cells = measured_cells(result).filter(pl.col("method").is_in(kept))
    cells = cells.with_columns(text=pl.Series(measurements.cell_texts(cells)))
    return {
        "better": result.scenario_better,
        "scores": _array(result.scenarios, "score", method=kept, scenario=scenarios),
        "ranks": _array(result.scenarios, "rank", method=kept, scenario=scenarios),
        "cells": _array(cells, "text", method=kept, scenario=scenarios, metric=metrics),
        "key": measurements.key(result, cells),
        "means": _array(result.by_metric, "value", metric=metrics, method=methods),
    }


def _single_changes(audit: AuditRecord, methods: list[str]) -> list[Data]:
    if not audit.choices:
        return []
    column_of = {method: index for index, method in enumerate(audit.choices.methods["method"])}
    found = []
    for row in audit.choices.recipes.filter(changes=1).iter_rows(named=True):
        (choice,) = (choice for choice in CHOICES if row[choice] != audit.recipe[choice])
        found.append(
            {
                "choice": choice,
                "option": row[choice],
                "title": views.FACTOR_TITLES[choice],
                "better": row["better"],
                "scores": [row["scores"][column_of[method]] for method in methods],
                "ranks": [row["ranks"][column_of[method]] for method in methods],
            }
        )
    return sorted(found, key=lambda recipe: list(CHOICES).index(recipe["choice"]))


def _axes(audit: AuditRecord) -> Data:
    """The weights that can be changed, by the page itself or else by its command."""
    axes, sliders, fixed = {}, audit.sliders, why_no_sliders(audit)
    if audit.weights and audit.weights.metric:
        weights = {metric.name: metric.weight for metric in audit.metrics}
        sets = [_singly("metric", list(weights), [True] * len(weights))]
        axes["metric"] = _axis(audit, "metric", weights, sets)
    if audit.weights and audit.weights.scenario:
        labels = list(audit.scenario_weights)
        scored = set(audit.scenarios.drop_nulls("score")["scenario"])
        sets = []
        for trait in sliders.traits if sliders else ():
            group_of = dict(zip(sliders.scenarios if sliders else (), trait.group, strict=True))
            groups = [group_of.get(label) for label in labels]
            sets.append(
                _set(
                    f"trait {trait.name}",
                    f"By {trait.name}",
                    f"{trait.name} =",
                    trait.levels,
                    groups,
                )
            )
        sets.append(_singly("scenario", labels, [label in scored for label in labels]))
        axes["scenario"] = _axis(audit, "scenario", dict(audit.scenario_weights), sets)
    return {noun: axis | {"summed": noun not in fixed} for noun, axis in axes.items()}


def _axis(audit: AuditRecord, noun: str, weights: Data, sets: list[Data]) -> Data:
    flips = getattr(audit.weights, noun)
    witness = None
    if flips.witness and flips.shift:
        witness = {"rival": flips.rival, "weights": [flips.witness[label] for label in weights]}
    return {
        "labels": list(weights),
        "weights": list(weights.values()),
        "sets": sets,
        "witness": witness,
    }


def _set(
    name: str, title: str, noun: str, levels: Sequence[str], groups: Sequence[int | None]
) -> Data:
    return {
        "name": name,
        "title": printable(title),
        "noun": printable(noun),
        "levels": levels,
        "groups": groups,
    }


def _singly(noun: str, labels: list[str], in_play: list[bool]) -> Data:
    """The set in which each label that is in play is a level of its own."""
    levels = [label for label, playing in zip(labels, in_play, strict=True) if playing]
    group_of = {level: group for group, level in enumerate(levels)}
    return _set(noun, f"{noun.title()}s", noun, levels, [group_of.get(label) for label in labels])


def _terms(sliders: Sliders, methods: list[str], scenarios: list[str]) -> Data:
    place = {method: index for index, method in enumerate(methods)}

    def by_scenario(rows: Sequence[Any]) -> list[Any]:
        row_of = dict(zip(sliders.scenarios, rows, strict=True))
        return [row_of.get(scenario) for scenario in scenarios]

    return {
        "methods": [place[method] for method in sliders.methods],
        "losses": by_scenario(sliders.losses),
        "sizes": sliders.sizes and by_scenario(sliders.sizes),
        "sign": sliders.sign,
        "inLogs": sliders.in_logs,
    }
