"""Aggregates of single runs, the probability of improvement, and performance profiles.

Each interval comes from the tests over replicates, run on one value for each run, whose mean is the
measure. So it allows for folds and shared seeds as those tests do. A method without repeated runs
shows no noise of its own, and gets no interval.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.losses import Losses, ranks
from ranklens.core.options import CannotRun
from ranklens.core.stages import iqm
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine import Baseline
from ranklens.inference.table import pair_tests
from ranklens.records.caveats import if_cut_down
from ranklens.sections.runs.result import AGGREGATES, IMPROVEMENT, PROFILE, RunLevel
from ranklens.tables.study import TableStudy

_THRESHOLDS = 41
# A profile is exact up to this many runs, and beyond that low by at most one part in as many.
_MOST_STEPS = 200
_MOST_COMPARED, _ALLOWANCE = 10, 5e6


def run_level(study: TableStudy) -> RunLevel | None:
    """None unless there are replicates of one metric, on a scale that single runs can be put on."""
    baseline, claim = study.baseline, study.claim
    if baseline.bench.n_replicates < 2:
        return None
    try:
        terms = baseline.pipeline.scaled_runs
    except CannotRun:
        return None
    losses = np.where(terms.counts > 0, terms.runs.value, np.nan)
    shown = claim.with_subject(baseline.leaders)
    n_compared = baseline.budget.affords(_MOST_COMPARED**2, losses[:, 0].size, _ALLOWANCE, least=4)
    named = claim.named & (np.cumsum(claim.named) <= _MOST_COMPARED)
    compared = named[baseline.order] | (np.arange(baseline.n_methods) < int(n_compared**0.5))
    wanted = named[baseline.order] | (np.arange(baseline.n_methods) < _MOST_COMPARED)
    n_runs = (~np.isnan(losses[baseline.counted])).sum(-1)
    has_single, unrepeated = (n_runs == 1).any(0), n_runs.max(0) < 2
    return RunLevel(
        level=baseline.plan.checks.level,
        better="lower" if baseline.pipeline.conventions.sign > 0 else "higher",
        aggregates=pl.concat(_aggregates(baseline, losses, terms, shown, unrepeated[shown])),
        improvement=_improvement(baseline, losses, baseline.order[compared], unrepeated),
        profile=PROFILE.of_rows(_profiles(baseline, losses, shown)),
        one_run=baseline.names(shown[unrepeated[shown]]),
        borrowing=baseline.names(shown[(has_single & ~unrepeated)[shown]]),
        caveats=if_cut_down("improvement", int(compared.sum()), int(wanted.sum())),
    )


def _aggregates(
    baseline: Baseline, losses: Floats, terms: iqm.RunTerms, methods: Ints, unrepeated: Bools
) -> Iterator[pl.DataFrame]:
    measures = {
        "mean": (losses, "mean"),
        "median": (losses, "median"),
        "iqm": (iqm.influence(terms, baseline.weights), "mean"),
    }
    if (gaps := _optimality_gaps(baseline, losses)) is not None:
        measures["optimality_gap"] = gaps, "mean"
    for measure, (values, pool) in measures.items():
        experiment = baseline.of_losses(values[:, methods], methods, pool)
        tests = pair_tests(experiment, "replicates", np.array([0]))
        reach = tests.reach_of_scores(baseline.plan.checks.level) if tests else np.nan
        reach = np.where(unrepeated, np.nan, reach)
        value, floor = baseline.pipeline.conventions.reported(experiment.scores), -np.inf
        if values is gaps:
            value, floor = experiment.scores.value, 0.0
        yield AGGREGATES.of(
            method=baseline.names(methods),
            measure=[measure] * len(methods),
            value=value,
            low=np.maximum(floor, value - reach),
            high=value + reach,
        )


def _optimality_gaps(baseline: Baseline, losses: Floats) -> Floats | None:
    """How far each run falls short of a score of 1. Unscaled values must be such scores already."""
    declared = baseline.pipeline
    if declared.conventions.sign < 0:
        scores = declared.conventions.shown(losses)
        are_scores = not declared.unscaled or np.nanquantile(scores, 0.1) < 1
        return np.maximum(1 - scores, 0) if are_scores else None
    return np.maximum(losses, 0) if declared.scales[0].has_fixed_range else None


def _share_beaten(own: Floats, other: Floats) -> Floats:
    """For each of a method's runs (scenario, replicate), the share of the other's that it beats."""
    together = ranks(Losses.of(np.concatenate([own, other], axis=-1)))[:, : own.shape[-1]]
    n_other = (~np.isnan(other)).sum(-1, keepdims=True)
    return 1 - divide(together - ranks(Losses.of(own)), n_other)


def _improvement(
    baseline: Baseline, losses: Floats, methods: Ints, unrepeated: Bools
) -> pl.DataFrame:
    a, b = (methods[side] for side in np.triu_indices(len(methods), 1))
    has = (~np.isnan(losses[baseline.counted])).sum(-1) > 0
    meet = (has[:, a] & has[:, b]).any(0)
    a, b = a[meet], b[meet]
    if not len(a):
        return IMPROVEMENT.of_rows(())
    # The probability moves with the mean of a's shares, and against the mean of b's.
    sides = np.append(a, b), np.append(b, a)
    shares = np.stack(
        [_share_beaten(losses[:, x], losses[:, y]) for x, y in zip(*sides, strict=True)], 1
    )
    experiment, pairs = baseline.of_losses(shares, sides[0]), np.arange(len(a))
    probability = experiment.scores.value[pairs]
    low = high = np.full(len(a), np.nan)
    if tests := pair_tests(experiment, "replicates", pairs):
        at = pairs, pairs + len(a)
        se = np.max([each.of_gaps.se[at] for each in tests.estimates], axis=0)
        df = np.min([each.of_gaps.df[at] for each in tests.estimates], axis=0)
        n_runs = (~np.isnan(shares[baseline.counted])).sum(axis=(0, 2))
        fewest = np.minimum(n_runs[pairs], n_runs[pairs + len(a)])
        one_error = StandardErrors(np.ones(len(a)), np.where(se > 0, df, np.inf))
        low, high = _wilson(probability, se, one_error.reach(baseline.plan.checks.level), fewest)
    low, high = np.where(unrepeated[a] | unrepeated[b], np.nan, [low, high])
    return IMPROVEMENT.of(
        a=baseline.names(a), b=baseline.names(b), probability=probability, low=low, high=high
    )


def _wilson(p: Floats, se: Floats, critical: Floats, n_runs: Ints) -> tuple[Floats, Floats]:
    """Wilson's interval, for the number of trials that has this error.

    Runs that never overlap show no error, and then count as one trial each.
    """
    n = np.where(se > 1e-12, divide(p * (1 - p), se**2), n_runs)
    pull = critical**2 / np.maximum(n, 1e-12)
    reach = np.sqrt(pull * np.abs(p * (1 - p)) + pull**2 / 4)
    return (p + pull / 2 - reach) / (1 + pull), (p + pull / 2 + reach) / (1 + pull)


def _profiles(baseline: Baseline, losses: Floats, methods: Ints) -> Iterator[dict[str, Any]]:
    """At thresholds that all methods share, and at each method's own steps."""
    conventions, counted = baseline.pipeline.conventions, baseline.counted
    scores = conventions.shown(losses[counted][:, methods])
    low, high = np.nanquantile(scores, [0.02, 0.95])
    landmarks = [mark for mark in (0.0, 1.0) if low - (high - low) <= mark <= high + (high - low)]
    low, high = min([low, *landmarks]), max([high, *landmarks])
    shared = np.union1d(np.linspace(low, high, _THRESHOLDS), landmarks)
    for method, own in zip(baseline.names(methods), scores.swapaxes(0, 1), strict=True):
        best_first, shares = _accumulated(conventions.sign * own, baseline.weights[counted])
        steps = best_first
        if len(steps) > _MOST_STEPS:
            steps = steps[np.searchsorted(shares[1:], np.linspace(0, 1, _MOST_STEPS + 1))]
        # A run counts once the threshold is just worse than it.
        edges = conventions.sign * np.append(best_first[:1], np.nextafter(steps, np.inf))
        thresholds = np.union1d(shared, edges[(low <= edges) & (edges <= high)])
        n_better = np.searchsorted(best_first, conventions.sign * thresholds)
        for threshold, share in zip(thresholds, shares[n_better], strict=True):
            yield {"method": method, "threshold": threshold, "share": share}


def _accumulated(losses: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Runs (scenario, replicate) from the best, and the share of the weight in the first 0, 1, …"""
    ran = ~np.isnan(losses)
    of_runs = (divide(weights, ran.sum(1), 0.0)[:, None] * ran)[ran]
    order = np.argsort(losses[ran])
    running = np.append(0.0, of_runs[order].cumsum())
    return losses[ran][order], divide(running, running[-1])
