"""Standard errors over replicates, with the scenarios fixed and each one its own stratum."""

from dataclasses import replace

import numpy as np

from ranklens.analyses.noise import Noise, bootstrap_deviations, tested_scores
from ranklens.core.arrays import Bools, Floats, Ints, divide, lowest, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.inference import pair_variances
from ranklens.core.options import CannotRun, where_possible
from ranklens.core.pooling import POOLS
from ranklens.core.resampling import (
    bootstrap_counts,
    difference_errors,
    drawn_together,
    unshared_squares,
)
from ranklens.core.scaling import SCALES
from ranklens.core.summaries import Summaries
from ranklens.engine import Pipeline


def replicate_units(pipeline: Pipeline) -> Bools:
    """(scenario, method, replicate): what is resampled. One method stands for all if paired."""
    units = np.asarray(pipeline.bench.recorded.any(2)).swapaxes(0, 1)
    return np.asarray(units.any(1, keepdims=True) if pipeline.bench.paired else units)


def replicate_noise(pipeline: Pipeline, rows: Ints) -> Noise | None:
    n = pipeline.runs(pipeline.recipe.summary).n[..., : len(pipeline.order)]
    if n[pipeline.weights > 0].max() < 2:
        return None
    slots = replicate_units(pipeline).sum(-1).max(1) * (pipeline.weights > 0)
    if _is_smooth(pipeline):
        try:
            return _jackknife(pipeline, rows, slots)
        except CannotRun:
            pass  # The bootstrap can leave out the resamples that are refused.
    return _bootstrap(pipeline, rows, slots)


def _is_smooth(pipeline: Pipeline) -> bool:
    """Whether the score is a smooth function of means, which a jackknife needs."""
    recipe, rule = pipeline.recipe, POOLS[pipeline.recipe.pool]
    return (
        rule.linear
        and rule.sign is None
        and "median" not in pipeline.statistics(recipe.summary)
        and all(SCALES[name].depends_on == "nobody" for name in pipeline.scales(recipe.scale))
        and not any(metric.clip for metric in pipeline.bench.specs)
        and pipeline.stated_metric_weights(recipe) is not None
        and (recipe.combine == "weighted_sum" or len(pipeline.bench.metrics) == 1)
    )


def _jackknife(pipeline: Pipeline, rows: Ints, slots: Ints) -> Noise:
    """With one scenario this is the paired t test, or Welch's if the runs are unpaired."""
    recipe, bench = pipeline.recipe, pipeline.bench
    runs, rule, reading = (
        pipeline.runs(recipe.summary),
        POOLS[recipe.pool],
        pipeline.reading(recipe),
    )
    observed = rule.terms(pipeline.declared.combined, reading).value

    def changes(chunk: slice, _: np.random.Generator) -> Floats:
        combined = pipeline.per_scenario(recipe, runs.leaving_out(chunk))
        return zero_filled(rule.terms(combined, reading).value - observed)

    parts = chunked_map("Leaving out replicates", changes, bench.runs.shape[-1], runs.n.size)
    deviations = np.concatenate(list(parts))
    weights = pipeline.weights[:, None] * ~np.isnan(observed)
    n = (runs.n + runs.n_failed * (recipe.missing in ("worst", "penalty"))).max(1)
    n = np.where(n > 1, n, np.maximum(slots, 2)[:, None])[:, : len(pipeline.order)]
    deviations *= weights / weights.sum(0) * np.sqrt((n - 1) / n)
    own = (deviations**2).sum(0)
    # Welch and Satterthwaite's degrees of freedom. Relative variances cannot overflow when squared.
    own_df = divide(1, (divide(own, own.sum(0), 0.0) ** 2 / (n - 1)).sum(0), 1.0)
    if bench.paired:
        variance, spread = np.zeros((2, len(rows), len(pipeline.order)))
        for scenario in np.flatnonzero(slots):
            part = pair_variances(deviations[:, scenario], rows)
            variance += part
            share = divide(part, variance, 0.0)
            fewer = np.minimum(n[scenario, rows, None], n[scenario]) - 1
            spread = spread * (1 - share) ** 2 + share**2 / fewer
    else:
        variance = own.sum(0)[rows, None] + own.sum(0)
        share = divide(own.sum(0), variance, 0.0)
        spread = share**2 / own_df + (1 - share) ** 2 / own_df[rows, None]
    deviations = deviations.reshape(-1, len(pipeline.order))
    return Noise(deviations, np.sqrt(variance), divide(1, spread, 1.0), own_df, int(slots.sum()))


def _bootstrap(pipeline: Pipeline, rows: Ints, slots: Ints) -> Noise | None:
    """Rerun the recipe on resamples, centred where the methods that the data cannot separate tie.

    Ranks and observed ranges flatten the noise of a method that happens to lie at an extreme, so
    a plain bootstrap would find its lead sure. Centred at a tie, the noise shows in full.
    """
    recipe, audit, n_methods = pipeline.recipe, pipeline.plan.audit, len(pipeline.order)
    runs, units = pipeline.runs(recipe.summary), replicate_units(pipeline)
    observed, cost = runs.observed.loss, 4 * runs.n.size + runs.values.size // 8
    n = np.maximum(runs.n[..., :n_methods], 2)
    inflation = np.sqrt(n / (n - 1))
    centres = drawn_together(observed, _inseparable_within(pipeline, n))

    def scores(chunk: slice, rng: np.random.Generator) -> tuple[Floats, Floats]:
        drawn = runs.resampled(bootstrap_counts(rng, units, chunk.stop - chunk.start))
        drawn = _moved(pipeline, drawn, centres + (drawn.loss - observed) * inflation)

        def rerun(kept: Ints) -> tuple[Floats, Floats]:
            combined = pipeline.per_scenario(recipe, drawn[kept])
            squares = zero_filled(combined.value - pipeline.declared.combined.value) ** 2
            return tested_scores(pipeline, combined).value, squares.sum(axis=(0, 2))

        nothing = (np.empty((0, n_methods)), np.zeros(len(slots)))
        return where_possible(rerun, "batch", len(drawn.loss))[0] or nothing

    tried = pipeline.affordable(audit.resamples, cost, 4e8, least=100)
    parts = list(chunked_map("Resampling replicates", scores, tried, cost, audit.seed))
    deviations = bootstrap_deviations(np.vstack([part[0] for part in parts]))
    if not len(deviations):
        return None
    by_scenario = pipeline.weights**2 * np.sum([part[1] for part in parts], axis=0)
    share = divide(by_scenario, by_scenario.sum(), 0.0)
    df = float(divide(1, (share**2 / np.maximum(slots - 1, 1)).sum(), 1.0))
    se = np.sqrt(pair_variances(deviations, rows))
    return Noise(deviations, se, df, df, int(slots.sum()), (len(deviations), tried))


def _inseparable_within(pipeline: Pipeline, n: Ints) -> Floats:
    """How far another cell can lie from each, and still pass for equal when all pairs are tested.

    It comes from a jackknife of the means, so that no seed decides who is drawn together.
    """
    from scipy.special import stdtrit

    runs, n_methods = pipeline.runs("mean"), len(pipeline.order)

    def squares(chunk: slice, _: np.random.Generator) -> Floats:
        return unshared_squares(runs.leaving_out(chunk).loss - runs.observed.loss)

    parts = chunked_map("Gauging noise", squares, runs.values.shape[-1], runs.n.size)
    se = difference_errors(sum(parts) * (n - 1) / n)
    # A median of normal runs is a quarter noisier than their mean.
    se *= np.where(pipeline.runs(pipeline.recipe.summary).statistics == "median", 1.25, 1)
    tail = (1 - pipeline.plan.checks.level) / (n_methods * (n_methods - 1))
    return np.asarray(stdtrit(np.arange(1, n.max()), 1 - tail)[n - 2] * se)


def _moved(pipeline: Pipeline, drawn: Summaries, loss: Floats) -> Summaries:
    recipe, sign = pipeline.recipe, pipeline.directions.sign
    logs = POOLS[recipe.pool].in_logs
    positive = np.array([[logs or SCALES[s].needs_positive] for s in pipeline.scales(recipe.scale)])
    if positive.any():
        floor = lowest(sign * drawn.loss) / 2
        loss = np.where(positive & (floor > 0), sign * np.maximum(sign * loss, floor), loss)
    ends = None if drawn.median_ends is None else drawn.median_ends + zero_filled(loss - drawn.loss)
    return replace(drawn, loss=loss, median_ends=ends)
