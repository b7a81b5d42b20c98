"""Tests over replicates, with the scenarios fixed and each one its own stratum."""

from contextlib import suppress

import numpy as np

from ranklens.analyses.noise.bootstrap import bootstrap_noise
from ranklens.analyses.noise.tests import Noise, finished, score_gaps
from ranklens.core.arrays import Floats, Ints, divide, satterthwaite, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.options import CannotRun
from ranklens.core.stats.inference import pair_errors, t_test
from ranklens.engine import Baseline


def replicate_noise(baseline: Baseline, rows: Ints) -> Noise | None:
    declared, counted = baseline.pipeline, baseline.counted
    runs, ranked = declared.runs, np.s_[..., : baseline.n_methods]
    if runs.n[ranked][counted].max() < 2:
        return None
    slots = baseline.bench.replicate_units.sum(-1).max(1)
    used = (runs.n + runs.n_failed * bool(declared.policy.fills_from))[ranked].max(1)
    # A cell without two runs of its own varies only through others' runs.
    n = np.where(used > 1, used, np.maximum(slots, 2)[:, None])
    n_units, noise = int(slots[counted].sum()), None
    if _suits_a_jackknife(baseline):
        # The bootstrap can leave out the resamples that are refused.
        with suppress(CannotRun):
            noise = _jackknife(baseline, rows, n, n_units)
    noise = noise or bootstrap_noise(baseline, rows, n, n_units)
    return noise and finished(baseline, noise, np.maximum(used, 1), rows)


def _suits_a_jackknife(baseline: Baseline) -> bool:
    """The score must be smooth in the cell means, and unpaired methods must share no runs."""
    declared, bench = baseline.pipeline, baseline.bench
    fills_from_rivals = declared.policy.fills_from == "rivals" and bench.failed_runs.any()
    shares_runs = bench.reference_rows or fills_from_rivals
    return (
        declared.pool.linear
        and not declared.pool.depends_on_rivals
        and all(statistic.smooth for statistic in declared.statistics)
        and all(scale.depends_on == "nobody" for scale in declared.scales)
        and not any(metric.clip for metric in bench.specs)
        and declared.linear_in_metrics
        and (bench.paired or not shares_runs)
    )


def _jackknife(baseline: Baseline, rows: Ints, n: Ints, n_units: int) -> Noise:
    """With one scenario this is the paired t test, or Welch's if the runs are unpaired."""
    declared = baseline.pipeline
    runs, observed = declared.runs, declared.terms.value

    def changes(chunk: slice, _: np.random.Generator) -> Floats:
        without = declared.given(summaries=runs.leaving_out(chunk))
        return zero_filled(without.terms.value - observed)

    parts = chunked_map("Leaving out replicates", changes, runs.values.shape[-1], runs.n.size)
    weights = baseline.weights[:, None] * ~np.isnan(observed)
    deviations = np.concatenate(list(parts)) * (weights / weights.sum(0) * np.sqrt((n - 1) / n))
    by_scenario = np.hypot.reduce(deviations, axis=0)
    own, own_df = np.hypot.reduce(by_scenario, axis=0), satterthwaite(by_scenario, n - 1)
    if baseline.bench.paired:
        # Satterthwaite's formula as a running sum, which holds one scenario's pairs at a time.
        se, spread = np.zeros((2, len(rows), baseline.n_methods))
        for scenario in np.flatnonzero(baseline.weights):
            part = pair_errors(deviations[:, scenario], rows)
            se = np.hypot(se, part)
            share = divide(part, se, 0.0) ** 2
            fewer = np.minimum(n[scenario, rows, None], n[scenario]) - 1
            spread = spread * (1 - share) ** 2 + share**2 / fewer
    else:
        se = np.hypot(own[rows, None], own)
        share = divide(own, se, 0.0) ** 2
        spread = share**2 / own_df + (1 - share) ** 2 / own_df[rows, None]
    gaps = score_gaps(baseline, rows)
    p = t_test(gaps, se, divide(1, spread, 1.0))
    return Noise(deviations.reshape(-1, baseline.n_methods), own_df, gaps, se, p, n_units)
