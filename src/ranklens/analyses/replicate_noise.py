"""Tests over replicates, with the scenarios fixed and each one its own stratum."""

from contextlib import suppress

import numpy as np

from ranklens.analyses.noise import Noise, finished, score_gaps, tested_terms
from ranklens.analyses.replicate_bootstrap import bootstrap_noise
from ranklens.core.arrays import Floats, Ints, divide, satterthwaite, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.options import CannotRun
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stages.scaling import SCALES
from ranklens.core.stats.inference import pair_errors, t_test
from ranklens.engine import Pipeline


def replicate_noise(pipeline: Pipeline, rows: Ints) -> Noise | None:
    recipe, counted = pipeline.recipe, pipeline.weights > 0
    runs, ranked = pipeline.runs(recipe.summary), np.s_[..., : len(pipeline.order)]
    if runs.n[ranked][counted].max() < 2:
        return None
    slots = pipeline.bench.replicate_units.sum(-1).max(1)
    used = (runs.n + runs.n_failed * (recipe.missing in ("worst", "penalty")))[ranked].max(1)
    # A cell without two runs of its own varies only through others' runs.
    n = np.where(used > 1, used, np.maximum(slots, 2)[:, None])
    n_units, noise = int(slots[counted].sum()), None
    if _suits_a_jackknife(pipeline):
        # The bootstrap can leave out the resamples that are refused.
        with suppress(CannotRun):
            noise = _jackknife(pipeline, rows, n, n_units)
    noise = noise or bootstrap_noise(pipeline, rows, n, n_units)
    return noise and finished(pipeline, noise, np.maximum(used, 1), rows)


def _suits_a_jackknife(pipeline: Pipeline) -> bool:
    """The score must be smooth in the cell means, and unpaired methods must share no runs."""
    recipe, rule, bench = pipeline.recipe, POOLS[pipeline.recipe.pool], pipeline.bench
    shares_runs = bench.reference_rows or (recipe.missing == "worst" and bench.failed_runs.any())
    return (
        rule.linear
        and rule.sign is None
        and "median" not in pipeline.statistics(recipe.summary)
        and all(SCALES[name].depends_on == "nobody" for name in pipeline.scales(recipe.scale))
        and not any(metric.clip for metric in bench.specs)
        and pipeline.sums_metrics
        and (bench.paired or not shares_runs)
    )


def _jackknife(pipeline: Pipeline, rows: Ints, n: Ints, n_units: int) -> Noise:
    """With one scenario this is the paired t test, or Welch's if the runs are unpaired."""
    runs = pipeline.runs(pipeline.recipe.summary)
    observed = tested_terms(pipeline, pipeline.declared.combined).value

    def changes(chunk: slice, _: np.random.Generator) -> Floats:
        combined = pipeline.per_scenario(pipeline.recipe, runs.leaving_out(chunk))
        return zero_filled(tested_terms(pipeline, combined).value - observed)

    parts = chunked_map("Leaving out replicates", changes, runs.values.shape[-1], runs.n.size)
    weights = pipeline.weights[:, None] * ~np.isnan(observed)
    deviations = np.concatenate(list(parts)) * (weights / weights.sum(0) * np.sqrt((n - 1) / n))
    by_scenario = np.hypot.reduce(deviations, axis=0)
    own, own_df = np.hypot.reduce(by_scenario, axis=0), satterthwaite(by_scenario, n - 1)
    if pipeline.bench.paired:
        # Satterthwaite's formula as a running sum, which holds one scenario's pairs at a time.
        se, spread = np.zeros((2, len(rows), len(pipeline.order)))
        for scenario in np.flatnonzero(pipeline.weights):
            part = pair_errors(deviations[:, scenario], rows)
            se = np.hypot(se, part)
            share = divide(part, se, 0.0) ** 2
            fewer = np.minimum(n[scenario, rows, None], n[scenario]) - 1
            spread = spread * (1 - share) ** 2 + share**2 / fewer
    else:
        se = np.hypot(own[rows, None], own)
        share = divide(own, se, 0.0) ** 2
        spread = share**2 / own_df + (1 - share) ** 2 / own_df[rows, None]
    gaps = score_gaps(pipeline, rows)
    p = t_test(gaps, se, divide(1, spread, 1.0))
    return Noise(deviations.reshape(-1, len(pipeline.order)), own_df, gaps, se, p, n_units)
