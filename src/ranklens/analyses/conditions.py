"""Findings on what a ranking assumes: direction, comparable quantities, stated weights, the
scenario set and the tie rule, and on whatever the recipe filled in or left out."""

from collections.abc import Iterator

import numpy as np

from ranklens import phrases
from ranklens.analyses.recipe_words import weights_in_words
from ranklens.core.arrays import highest, lowest
from ranklens.core.losses import TOLERANCE, ranks
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stages.failures import cells_with_failures, empty_cells
from ranklens.engine import Pipeline
from ranklens.findings import Finding, info, warning
from ranklens.labels import as_number

_SOURCES = {"stated": "as stated", "card": "from its card", "definition": "by definition"}


def conditions(pipeline: Pipeline) -> list[Finding]:
    ties = CHOICES["ties"][pipeline.recipe.ties].words
    return [
        *(warning("departure", f"Off the plan: {x}") for x in pipeline.plan.origin.departures),
        *_directions(pipeline),
        *_comparable(pipeline),
        *_scaling(pipeline),
        *_weights(pipeline),
        *_scenario_set(pipeline),
        *_failures(pipeline),
        info("tie_rule", phrases.sentence(ties)),
    ]


def _directions(pipeline: Pipeline) -> Iterator[Finding]:
    groups: dict[tuple[str, str], list[str]] = {}
    for metric in pipeline.bench.specs:
        groups.setdefault((metric.direction, metric.direction_from), []).append(metric.name)
    parts = (
        f"{direction} for {phrases.listing(names, 8)} ({_SOURCES[source]})"
        for (direction, source), names in groups.items()
    )
    yield info("direction", phrases.sentence("; ".join(parts)))
    simulation = pipeline.plan.simulation
    truths = pipeline.bench.traits.get(str(simulation.truth), ()) if simulation else ()
    if 0 in map(as_number, truths) and "power" in groups.get(
        ("higher is better", "definition"), ()
    ):
        yield warning(
            "power_under_null",
            "Where the truth is 0, power is the rate of false rejections, yet higher counts as "
            "better. Leave those scenarios out with --where.",
        )
    if pipeline.recipe.summary == "median":
        used = zip(pipeline.bench.specs, pipeline.statistics("median"), strict=True)
        if kept := [metric.name for metric, statistic in used if statistic != "median"]:
            yield info(
                "median_not_used",
                f"The median is not taken for {phrases.listing(kept)}: a rate of zeros and ones "
                "keeps its mean, and a simulation measure its own formula.",
            )


def _comparable(pipeline: Pipeline) -> Iterator[Finding]:
    recipe, bench = pipeline.recipe, pipeline.bench
    counted = np.flatnonzero(pipeline.weights > 0)
    losses = pipeline.declared.combined.value[counted]
    spread = (highest(losses) - lowest(losses))[:, 0]
    influence = spread * pipeline.weights[counted]
    order = np.argsort(-influence, kind="stable")
    few = order[: int(np.argmax(influence[order].cumsum() >= influence.sum() / 2)) + 1]
    others = np.delete(spread, few)
    others = others[others > 0]
    if recipe.pool == "mean" and len(others) and len(few) <= max(1, len(counted) // 5):
        times = spread[few].mean() / np.median(others)
        if times >= 10:
            names = phrases.listing(bench.scenarios[index] for index in counted[few])
            yield warning(
                "scales_differ",
                f"The mean is decided by {len(few)} of {len(counted)} scenarios ({names}): "
                f"methods lie {phrases.number(times, 2)} times as far apart there as in a typical "
                f"other, which makes {phrases.percent(influence[few].sum() / influence.sum())} of "
                "the weighted spread. Unless the values are comparable, choose a --scale or "
                "--pool mean_rank.",
            )
            return
    yield info(
        "comparable",
        "Values are taken as comparable across scenarios.",
    )


def _scaling(pipeline: Pipeline) -> Iterator[Finding]:
    bench, recipe, stages = pipeline.bench, pipeline.recipe, pipeline.declared
    scales = np.array(pipeline.scales(recipe.scale))
    metrics = np.array(bench.metrics)
    unstated = [metric.scale in (None, "declared") for metric in bench.specs]
    if recipe.scale == "declared" and (assumed := (scales == "min_max") & unstated).any():
        yield warning(
            "scale_assumed",
            f"No scaling is stated for {phrases.listing(metrics[assumed])}, so each scenario's "
            "best and worst method set the scale, and adding a method can reorder the others. "
            "Fixed --anchors avoid that.",
        )
    outside = np.abs(stages.scaled.value - 0.5) > 0.5 + TOLERANCE * stages.scaled.size
    outside &= np.isin(scales, ("anchors", "reference_range"))[:, None]
    if outside.any():
        yield warning(
            "outside_anchors",
            "Outside the scaling range and not clipped: "
            f"{phrases.count(int(outside.sum()), 'cell')} of "
            f"{phrases.listing(metrics[outside.any(axis=(0, 2))])}.",
        )
    if "ratio" in scales and recipe.pool == "mean":
        yield warning(
            "mean_of_ratios",
            "A mean of ratios depends on which method is the reference; --pool geometric_mean "
            "does not.",
        )
    if (standardised := scales == "zscore").any():
        before, after = (ranks(x[:, standardised], "min") for x in (stages.cells, stages.scaled))
        if (joined := (after < before).any(axis=(1, 2))).any():
            names = phrases.listing(np.array(bench.scenarios)[joined])
            yield warning(
                "zscore_joins",
                f"Beside an extreme outlier, zscore makes different values tie in {names}.",
            )


def _weights(pipeline: Pipeline) -> Iterator[Finding]:
    for noun, labels in (
        ("scenario", pipeline.bench.scenarios),
        ("metric", pipeline.bench.metrics),
    ):
        option = getattr(pipeline.recipe, f"{noun}_weights")
        if len(labels) > 1 and option == "equal":
            message = f"Equal {noun} weights are a choice, not a neutral default."
            yield info("equal_weights", message)
        elif len(labels) > 1:
            words = weights_in_words(f"{noun}_weights", option)
            yield info("stated_weights", f"The {noun}s get {words}, rescaled to sum to one.")


def _scenario_set(pipeline: Pipeline) -> Iterator[Finding]:
    bench = pipeline.bench
    given = phrases.count(int(np.count_nonzero(pipeline.weights)), "scenario")
    yield info("scenario_set", f"The ranking speaks only for the {given} counted.")
    scenarios = np.array(bench.scenarios)
    emptied = np.isnan(pipeline.declared.cells.value).all(axis=(1, 2))
    for lost, why in (
        (emptied, "a method wholly failed"),
        (~pipeline.in_play & ~emptied, "every metric has weight zero"),
    ):
        if lost.any():
            yield warning(
                "scenarios_dropped",
                f"Left out {phrases.count(int(lost.sum()), 'scenario')} in which {why}: "
                f"{phrases.listing(scenarios[lost])}.",
            )
    absent = np.isnan(pipeline.declared.summaries.loss).all(-1).sum(0)
    if absent.any():
        where = (f"{name} in {n}" for name, n in zip(bench.metrics, absent, strict=True) if n)
        yield warning(
            "metric_absent",
            f"No method has {phrases.listing(where)} of the {len(scenarios)} scenarios. The "
            "other metrics share the weight there.",
        )


def _failures(pipeline: Pipeline) -> Iterator[Finding]:
    bench, summaries = pipeline.bench, pipeline.declared.summaries
    affected = cells_with_failures(summaries)
    if not affected.any():
        return
    by_method = bench.failed_runs.sum(1)
    most = [index for index in np.argsort(-by_method, kind="stable") if by_method[index]]
    who = phrases.listing(f"{bench.methods[index]} ({by_method[index]})" for index in most)
    empty = int(empty_cells(summaries).sum())
    wholly = f", leaving {phrases.count(empty, 'cell')} empty" if empty else ""
    yield warning(
        "failed_runs",
        f"{phrases.count(int(by_method.sum()), 'run')} failed{wholly}: {who}. Here "
        f"{CHOICES['missing'][pipeline.recipe.missing].words}.",
    )
    if pipeline.recipe.missing == "worst":
        supplied = (summaries.loss == highest(summaries.loss)) & affected.any(-1, keepdims=True)
        times = supplied.sum(axis=(0, 1))
        suppliers = pipeline.names(np.argsort(-times, kind="stable")[: np.count_nonzero(times)])
        yield info(
            "fill_suppliers",
            f"Failed runs took their values from {phrases.listing(suppliers)}, "
            "so the scores depend on those methods being present.",
        )
