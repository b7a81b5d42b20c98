"""Tests of score differences against noise, and their form over scenarios."""

from dataclasses import dataclass, replace

import numpy as np

from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import difference
from ranklens.core.stages.pooling import means_without_each
from ranklens.core.stats.inference import pair_errors, t_test, with_sign_test
from ranklens.core.stats.resampling import bootstrap_counts
from ranklens.engine import Baseline
from ranklens.engine.levers import Lever, scenario_lever


@dataclass(frozen=True)
class Noise:
    """On the scale that is tested, which is logs for a geometric mean."""

    # (unit, method): their squares add up to each score's variance, with `df` degrees of freedom.
    deviations: Floats
    df: Floats | float
    # (row, method): each difference, its standard error, and its two-sided p-value.
    gaps: Floats
    se: Floats
    p: Floats
    n_units: int
    # Bootstrap resamples used and tried. Zero for a jackknife.
    resamples: tuple[int, int] = (0, 0)


def score_gaps(baseline: Baseline, rows: Ints) -> Floats:
    """(row, method): each method's loss minus each row's."""
    scores = baseline.pipeline.pooled
    return difference(scores[None, :], scores[rows, None])


def finished(baseline: Baseline, noise: Noise, units: Ints, rows: Ints) -> Noise:
    """Settle the p-values of ties and of constant differences. `units` is (scenario, method)."""
    scores, terms = baseline.pipeline.pooled, baseline.pipeline.terms
    p = with_sign_test(noise.p, noise.se, scores, terms, units * baseline.counted[:, None], rows)
    return replace(noise, p=np.where(noise.gaps == 0, 1.0, p))


def complete_rows(scores: Floats) -> Floats:
    """The resamples in which every method has a score."""
    return np.asarray(scores[~np.isnan(scores).any(1)])


def bootstrap_deviations(scores: Floats) -> Floats:
    """From two or more resamples of the scores."""
    # Subtracting a resample first leaves exact zeros where nothing varies.
    scores = scores - scores[0]
    return np.asarray((scores - scores.mean(0)) / np.sqrt(len(scores) - 1))


def scenario_noise(baseline: Baseline, rows: Ints) -> Noise | None:
    """A jackknife for means, which is the paired t test under equal weights; else a bootstrap."""
    lever = scenario_lever(baseline)
    if lever is None or (n := int(np.count_nonzero(lever.weights))) < 2:
        return None
    rule, counted, resamples = baseline.pipeline.pool, lever.weights > 0, (0, 0)
    if rule.linear:
        without = means_without_each(lever.terms[counted], lever.weights[counted]).value
        deviations = zero_filled(without - without.mean(0)) * np.sqrt((n - 1) / n)
        # A method with a single scenario has no standard error, so no difference from it is sure.
        deviations[:, np.isnan(without).any(0)] = np.nan
    else:
        drawn = _resampled_scores(lever)
        resamples = (len(usable := complete_rows(drawn)), len(drawn))
        if len(usable) < 2:
            return None
        deviations = bootstrap_deviations(usable) * np.sqrt(n / (n - 1))
    # Uneven weights leave fewer effective scenarios (Kish).
    df = max(1.0, round(1 / (lever.weights**2).sum(), 9) - 1)
    se, gaps = pair_errors(deviations, rows), score_gaps(baseline, rows)
    p = t_test(gaps, se, df)
    if rule.saturates:
        p = np.maximum(p, _support_of_mean_ranks(baseline, rows, gaps))
    once_each = np.ones(baseline.pipeline.combined.value.shape, dtype=int)
    return finished(baseline, Noise(deviations, df, gaps, se, p, n, resamples), once_each, rows)


def _resampled_scores(lever: Lever) -> Floats:
    budget = lever.baseline.budget
    n = lever.baseline.budget.affords(budget.resamples, lever.cost, 3e8, least=100)

    def scores(chunk: slice, rng: np.random.Generator) -> Floats:
        counts = bootstrap_counts(rng, lever.weights > 0, chunk.stop - chunk.start)
        return lever.score(lever.weights * counts).value

    return np.vstack(list(chunked_map("Resampling scenarios", scores, n, lever.cost, budget.seed)))


def _support_of_mean_ranks(baseline: Baseline, rows: Ints, gaps: Floats) -> Floats:
    """The p-values of the mean ranks' differences, and 1 where those point the other way."""
    plan = baseline.plan.model_copy(
        update={"recipe": baseline.pipeline.recipe.but(pool="mean_rank")}
    )
    by_rank = Baseline(replace(baseline.bench, plan=plan))
    noise = scenario_noise(by_rank, rows)
    if noise is None:
        return np.ones(gaps.shape)
    return np.where(np.sign(noise.gaps) == np.sign(gaps), noise.p, 1.0)
