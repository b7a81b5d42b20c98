"""Tests over replicates for any recipe, by rerunning it on resamples.

A pair's p-value comes from how often its order reverses. If it never does, a t test can go
further. Ranks and observed ranges flatten the noise of a method that happens to lie at an extreme,
so that test takes its standard error from resamples in which cells that are too close to tell
apart are centred on a tie.
"""

from dataclasses import replace

import numpy as np

from ranklens.analyses.noise.tests import Noise, bootstrap_deviations, complete_rows, score_gaps
from ranklens.core.arrays import Floats, Ints, lowest, satterthwaite, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.options import where_possible
from ranklens.core.stages.cells import Summaries
from ranklens.core.stats.inference import pair_errors, reversal_test, t_test
from ranklens.core.stats.resampling import bootstrap_counts, drawn_together, middle
from ranklens.engine import Baseline


def bootstrap_noise(baseline: Baseline, rows: Ints, n: Ints, n_units: int) -> Noise | None:
    """`n` is the number of runs, by scenario and method."""
    declared, budget = baseline.pipeline, baseline.budget
    runs = declared.runs
    observed, cost = runs.observed.loss, 8 * runs.n.size + runs.values.size // 8
    per_cell = np.maximum(runs.n[..., : baseline.n_methods], 2)
    centres = drawn_together(observed, _inseparable_within(baseline, per_cell))

    def rerun(drawn: Summaries) -> tuple[Floats, Floats]:
        """The scores, and how far each scenario's losses moved in all."""

        def of(kept: Ints) -> tuple[Floats, Floats]:
            again = declared.given(summaries=drawn[kept])
            moved = np.abs(zero_filled(again.combined.value - declared.combined.value)).sum(0)
            return complete_rows(again.pooled.value), moved

        nothing = np.empty((0, baseline.n_methods)), np.zeros(n.shape)
        return where_possible(of, "batch", len(drawn.loss))[0] or nothing

    def both(chunk: slice, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        units = baseline.bench.replicate_units
        drawn = runs.resampled(bootstrap_counts(rng, units, chunk.stop - chunk.start))
        # A bootstrap understates the variance of a mean of n runs by (n - 1) / n.
        errors = (drawn.loss - observed) * np.sqrt(per_cell / (per_cell - 1))
        plain, _ = rerun(_moved(baseline, drawn, observed + errors))
        return plain, *rerun(_moved(baseline, drawn, centres + errors))

    tried = baseline.budget.affords(budget.resamples, cost, 8e8, least=200)
    parts = list(chunked_map("Resampling replicates", both, tried, cost, budget.seed))
    plain, centred = (np.vstack([part[which] for part in parts]) for which in (0, 1))
    if min(len(plain), len(centred)) < 2:
        return None
    own_df = satterthwaite(baseline.weights[:, None] * sum(part[2] for part in parts), n - 1)
    gaps, df = score_gaps(baseline, rows), np.minimum(own_df[rows, None], own_df)
    p, reversals = reversal_test(plain, gaps, rows, df)
    further = t_test(gaps, pair_errors(bootstrap_deviations(centred), rows), df)
    p = np.where(reversals == 0, np.minimum(p, further), p)
    deviations = bootstrap_deviations(plain)
    resamples = (min(len(plain), len(centred)), tried)
    return Noise(deviations, own_df, gaps, pair_errors(deviations, rows), p, n_units, resamples)


def _inseparable_within(baseline: Baseline, n: Ints) -> Floats:
    """How far another cell can lie from each, and still pass for equal when all pairs are tested.

    It comes from a jackknife of the means, so that no seed decides who is drawn together.
    """
    from scipy.special import stdtrit

    declared, n_methods = baseline.pipeline, baseline.n_methods
    runs = declared.under(summary="mean").runs

    def unshared(chunk: slice, _: np.random.Generator) -> Floats:
        changes = runs.leaving_out(chunk).loss - runs.observed.loss
        return np.asarray(np.hypot.reduce(zero_filled(changes - middle(changes)), axis=0))

    parts = chunked_map("Gauging noise", unshared, runs.values.shape[-1], runs.n.size)
    own = np.hypot.reduce(list(parts), axis=0) * np.sqrt((n - 1) / n)
    se = own * np.sqrt(2 * n_methods / (n_methods - 1))
    # Moving a noisy outlier in would shrink an observed range, and so magnify all other noise.
    by_range = any(scale.against == "spread" for scale in declared.scales)
    se = middle(se) if by_range and not declared.pool.depends_on_rivals else np.fmax(se, middle(se))
    se = se * np.array([[statistic.noisiness] for statistic in declared.statistics])
    tail = (1 - baseline.plan.checks.level) / (n_methods * (n_methods - 1))
    return np.asarray(stdtrit(np.arange(1, n.max()), 1 - tail)[n - 2] * se)


def _moved(baseline: Baseline, drawn: Summaries, loss: Floats) -> Summaries:
    declared, sign = baseline.pipeline, baseline.pipeline.inputs.directions.sign
    positive = np.array(
        [[declared.pool.in_logs or each.needs_positive] for each in declared.scales]
    )
    if positive.any():
        floor = lowest(sign * drawn.loss) / 2
        loss = np.where(positive & (floor > 0), sign * np.maximum(sign * loss, floor), loss)
    return replace(drawn, loss=loss)
