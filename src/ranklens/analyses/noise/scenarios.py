"""Tests that take the scenarios as a sample."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from ranklens.analyses.noise.estimate import (
    Estimate,
    bootstrap_deviations,
    complete_rows,
    score_gaps,
)
from ranklens.core.arrays import Floats, Ints, divide, sum_of_others, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.groups import totals
from ranklens.core.losses import Losses
from ranklens.core.stats.pair_tests import (
    DirectionOnly,
    MarginOnly,
    TTest,
    never_varies,
    pair_errors,
    pair_skews,
    weighted_sign_test,
)
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine import Baseline
from ranklens.engine.budget import Budget
from ranklens.engine.pipeline import Pipeline
from ranklens.engine.sample import ScenarioSample


def over_scenarios(baseline: Baseline, pipeline: Pipeline, rows: Ints) -> Estimate | None:
    """For the declared pipeline or a variant of it. None with fewer than two units."""
    sample = ScenarioSample.of(baseline)
    if not sample.strata:
        return None
    pipeline = pipeline.given(scenarios=sample.scenarios, scenario_shares=sample.weights)
    estimate = _estimate(sample, pipeline, rows, baseline.budget)
    if estimate and pipeline.pool.saturates:
        same_order = pipeline.for_order is not pipeline
        by_ranks = pipeline.for_order if same_order else pipeline.under(pool="mean_rank")
        if (by_rank := _estimate(sample, by_ranks, rows, baseline.budget)) is None:
            return None
        own = map(MarginOnly, estimate.tests) if same_order else estimate.tests
        return replace(estimate, tests=(*own, *map(DirectionOnly, by_rank.tests)))
    return estimate


def _estimate(
    sample: ScenarioSample, pipeline: Pipeline, rows: Ints, budget: Budget
) -> Estimate | None:
    """A jackknife for means, which is the paired t test under equal weights; else a bootstrap."""
    terms, linear, resamples = pipeline.terms, pipeline.pool.linear, (0, 0)
    if linear:
        by_stratum = _jackknifed(sample, terms)
        dfs = [max(1.0, sample.effective_size(units) - 1) for units in sample.strata]
    else:
        drawn = _resampled_scores(sample, pipeline, budget)
        resamples = (len(usable := complete_rows(drawn)), len(drawn))
        if len(usable) < 2:
            return None
        inflation, df = _bootstrap_corrections(sample)
        by_stratum, dfs = [bootstrap_deviations(usable) * inflation], [df]
    of_gaps = _summed((pair_errors(each, rows) for each in by_stratum), dfs)
    of_scores = _summed((np.hypot.reduce(each, axis=0) for each in by_stratum), dfs)
    se, deviations = of_gaps.se, np.vstack(by_stratum)
    constant = never_varies(se, pipeline.pooled, rows)
    # Ranks are bounded, so their skew comes from the lead itself and hides no long tail.
    may_be_skewed = linear and not pipeline.pool.depends_on_rivals
    gaps = score_gaps(pipeline, rows)
    test = TTest(
        gaps,
        se,
        of_gaps.df,
        pair_skews(deviations, rows, se, sample.n_units, constant) if may_be_skewed else None,
        weighted_sign_test(constant, gaps, _unit_means(sample, terms), sample.unit_weights, rows),
    )
    return Estimate(
        tests=(test,),
        gaps=test.gaps,
        of_gaps=of_gaps,
        of_scores=of_scores,
        n_units=sample.n_units,
        resamples=resamples,
    )


def _summed(errors: Iterable[Floats], dfs: list[float]) -> StandardErrors:
    parts = (StandardErrors(se, np.full(se.shape, df)) for se, df in zip(errors, dfs, strict=True))
    return reduce(add, parts)


def _unit_means(sample: ScenarioSample, terms: Losses) -> Losses:
    counted = sample.weights[:, None] * ~np.isnan(terms.value)
    held = totals(counted, sample.unit, axis=0)
    value, size = (
        totals(counted * zero_filled(x), sample.unit, axis=0) for x in (terms.value, terms.size)
    )
    return Losses(divide(value, held), divide(size, held))


def _jackknifed(sample: ScenarioSample, terms: Losses) -> list[Floats]:
    """For each stratum, deviations (unit, method) of the scores from leaving out each unit."""
    counted = sample.weights[:, None] * ~np.isnan(terms.value)
    held, summed = (
        totals(x, sample.unit, axis=0) for x in (counted, counted * zero_filled(terms.value))
    )
    has_stratum = totals(held, sample.stratum, axis=0) > 0
    weight_present = totals(sample.unit_weights, sample.stratum) @ has_stratum
    pooled_df = sum(len(units) - 1 for units in sample.strata)
    by_stratum = []
    for units in sample.strata:
        n, weight = len(units), sample.unit_weights[units].sum()
        without = divide(sum_of_others(summed[units]), sum_of_others(held[units]))
        # A lone unit takes the variance within the other strata, so each carries a part of it.
        lone = sample.lone_weight**2 * sample.effective_size(units) * (n - 1) / pooled_df
        share = divide(np.sqrt(weight**2 + lone), weight_present)
        deviations = zero_filled(without - without.mean(0)) * np.sqrt((n - 1) / n) * share
        # A method with a single unit here has no standard error, so no difference from it is sure.
        deviations[:, (held[units] > 0).sum(0) == 1] = np.nan
        by_stratum.append(deviations)
    return by_stratum


def _bootstrap_corrections(sample: ScenarioSample) -> tuple[float, float]:
    """The factor that the bootstrap's errors lack, and their degrees of freedom.

    Drawing n of n units understates a variance by (n - 1) / n, and a lone unit is never redrawn.
    """
    n = np.array([len(units) for units in sample.strata])
    variances = np.array([(sample.unit_weights[units] ** 2).sum() for units in sample.strata])
    dfs = np.array([max(1.0, sample.effective_size(units) - 1) for units in sample.strata])
    seen, true = variances @ ((n - 1) / n), variances.sum() + sample.lone_weight**2
    return float(np.sqrt(true / seen)), float(variances.sum() ** 2 / (variances**2 / dfs).sum())


def _resampled_scores(sample: ScenarioSample, pipeline: Pipeline, budget: Budget) -> Floats:
    cost = pipeline.pooling_cost
    n = budget.affords(budget.resamples, cost.work, 3e8, least=100)

    def scores(chunk: slice, rng: np.random.Generator) -> Floats:
        weights = sample.resampled_weights(rng, chunk.stop - chunk.start)
        return pipeline.given(scenario_shares=weights).pooled.value

    return np.vstack(list(chunked_map("Resampling scenarios", scores, n, cost.room, budget.seed)))
