"""Standard errors of scores and of their differences, and their estimate over scenarios."""

from dataclasses import dataclass

import numpy as np

from ranklens.analyses.levers import scenario_lever
from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.inference import pair_variances
from ranklens.core.pooling import POOLS, means_without_each
from ranklens.core.ranks import Losses
from ranklens.core.resampling import bootstrap_counts
from ranklens.engine import Pipeline


@dataclass(frozen=True)
class Noise:
    """On the scale that is tested, which is logs for a geometric mean."""

    # (unit, method): their squares add up to each score's variance.
    deviations: Floats
    # (row, method): the standard error of each difference, and its degrees of freedom.
    se: Floats
    df: Floats | float
    # The degrees of freedom of each score's own standard error.
    own_df: Floats | float
    n_units: int
    # Bootstrap resamples used and tried. Zero for a jackknife.
    resamples: tuple[int, int] = (0, 0)


def tested_scores(pipeline: Pipeline, combined: Losses) -> Losses:
    rule = POOLS[pipeline.recipe.pool]
    terms = rule.terms(combined, pipeline.reading(pipeline.recipe))
    return rule.kernel(terms, pipeline.scenario_weights(pipeline.recipe))


def bootstrap_deviations(scores: Floats) -> Floats:
    """From scores (resample, method). Resamples in which a method has no score are left out."""
    scores = scores[~np.isnan(scores).any(1)]
    if len(scores) < 2:
        return scores[:0]
    # Subtracting a resample first leaves exact zeros where nothing varies.
    scores = scores - scores[0]
    return np.asarray((scores - scores.mean(0)) / np.sqrt(len(scores) - 1))


def scenario_noise(pipeline: Pipeline, rows: Ints) -> Noise | None:
    """A jackknife for means, which is the paired t test under equal weights; else a bootstrap."""
    lever = scenario_lever(pipeline)
    if lever is None or (n := np.count_nonzero(lever.weights)) < 2:
        return None
    counted = lever.weights > 0
    # Uneven weights leave fewer effective scenarios (Kish).
    df = max(1.0, round(1 / (lever.weights**2).sum(), 9) - 1)
    resamples = (0, 0)
    if POOLS[pipeline.recipe.pool].linear:
        without = means_without_each(lever.terms[counted], lever.weights[counted]).value
        lone = np.isnan(without).any(0)
        deviations = zero_filled(without - without.mean(0)) * np.sqrt((n - 1) / n)
        # A method with a single scenario has no standard error, so no difference from it is sure.
        deviations[:, lone] = np.nan
    else:
        audit = pipeline.plan.audit
        tried = pipeline.affordable(audit.resamples, lever.cost, 3e8, least=100)

        def scores(chunk: slice, rng: np.random.Generator) -> Floats:
            counts = bootstrap_counts(rng, counted, chunk.stop - chunk.start)
            return lever.score(lever.weights * counts).value

        parts = chunked_map("Resampling scenarios", scores, tried, lever.cost, audit.seed)
        deviations = bootstrap_deviations(np.vstack(list(parts))) * np.sqrt(n / (n - 1))
        resamples = (len(deviations), tried)
    se = np.sqrt(pair_variances(deviations, rows))
    return Noise(deviations, se, df, df, int(n), resamples) if len(deviations) else None
