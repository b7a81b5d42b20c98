"""What the declared recipe assumed about this table, filled in, or left out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ranklens.core.arrays import Bools, Ints, highest, lowest
from ranklens.core.losses import TOLERANCE, ranks
from ranklens.core.stages import elo
from ranklens.core.stages.failures import cells_with_failures, empty_cells
from ranklens.core.stages.summaries import SUMMARIES
from ranklens.engine import Baseline
from ranklens.engine.grouping import trait_values
from ranklens.records.base import Caveat, Names
from ranklens.text.labels import as_number, loosely


@dataclass(frozen=True)
class RankingCaveat(Caveat):
    """Something that holds for these metrics, scenarios or methods. `code` is the finding's."""

    code: str
    labels: Names = ()


@dataclass(frozen=True)
class ScalesDiffer(Caveat):
    """In a few scenarios, methods lie many `times` as far apart as in a typical other."""

    scenarios: Names
    times: float
    share_of_spread: float


@dataclass(frozen=True)
class OutsideRange(Caveat):
    cells: int
    metrics: Names


@dataclass(frozen=True)
class ScenariosDropped(Caveat):
    scenarios: Names
    because: Literal["failure", "no weight"]


@dataclass(frozen=True)
class MetricsAbsent(Caveat):
    """For each metric, the number of scenarios in which nobody has it."""

    scenarios: Mapping[str, int]


@dataclass(frozen=True)
class FailedRuns(Caveat):
    # The method with the most comes first.
    by_method: Mapping[str, int]
    empty_cells: int


@dataclass(frozen=True)
class TraitShares(Caveat):
    """The weight that each level of a trait ends up with."""

    trait: str
    shares: Mapping[str, float]
    # Whether those are the stated proportions, as when all levels have equally many scenarios.
    as_stated: bool


def conditions(baseline: Baseline) -> Iterator[Caveat]:
    """In the order of the pipeline."""
    yield from _measures(baseline)
    yield _scales_differ(baseline) or RankingCaveat("comparable")
    yield from _scaling(baseline)
    yield from _weights(baseline)
    yield from _scenario_set(baseline)
    yield from _failures(baseline)
    places = baseline.pipeline.terms
    if isinstance(places, elo.ScenarioRanks) and (
        methods := baseline.names(elo.provisional(places, baseline.weights))
    ):
        yield RankingCaveat("provisional", methods)


def _labels(labels: Sequence[str], where: Any) -> Names:
    return tuple(labels[index] for index in np.flatnonzero(where).tolist())


def _measures(baseline: Baseline) -> Iterator[Caveat]:
    bench, simulation = baseline.bench, baseline.plan.simulation
    truths = bench.traits.get(str(simulation.truth), ()) if simulation else ()
    by_definition = [metric.name for metric in bench.specs if metric.direction_from == "definition"]
    if 0 in map(as_number, truths) and "power" in by_definition:
        yield RankingCaveat("power_under_null")
    summary = SUMMARIES[baseline.pipeline.recipe.summary]
    exempt = [statistic is not summary for statistic in baseline.pipeline.statistics]
    if summary.hides_rates and any(exempt):
        yield RankingCaveat("median_not_used", _labels(bench.metrics, exempt))
    if bench.errors is not None and baseline.pipeline.pool.of_runs:
        yield RankingCaveat("errors_unused")


def _scales_differ(baseline: Baseline) -> ScalesDiffer | None:
    counted = np.flatnonzero(baseline.counted)
    losses = baseline.pipeline.combined.value[counted]
    spread = (highest(losses) - lowest(losses))[:, 0]
    influence = spread * baseline.weights[counted]
    order = np.argsort(-influence, kind="stable")
    n_for_half = int(np.argmax(influence[order].cumsum() >= influence.sum() / 2)) + 1
    few = order[:n_for_half]
    others = np.delete(spread, few)
    others = others[others > 0]
    rests_on_few = len(others) and len(few) <= max(1, len(counted) // 5)
    if not (baseline.pipeline.pool.averages_losses and rests_on_few):
        return None
    times = spread[few].mean() / np.median(others)
    names = tuple(baseline.bench.scenarios[index] for index in counted[few])
    share = influence[few].sum() / influence.sum()
    return ScalesDiffer(names, times, share) if times >= 10 else None


def _scaling(baseline: Baseline) -> Iterator[Caveat]:
    bench, declared = baseline.bench, baseline.pipeline
    scales, scaled = declared.scales, declared.scaled
    if assumed := declared.inputs.scaled_by_default(declared.recipe.scale):
        yield RankingCaveat("scale_assumed", assumed)
    outside = np.abs(scaled.value - 0.5) > 0.5 + TOLERANCE * scaled.size
    outside &= np.array([[scale.has_fixed_range] for scale in scales])
    if outside.any():
        yield OutsideRange(int(outside.sum()), _labels(bench.metrics, outside.any(axis=(0, 2))))
    if declared.pool.averages_losses and any(each.against == "one reference" for each in scales):
        yield RankingCaveat("mean_of_ratios")
    if (risky := np.array([scale.can_join for scale in scales])).any():
        before, after = (ranks(each[:, risky], "min") for each in (declared.cells, scaled))
        if (joined := (after < before).any(axis=(1, 2))).any():
            yield RankingCaveat("zscore_joins", _labels(bench.scenarios, joined))


def _weights(baseline: Baseline) -> Iterator[Caveat]:
    if len(baseline.bench.scenarios) > 1:
        yield RankingCaveat("scenario_weights")
    if len(baseline.bench.metrics) > 1:
        yield RankingCaveat("metric_weights")
    stated = baseline.plan.scenario_weights.get(baseline.pipeline.recipe.scenario_weights)
    for trait, by_level in (stated.traits or {}).items() if stated else ():
        levels = np.array(
            [loosely(each) for each in trait_values("", baseline.bench, trait)], dtype=object
        )
        shares = {name: float(baseline.weights[levels == loosely(name)].sum()) for name in by_level}
        asked = np.array(list(by_level.values()))
        yield TraitShares(trait, shares, np.allclose(list(shares.values()), asked / asked.sum()))


def _scenario_set(baseline: Baseline) -> Iterator[Caveat]:
    bench, declared = baseline.bench, baseline.pipeline
    yield RankingCaveat("scenario_set")
    emptied = np.isnan(declared.cells.value).all(axis=(1, 2))
    if lost := _labels(bench.scenarios, emptied):
        yield ScenariosDropped(lost, "failure")
    if lost := _labels(bench.scenarios, ~baseline.in_play & ~emptied):
        yield ScenariosDropped(lost, "no weight")
    absent = np.isnan(baseline.successes.observed.loss).all(-1).sum(0)
    if absent.any():
        yield MetricsAbsent({bench.metrics[k]: int(absent[k]) for k in np.flatnonzero(absent)})


def _most_first(counts: Ints) -> Ints:
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]


def _failures(baseline: Baseline) -> Iterator[Caveat]:
    summaries = baseline.successes.observed
    affected = cells_with_failures(summaries)
    unmatched = (baseline.lacking & ~baseline.pipeline.measured.failed).any(axis=(0, 1, 3))
    if unmatched.any():
        yield RankingCaveat("replicates_differ", _labels(baseline.bench.methods, unmatched))
    if not affected.any():
        return
    inputs = baseline.pipeline.inputs
    if inputs.has_penalty.any() and not inputs.states("missing"):
        yield RankingCaveat("penalty_unused", _labels(baseline.bench.metrics, inputs.unpenalised))
    failed = baseline.bench.failed_runs.sum(1)
    by_method = {baseline.name(method): int(failed[method]) for method in _most_first(failed)}
    yield FailedRuns(by_method, int(empty_cells(summaries).sum()))
    if baseline.pipeline.policy.fills_from == "rivals":
        supplied = _fill_suppliers(baseline).sum(0)
        yield RankingCaveat("fill_suppliers", baseline.names(_most_first(supplied)))


def _fill_suppliers(baseline: Baseline) -> Bools:
    """(scenario, method)."""
    summaries, of_runs = baseline.pipeline.summaries, baseline.pipeline.counted.decisive
    unfilled = cells_with_failures(summaries).any(-1, keepdims=True)
    of_cells = ((summaries.loss == highest(summaries.loss)) & unfilled).any(1)
    return np.asarray(of_cells if of_runs is None else of_cells | of_runs)
