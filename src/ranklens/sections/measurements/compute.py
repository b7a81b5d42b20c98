"""The factors of the design, and who can be told from the best in each scenario.

Arrays have the axes (scenario, metric, method), and runs add the replicate.
"""

import math
from contextlib import suppress
from itertools import product

import numpy as np
import polars as pl

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Floats, Ints, average, divide, highest, n_present
from ranklens.core.options import CannotRun
from ranklens.core.stats.inference import holm
from ranklens.engine import Baseline
from ranklens.engine.shared import Overlaps
from ranklens.inference.assumptions import Assumption
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.inference.table_tests import TableTests
from ranklens.sections.measurements.result import CELL_NOISE, MOST_ROWS, Factor, Measurements
from ranklens.text.labels import as_number

# A trait with more levels than this is no factor, unless it is part of the scenario's key.
_MOST_LEVELS = 12
# The work allowed for the tests against the best, and the least that one of them costs.
_ALLOWANCE, _LEAST_COST = 2e8, 1e6


def measurements(baseline: Baseline, cells: pl.DataFrame) -> Measurements:
    """`cells` is the ranking's table of them, whose values say who is best."""
    plan, noise = baseline.plan, CellNoise(baseline)
    design = Dependence.within_scenarios(baseline)
    p, may_be_folds = _tests(baseline, cells) if noise.measurable else (None, False)
    return Measurements(
        level=plan.checks.level,
        factors=_factors(baseline.bench),
        monte_carlo=plan.simulation is not None or plan.data.resample == "replicates",
        folds=bool(design.overlap.any()),
        may_be_folds=may_be_folds,
        noise=CELL_NOISE.of_rows(()) if p is None else _table(baseline, noise, design, cells, p),
    )


def _factors(bench: Benchmark) -> tuple[Factor, ...]:
    """Traits that together name each scenario, with at least half of their combinations run."""
    keys = [name for name in bench.source.keys["scenario"] if name in bench.traits]
    few = [name for name, values in bench.traits.items() if len(set(values)) <= _MOST_LEVELS]
    factors = []
    for name in keys if len(keys) > 1 else few:
        values = [value or "" for value in bench.traits[name]]
        levels = list(dict.fromkeys(values))
        if all(as_number(level) is not None for level in levels):
            levels.sort(key=float)
        if len(levels) > 1:
            index = {level: at for at, level in enumerate(levels)}
            level_of = tuple(index[value] for value in values)
            factors.append(Factor(name=name, levels=tuple(levels), level_of=level_of))
    n_run = len(set(zip(*(factor.level_of for factor in factors), strict=True)))
    n_possible = math.prod(len(factor.levels) for factor in factors)
    is_design = len(factors) > 1 and n_run == len(bench.scenarios) >= n_possible / 2
    return tuple(factors) if is_design else ()


def _table(
    baseline: Baseline, noise: CellNoise, design: Dependence, cells: pl.DataFrame, p: Floats
) -> pl.DataFrame:
    bench, inputs = baseline.bench, baseline.pipeline.inputs
    ranked = np.s_[:, :, : baseline.n_methods]
    n_runs, errors = baseline.successes.n[ranked], noise.in_all(design)[ranked]
    is_plain = ~inputs.is_rate & [metric.statistic is None for metric in bench.specs]
    has_spread = (n_runs > 1) & is_plain[:, None]
    has_error = (n_runs > 1) | (noise.reported[ranked] > 0)
    n = n_present(p)
    columns = {
        "sd": np.where(has_spread, _sd(baseline.pipeline.runs.values[ranked]), np.nan),
        "se": np.where(has_error, errors, np.nan),
        # The best was picked from the data, so all pairs count as tested.
        "p_holm": holm(p, n * (n - 1) // 2),
    }
    return CELL_NOISE.of(
        **cells.select("scenario", "method", "metric").to_dict(),
        **{name: values.swapaxes(1, 2).ravel() for name, values in columns.items()},
    )


def _tests(baseline: Baseline, cells: pl.DataFrame) -> tuple[Floats, bool]:
    """Each cell's p-value against the best, and whether any test allowed for folds."""
    bench, directions = baseline.bench, baseline.pipeline.inputs.directions
    shown = cells["value"].to_numpy().reshape(len(bench.scenarios), baseline.n_methods, -1)
    # What was filled in for an empty cell is no result, so it is not the best one.
    has_result = baseline.successes.n[:, :, : baseline.n_methods] > 0
    losses = np.where(has_result, directions.loss(shown.swapaxes(1, 2)), np.nan)
    p, assumed = np.full(losses.shape, np.nan), set[Assumption]()
    for at in product(_affordable(baseline), range(len(bench.specs))):
        p[at], here = _against_best(baseline, *at, losses[at])
        assumed.update(here)
    return p, "folds" in assumed


def _sd(runs: Floats) -> Floats:
    size, n = highest(np.abs(runs)), (~np.isnan(runs)).sum(-1)
    scaled = runs / np.where(size > 0, size, 1)
    variance = divide(np.nansum((scaled - average(scaled)) ** 2, axis=-1), np.maximum(n - 1, 0))
    with np.errstate(over="ignore"):
        return np.asarray(np.sqrt(variance) * size[..., 0])


def _affordable(baseline: Baseline) -> Ints:
    """The scenarios to test. Those that a table for a paper may list are always among them."""
    runs, budget = baseline.pipeline.runs, baseline.budget
    n_scenarios, n_metrics = runs.n.shape[:2]
    is_smooth = all(statistic.smooth for statistic in baseline.pipeline.statistics)
    cost = n_metrics * _LEAST_COST + runs.values[0].size * (20 if is_smooth else budget.resamples)
    if Overlaps(baseline).needed:
        # Each method that lacks runs is also tested on those that it shares with the best.
        cost *= 1 + baseline.lacking.any(-1).sum(-1).mean()
    n_listed = max(1, MOST_ROWS // n_metrics)
    heaviest = np.argsort(-baseline.weights, kind="stable")[:n_listed]
    return np.union1d(np.arange(budget.affords(n_scenarios, cost, _ALLOWANCE, n_listed)), heaviest)


def _against_best(
    baseline: Baseline, scenario: int, metric: int, losses: Floats
) -> tuple[Floats, tuple[Assumption, ...]]:
    """The p-values and assumptions of an audit of these cells alone. Without noise, p is 1."""
    p, methods = np.where(np.isnan(losses), np.nan, 1.0), np.flatnonzero(~np.isnan(losses))
    if len(methods) < 2:
        return p, ()
    best = int(losses[methods].argmin())
    with suppress(CannotRun):
        overlaps = Overlaps(baseline.of_cells(scenario, metric, methods))
        if tests := TableTests(overlaps, best, rows=np.array([best])).over("replicates"):
            p[methods] = np.where(tests.gaps[0] > 0, tests.p[0], 1.0)
            return p, tests.assumed
    return p, ()
