"""The factors of the design, and who can be told from the best in each scenario.

Arrays have the axes (scenario, metric, method), and runs add the replicate.
"""

import math
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import (
    Floats,
    average,
    divide,
    highest,
    n_present,
    satterthwaite,
    zero_filled,
)
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import TOLERANCE
from ranklens.core.stats.inference import holm
from ranklens.core.stats.pair_tests import TTest
from ranklens.engine import Baseline
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.sections.measurements.result import CELL_NOISE, Factor, Measurements
from ranklens.text.labels import as_number

# A trait with more levels than this is no factor, unless it is part of the scenario's key.
_MOST_LEVELS = 12
_FEWEST_RUNS_FOR_SKEW = 6


def measurements(baseline: Baseline, cells: pl.DataFrame) -> Measurements:
    """`cells` is the ranking's table of them, whose values say who is best."""
    plan, noise = baseline.plan, CellNoise(baseline)
    design = Dependence.within_scenarios(baseline)
    return Measurements(
        level=plan.checks.level,
        factors=_factors(baseline.bench),
        monte_carlo=plan.simulation is not None or plan.data.resample == "replicates",
        folds=bool(design.overlap.any()),
        noise=_table(noise, design, cells) if noise.measurable else CELL_NOISE.of_rows(()),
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


def _table(noise: CellNoise, design: Dependence, cells: pl.DataFrame) -> pl.DataFrame:
    baseline, ranked = noise.experiment, np.s_[:, :, : noise.experiment.n_methods]
    inputs = baseline.pipeline.inputs
    bench = inputs.bench
    n_runs, errors = baseline.successes.n[ranked], noise.in_all(design)[ranked]
    shown = cells["value"].to_numpy().reshape(len(bench.scenarios), baseline.n_methods, -1)
    # What was filled in for an empty cell is no result, so it is not the best one.
    losses = np.where(n_runs > 0, inputs.directions.loss(shown.swapaxes(1, 2)), np.nan)
    is_plain = ~inputs.is_rate & [metric.statistic is None for metric in bench.specs]
    has_spread = (n_runs > 1) & is_plain[:, None]
    has_error = (n_runs > 1) | (noise.reported[ranked] > 0)
    p = _against_best(noise, design, losses, errors)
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


def _sd(runs: Floats) -> Floats:
    size, n = highest(np.abs(runs)), (~np.isnan(runs)).sum(-1)
    scaled = runs / np.where(size > 0, size, 1)
    variance = divide(np.nansum((scaled - average(scaled)) ** 2, axis=-1), np.maximum(n - 1, 0))
    with np.errstate(over="ignore"):
        return np.asarray(np.sqrt(variance) * size[..., 0])


def _against_best(noise: CellNoise, design: Dependence, losses: Floats, errors: Floats) -> Floats:
    """Two-sided p-values, which are 1 unless the successful runs also favour the best."""
    baseline, ranked = noise.experiment, np.s_[:, :, : noise.experiment.n_methods]
    measured, successes = baseline.pipeline.measured, baseline.successes
    best = np.where(np.isnan(losses), np.inf, losses).argmin(-1, keepdims=True)

    def of_best(values: NDArray[Any]) -> NDArray[Any]:
        return np.take_along_axis(np.broadcast_to(values, losses.shape), best, axis=-1)

    unfilled, n_runs, df = successes.observed.loss, successes.n[ranked], noise.df[:, None]
    # Halves, since the difference of two huge values of opposite sign overflows.
    gaps = np.minimum(*(each / 2 - of_best(each) / 2 for each in (losses, unfilled)))
    both = np.stack(np.broadcast_arrays(errors, of_best(errors))) / 2
    se = np.hypot(*both)
    constant = se <= TOLERANCE * np.abs(gaps)
    welch = TTest(
        gaps,
        se,
        satterthwaite(both, np.stack(np.broadcast_arrays(df, of_best(df)))),
        least_p=constant * 2.0 ** (1 - np.clip(np.minimum(n_runs, of_best(n_runs)), 1, 1000)),
    )
    p = welch.against(0.0).p
    if measured.paired and noise.has_replicates:
        runs = measured.values[ranked]

        def test(chunk: slice, _: np.random.Generator) -> Floats:
            own = runs[chunk] * measured.directions.sign[..., None]
            theirs = np.take_along_axis(own, best[chunk][..., None], axis=2)
            return _paired_test(own, theirs, design.overlap[chunk][..., None])

        paired = np.concatenate(list(chunked_map("Testing cells", test, len(runs), runs[0].size)))
        # Runs of a metric with a target cannot be compared one by one.
        applies = measured.comparable_runs.reshape(-1, 1) & ~np.isnan(paired)
        reported = noise.reported[ranked] > 0
        p = np.where(applies & ~reported & ~of_best(reported), paired, p)
    return np.where(np.isnan(losses), np.nan, np.where(gaps > 0, p, 1.0))


def _paired_test(own: Floats, best: Floats, overlap: Floats) -> Floats:
    """On the replicates that both have. NaN with fewer than two, and 1 if `own` is ahead."""
    size = np.fmax(highest(np.abs(own)), highest(np.abs(best)))
    size = np.where(size > 0, size, 1)
    differences = own / size - best / size
    n, mean = (~np.isnan(differences)).sum(-1), average(differences)
    centred, gaps = zero_filled(differences - mean), mean[..., 0]
    squares = (centred**2).sum(-1)
    se = np.sqrt(divide(squares, np.maximum(n - 1, 0)) * (divide(1, n) + overlap))
    constant = se <= TOLERANCE
    skew = divide((centred**3).sum(-1), squares**1.5, 0.0)
    test = TTest(
        gaps,
        se,
        np.maximum(n - 1.0, 1),
        np.where(constant | (n < _FEWEST_RUNS_FOR_SKEW), 0.0, skew),
        least_p=constant * 2.0 ** (1 - np.clip(n, 1, 1000)),
    )
    return np.where(n < 2, np.nan, np.where(gaps > TOLERANCE, test.against(0.0).p, 1.0))
