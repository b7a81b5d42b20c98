"""Tests that take the scenarios as a sample."""

from dataclasses import dataclass, replace

import numpy as np

from ranklens.analyses.noise.estimate import (
    Estimate,
    bootstrap_deviations,
    complete_rows,
    score_gaps,
)
from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses
from ranklens.core.stages.pooling import means_without_each
from ranklens.core.stats.pair_tests import (
    DirectionOnly,
    TTest,
    never_varies,
    pair_errors,
    pair_skews,
    sign_test,
)
from ranklens.core.stats.resampling import bootstrap_counts
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine import Baseline
from ranklens.engine.budget import Budget
from ranklens.engine.pipeline import Pipeline


@dataclass(frozen=True)
class ScenarioSample:
    """What is sampled: each scenario that has weight is a unit, and all form one stratum."""

    scenarios: Ints
    weights: Floats

    @classmethod
    def of(cls, baseline: Baseline) -> "ScenarioSample":
        return cls(np.flatnonzero(baseline.counted), baseline.weights[baseline.counted])

    @property
    def n_units(self) -> int:
        return len(self.weights)

    @property
    def effective_units(self) -> float:
        """Uneven weights make the units count as fewer (Kish)."""
        return float(round(1 / (self.weights**2).sum(), 9))

    @property
    def df(self) -> float:
        return max(1.0, self.effective_units - 1)

    def jackknifed(self, terms: Losses) -> Floats:
        """Deviations (unit, method) of the weighted means, from leaving out each unit."""
        without, n = means_without_each(terms, self.weights).value, self.n_units
        deviations = zero_filled(without - without.mean(0)) * np.sqrt((n - 1) / n)
        # A method with a single scenario has no standard error, so no difference from it is sure.
        deviations[:, np.isnan(without).any(0)] = np.nan
        return np.asarray(deviations)

    def resampled_weights(self, rng: np.random.Generator, n_resamples: int) -> Floats:
        """(resample, scenario)."""
        return self.weights * bootstrap_counts(rng, self.weights > 0, n_resamples)

    def bootstrapped(self, scores: Floats) -> Floats:
        """Deviations (resample, method), from the scores under resampled weights."""
        return np.asarray(bootstrap_deviations(scores) * np.sqrt(self.n_units / (self.n_units - 1)))


def over_scenarios(baseline: Baseline, pipeline: Pipeline, rows: Ints) -> Estimate | None:
    """For the declared pipeline or a variant of it. None with fewer than two units."""
    sample = ScenarioSample.of(baseline)
    if sample.n_units < 2:
        return None
    pipeline = pipeline.given(
        combined=pipeline.combined[sample.scenarios], scenario_shares=sample.weights
    )
    estimate = _estimate(sample, pipeline, rows, baseline.budget)
    if estimate and pipeline.pool.saturates:
        by_rank = _estimate(sample, pipeline.under(pool="mean_rank"), rows, baseline.budget)
        if by_rank is None:
            return None
        return replace(estimate, tests=(*estimate.tests, *map(DirectionOnly, by_rank.tests)))
    return estimate


def _estimate(
    sample: ScenarioSample, pipeline: Pipeline, rows: Ints, budget: Budget
) -> Estimate | None:
    """A jackknife for means, which is the paired t test under equal weights; else a bootstrap."""
    terms, linear, resamples = pipeline.terms, pipeline.pool.linear, (0, 0)
    if linear:
        deviations = sample.jackknifed(terms)
    else:
        drawn = _resampled_scores(sample, pipeline, budget)
        resamples = (len(usable := complete_rows(drawn)), len(drawn))
        if len(usable) < 2:
            return None
        deviations = sample.bootstrapped(usable)
    se = pair_errors(deviations, rows)
    constant = never_varies(se, pipeline.pooled, rows)
    # Ranks are bounded, so their skew comes from the lead itself and hides no long tail.
    may_be_skewed = linear and not pipeline.pool.depends_on_rivals
    test = TTest(
        score_gaps(pipeline, rows),
        se,
        sample.df,
        pair_skews(deviations, rows, se, sample.n_units, constant) if may_be_skewed else None,
        sign_test(constant, terms, np.ones(terms.value.shape, dtype=int), rows),
    )
    own_se = np.hypot.reduce(deviations, axis=0)
    return Estimate(
        tests=(test,),
        gaps=test.gaps,
        of_gaps=StandardErrors(se, np.broadcast_to(sample.df, se.shape)),
        of_scores=StandardErrors(own_se, np.full(len(own_se), sample.df)),
        n_units=sample.n_units,
        resamples=resamples,
    )


def _resampled_scores(sample: ScenarioSample, pipeline: Pipeline, budget: Budget) -> Floats:
    terms = pipeline.terms.value
    cost = terms.size * pipeline.pool.cost(terms.shape[-1])
    n = budget.affords(budget.resamples, cost, 3e8, least=100)

    def scores(chunk: slice, rng: np.random.Generator) -> Floats:
        weights = sample.resampled_weights(rng, chunk.stop - chunk.start)
        return pipeline.given(scenario_shares=weights).pooled.value

    return np.vstack(list(chunked_map("Resampling scenarios", scores, n, cost, budget.seed)))
