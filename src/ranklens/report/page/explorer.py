"""The data that the page's script looks up and sums. `script/data.js` describes its shape."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from ranklens.core.stages.choices import CHOICES
from ranklens.core.stages.combining import RULES
from ranklens.core.stages.pooling import POOLS
from ranklens.report import failures, groups, views
from ranklens.report.charts.style import method_colours
from ranklens.report.page.rerun import rerun
from ranklens.report.ranges import Ranges, all_ranges, main_ranges
from ranklens.report.selection import aim, measured_cells
from ranklens.results import AuditRecord, RankingRecord
from ranklens.sections.measurements import show as measurements
from ranklens.sections.ordering.show import standings as standings_of
from ranklens.sections.ratings.result import n_with_records
from ranklens.sections.sliders.result import MOST_VALUES
from ranklens.sections.verdict.result import ClaimMade
from ranklens.text.labels import as_number
from ranklens.text.parts import display_names
from ranklens.text.phrases import printable
from ranklens.wording.claims import as_clause

Data = dict[str, Any]


def data(result: RankingRecord) -> Data:
    audit = result if isinstance(result, AuditRecord) else None
    methods, scenarios = result.ranking["method"].to_list(), list(result.scenario_weights)
    metrics = [metric.name for metric in result.metrics]
    of_votes = result.kind == "votes"
    colours, marks = method_colours(result), views.incomplete_marks(result)
    axes = _axes(audit) if audit and audit.weights else {}
    levels = [level for axis in axes.values() for each in axis["sets"] for level in each["levels"]]
    labels = {*methods, *scenarios, *metrics, *levels}
    labels.update(groups.group_of(result, "scenario").values())
    spelt = {label: printable(display_names().whole(label)) for label in sorted(labels)}
    return {
        "methods": methods,
        "colours": [colours[method] for method in methods],
        "incomplete": [marks.get(method) for method in methods],
        "metrics": [
            {"name": metric.name, "better": metric.better, "direction": aim(metric)}
            for metric in result.metrics
        ],
        "spelt": [[label, shown] for label, shown in spelt.items() if shown != label],
        "ties": result.recipe.get("ties"),
        "scoreTitle": views.score_title(result),
        "tagged": views.meaning_of_marks(result),
        "declared": _ranking(result, result.ranking, methods),
        "facts": _facts(result, methods),
        **_standing(audit, methods),
        "results": None if of_votes else _results(result, methods, scenarios, metrics),
        "votes": _votes(result, methods) if of_votes else None,
        "recipes": _single_changes(audit, methods) if audit else [],
        "axes": axes,
        "witnesses": _witnesses(audit, methods) if audit else {},
        "terms": _terms(audit, methods, scenarios) if audit else None,
        "rerun": asdict(rerun(audit)) if audit and not of_votes else None,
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
    main, tiers = list(main_ranges(result).values()), views.tier_of(result)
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
        return {"subject": 0, "claim": None, "standing": [], "order": [], "leaders": 0}
    place, standings = {method: at for at, method in enumerate(methods)}, standings_of(audit)
    pairs = audit.order.select("better", "worse").iter_rows()
    return {
        "subject": place[views.subject_of(audit)],
        "claim": _claim(audit.claim, place) if audit.claim and audit.claim.stated else None,
        "standing": [standings.get(method) for method in methods],
        "order": [(place[better], place[worse]) for better, worse in pairs],
        "leaders": sum(map(len, audit.ordering.tiers)) if audit.ordering else 0,
    }


def _claim(claim: ClaimMade, place: dict[str, int]) -> Data:
    rivals = claim.beats or [method for method in place if method != claim.method]
    return {
        "words": printable(as_clause(claim)),
        "rivals": [place[rival] for rival in rivals],
        "within": claim.within,
    }


def _ranking(result: RankingRecord, table: pl.DataFrame, methods: list[str]) -> Data:
    return {
        "better": result.better,
        "scores": _array(table, "score", method=methods),
        "ranks": _array(table, "rank", method=methods),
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
    means, by_group = failures.metric_means(result), None
    if groups.are_several(result):
        weights = dict(zip(result.groups[0].labels, result.groups[0].weights, strict=True))
        scores = groups.group_scores(result).with_columns(all_failed=False)
        by_group = _parts(scores, "group", {x: w for x, w in weights.items() if w > 0}, kept)
    return {
        "better": result.scenario_better,
        "scenario": _parts(
            failures.scenario_scores(result), "scenario", result.scenario_weights, kept
        ),
        "group": by_group,
        "cells": _array(cells, "text", metric=metrics, method=kept, scenario=scenarios),
        "key": measurements.key(result, cells),
        "failedKey": failures.KEY,
        "means": {
            column: _array(means, column, metric=metrics, method=methods)
            for column in ("value", "rank", "failed")
        },
    }


def _votes(result: RankingRecord, methods: list[str]) -> Data:
    places = pl.col("method", "rival").cast(pl.Enum(methods)).to_physical()
    return {
        "records": result.of_votes("pair_records").with_columns(places).rows(),
        "held": n_with_records(len(methods)),
        "columns": list(views.rating_columns(result, methods).items())[1:],
    }


def _parts(
    table: pl.DataFrame, noun: str, weights: Mapping[str, float], methods: list[str]
) -> Data:
    """The results in each scenario, or in each group."""
    axes = {"method": methods, noun: list(weights)}
    table = table.with_columns(pl.col("failed").cast(int) + pl.col("all_failed").cast(int))
    return {
        "labels": list(weights),
        "weights": list(weights.values()),
        "scores": _array(table, "score", **axes),
        "ranks": _array(table, "rank", **axes),
        "failed": _array(table, "failed", **axes),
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
                "declared": audit.recipe[choice],
                "title": views.FACTOR_TITLES[choice],
                "better": row["better"],
                "scores": [row["scores"][column_of[method]] for method in methods],
                "ranks": [row["ranks"][column_of[method]] for method in methods],
            }
        )
    return sorted(found, key=lambda recipe: list(CHOICES).index(recipe["choice"]))


def _axes(audit: AuditRecord) -> Data:
    """The weights that can be changed, by the page itself or else by its command."""
    axes, fixed = {}, why_no_sliders(audit)
    for noun, describe in (("metric", _metric_sets), ("scenario", _scenario_sets)):
        if getattr(audit.weights, noun):
            weights, (sets, keeping) = groups.declared_weights(audit, noun), describe(audit)
            axes[noun] = {
                "labels": list(weights),
                "weights": list(weights.values()),
                "sets": sets,
                "keeping": [each["groups"] for each in keeping],
                "summed": noun not in fixed,
            }
    return axes


def _metric_sets(audit: AuditRecord) -> tuple[list[Data], list[Data]]:
    """The sets of levels, and those of them whose levels keep their weight when they lose one."""
    names, group_of = [metric.name for metric in audit.metrics], groups.group_of(audit, "metric")
    singly = _set("metric", "Metrics", "metric", names)
    if not group_of:
        return [singly], []
    by_group = _set("metric group", "Groups of metrics", "metric group", list(group_of.values()))
    return [by_group, singly], [by_group] if _averages_metric_groups(audit) else []


def _averages_metric_groups(audit: AuditRecord) -> bool:
    """Equal weights ignore the groups, and so do weights that are given metric by metric."""
    option = audit.recipe["metric_weights"]
    stated = views.stored_plan(audit).get("metric_weights", {}).get(option, {})
    return option not in CHOICES["metric_weights"] and "values" not in stated


def _scenario_sets(audit: AuditRecord) -> tuple[list[Data], list[Data]]:
    scenarios, scored = list(audit.scenario_weights), set(groups.scored_scenarios(audit))
    by_group = []
    for partition in audit.groups:
        members = zip(scenarios, partition.group, strict=True)
        labels = [partition.labels[at] if scenario in scored else None for scenario, at in members]
        title = "Groups" if partition.name == "group" else f"Groups by {partition.name}"
        by_group.append(_set(f"group {partition.name}", title, "group", labels))
    by_trait = []
    # Such labels are a trait too, which says nothing new unless it joins some of them.
    are_numbers = all(as_number(scenario) is not None for scenario in scenarios)
    for trait in audit.sliders.traits if audit.sliders else ():
        is_group = any(trait.name.casefold() == each.name.casefold() for each in audit.groups)
        if not is_group and not (are_numbers and len(trait.levels) == len(scored)):
            in_play = (scenario for scenario in scenarios if scenario in scored)
            level_of = {s: trait.levels[at] for s, at in zip(in_play, trait.group, strict=True)}
            name, labels = trait.name, [level_of.get(scenario) for scenario in scenarios]
            found = _set(f"trait {name}", f"By {name}", f"{name} =", labels, trait.levels)
            by_trait.append(found | {"ranges": trait.ranges, "rangeNoun": printable(name)})
    singly = _set(
        "scenario", "Scenarios", "scenario", [s if s in scored else None for s in scenarios]
    )
    averaged = any(partition.averaged for partition in audit.groups)
    return [*by_group, *by_trait, singly], by_group if averaged else []


def _set(
    name: str, title: str, noun: str, level_of: Sequence[str | None], order: Sequence[str] = ()
) -> Data:
    """From each label's level, which is None if the label is out of play."""
    levels = order or [level for level in dict.fromkeys(level_of) if level is not None]
    place: dict[str | None, int] = {level: at for at, level in enumerate(levels)}
    return {
        "name": name,
        "title": printable(title),
        "noun": printable(noun),
        "levels": levels,
        "groups": [place.get(level) for level in level_of],
    }


def _witnesses(audit: AuditRecord, methods: list[str]) -> Data:
    """Those that move some weight. Where two are level already, there is nothing to apply."""
    found = {}
    for name, witness in groups.witnesses(audit).items():
        flips, labels = getattr(audit.weights, name), groups.declared_weights(audit, witness.noun)
        if flips.shift:
            ranked = flips.witness_ranking
            found[name] = {
                "axis": witness.noun,
                "rival": witness.rival,
                "weights": [witness.weights[label] for label in labels],
                "ranking": _ranking(audit, ranked, methods) if len(ranked) else None,
            }
    return found


def _terms(audit: AuditRecord, methods: list[str], scenarios: list[str]) -> Data | None:
    sliders, place = audit.sliders, {method: index for index, method in enumerate(methods)}
    if sliders is None:
        return None

    def by_scenario(rows: Sequence[Any]) -> list[Any]:
        row_of = dict(zip(sliders.scenarios, rows, strict=True))
        return [row_of.get(scenario) for scenario in scenarios]

    declared = POOLS[audit.recipe["pool"]]
    summed = POOLS[sliders.pool or audit.recipe["pool"]]
    return {
        "methods": [place[method] for method in sliders.methods],
        "losses": by_scenario(sliders.losses),
        "sizes": sliders.sizes and by_scenario(sliders.sizes),
        "sign": sliders.sign,
        "offset": sliders.offset,
        "shift": sliders.shift,
        "inLogs": sliders.in_logs,
        "standIn": None
        if summed is declared
        else {"title": summed.called.capitalize(), "own": summed.words, "declared": declared.words},
    }
