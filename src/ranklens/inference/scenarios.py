"""Tests that take the scenarios as a sample."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from ranklens.core.arrays import Floats, Ints, divide, sum_of_others, zero_filled
from ranklens.core.chunks import Stream, chunked_map
from ranklens.core.groups import group_means, totals
from ranklens.core.losses import Losses, ranks
from ranklens.core.stats.exact_tests import are_coarse, by_ranks, by_signs
from ranklens.core.stats.pair_tests import (
    Floor,
    PairTest,
    ReversalTest,
    TTest,
    never_varies,
    pair_errors,
    pair_gaps,
    pair_skews,
    weighted_sign_test,
)
from ranklens.core.stats.resampling import (
    bootstrap_deviations,
    complete_resamples,
    with_few_resamples,
)
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine.budget import Budget
from ranklens.engine.pipeline import Pipeline
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.estimate import Estimate, FurtherTest
from ranklens.inference.unequal_counts import Cut


def over_scenarios(
    sample: ScenarioSample, pipeline: Pipeline, rows: Ints, budget: Budget
) -> Estimate | None:
    """For the declared pipeline or a variant of it. None with fewer than two units."""
    if not sample.strata:
        return None
    pipeline = pipeline.given(scenarios=sample.scenarios, scenario_shares=sample.weights)
    estimate = _estimate(sample, pipeline, rows, budget)
    if estimate is None or not pipeline.pool.unreliable_bootstrap:
        return estimate
    # A lucky lead looks steady under this pool, so the mean ranks must differ too. Where they give
    # the same order, they alone decide who is ahead.
    same_order = pipeline.for_order is not pipeline
    in_ranks = pipeline.for_order if same_order else pipeline.under(pool="mean_rank")
    if (by_rank := _estimate(sample, in_ranks, rows, budget)) is None:
        return None
    own = FurtherTest(estimate, tells="margin" if same_order else "both")
    return replace(estimate, tests=(own, FurtherTest(by_rank, tells="direction")))


def over_cut_scenarios(
    sample: ScenarioSample, pipeline: Pipeline, rows: Ints, budget: Budget, cut: Cut
) -> FurtherTest | None:
    """The test of each scenario's terms, averaged over the draws. None unless they add up."""
    in_ranks = pipeline.pool.unreliable_bootstrap
    pipeline = pipeline.under(pool="mean_rank") if in_ranks else pipeline
    pipeline = pipeline.given(scenarios=sample.scenarios, scenario_shares=sample.weights)
    if not pipeline.pool.linear or (terms := cut.averaged(pipeline, "terms")) is None:
        return None
    estimate = _estimate(sample, pipeline.given(terms=terms), rows, budget)
    if estimate is None:
        return None
    return FurtherTest(estimate, cut.pairs, tells="direction" if in_ranks else "both")


def _estimate(
    sample: ScenarioSample, pipeline: Pipeline, rows: Ints, budget: Budget
) -> Estimate | None:
    """A jackknife for means, which is the paired t test under equal weights; else a bootstrap."""
    terms, linear, resamples = pipeline.terms, pipeline.pool.linear, (0, 0)
    dfs = [max(1.0, sample.effective_size(units) - 1) for units in sample.strata]
    if linear:
        by_stratum = _jackknifed(sample, terms)
    else:
        drawn = _resampled_scores(sample, pipeline, budget)
        resamples = (len(usable := complete_resamples(drawn)), len(drawn))
        if len(usable) < 2:
            return None
        inflation, df = _bootstrap_corrections(sample, dfs)
        if len(drawn) < budget.resamples:
            df = float(with_few_resamples(df, len(usable)))
        by_stratum, dfs = [bootstrap_deviations(usable) * inflation], [df]
    of_gaps = _summed((pair_errors(each, rows) for each in by_stratum), dfs)
    of_scores = _summed((np.hypot.reduce(each, axis=0) for each in by_stratum), dfs)
    se, deviations = of_gaps.se, np.vstack(by_stratum)
    constant = never_varies(se, pipeline.pooled, rows)
    # Ranks are bounded, so their skew comes from the lead itself and hides no long tail.
    may_be_skewed = linear and not pipeline.pool.depends_on_rivals
    gaps = pair_gaps(pipeline.pooled, rows)
    by_unit = group_means(terms, sample.weights, sample.unit)
    test = TTest(
        gaps,
        se,
        of_gaps.df,
        pair_skews(deviations, rows, se, sample.n_units, constant) if may_be_skewed else None,
        weighted_sign_test(constant, gaps, by_unit, sample.unit_weights, rows),
        rows,
    )
    floor = by_signs(by_unit.value, sample.unit_weights, rows, with_losses=linear) * ~constant
    if linear and _counts_ranks(pipeline):
        floor = np.maximum(floor, by_ranks(ranks(by_unit), sample.unit_weights, rows))
    tests: list[PairTest] = [test, Floor(gaps, floor)]
    if not linear and are_coarse(terms.value):
        # A median of coarse values moves in rare jumps, which its standard error does not convey.
        tests.append(ReversalTest(usable, pipeline.pooled.size, rows, test))
    return Estimate(tuple(tests), gaps, of_gaps, of_scores, sample.n_units, resamples=resamples)


def _counts_ranks(pipeline: Pipeline) -> bool:
    return pipeline.pool.depends_on_rivals or all(x.against == "ranks" for x in pipeline.scales)


def _summed(errors: Iterable[Floats], dfs: list[float]) -> StandardErrors:
    parts = (StandardErrors(se, np.full(se.shape, df)) for se, df in zip(errors, dfs, strict=True))
    return reduce(add, parts)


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


def _bootstrap_corrections(sample: ScenarioSample, dfs: list[float]) -> tuple[float, float]:
    """The factor that the bootstrap's errors lack, and their degrees of freedom from the strata's.

    Drawing n of n units understates a variance by (n - 1) / n, and a lone unit is never redrawn.
    """
    n = np.array([len(units) for units in sample.strata])
    variances = np.array([(sample.unit_weights[units] ** 2).sum() for units in sample.strata])
    seen, true = variances @ ((n - 1) / n), variances.sum() + sample.lone_weight**2
    return float(np.sqrt(true / seen)), float(variances.sum() ** 2 / (variances**2 / dfs).sum())


def _resampled_scores(sample: ScenarioSample, pipeline: Pipeline, budget: Budget) -> Floats:
    cost = pipeline.pooling_cost
    n = budget.affords_resamples(cost.work, 3e8, cost.least(100))

    def scores(chunk: slice, rng: np.random.Generator) -> Floats:
        weights = sample.resampled_weights(rng, chunk.stop - chunk.start)
        return pipeline.given(scenario_shares=weights).pooled.value

    chunks = chunked_map(
        "Resampling scenarios", scores, n, cost.room, budget.seed, Stream.SCENARIO_RESAMPLES
    )
    return np.vstack(list(chunks))
