"""Rank sets, intervals and the subject's tests, as a result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from ranklens.analyses.caveats import (
    if_cut_down,
)
from ranklens.analyses.noise.replicates import replicate_noise
from ranklens.analyses.noise.tests import Noise, scenario_noise
from ranklens.core.arrays import divide
from ranklens.core.losses import TOLERANCE
from ranklens.core.stats.inference import rank_sets
from ranklens.engine import Baseline, Claim
from ranklens.results.base import Caveat
from ranklens.results.noise import INTERVALS, RANK_SETS, RIVAL_TESTS, Over, RankSets, Uncertainty

_MOST_PAIRS = 4e6
_FEWEST_UNITS = 6


@dataclass(frozen=True)
class Doubt(Caveat):
    """A reason why the confidence level may not be met, with the number that it concerns."""

    reason: Literal[
        "few_units", "uneven_weights", "no_mean", "few_runs", "single_runs", "skew", "refusals"
    ]
    number: float = 0
    out_of: int = 0


def uncertainty(baseline: Baseline, claim: Claim) -> Uncertainty:
    return Uncertainty(
        resample=baseline.plan.data.resample,
        replicates=over_units(baseline, claim, "replicates"),
        scenarios=over_units(baseline, claim, "scenarios"),
    )


def over_units(baseline: Baseline, claim: Claim, over: Over) -> RankSets | None:
    """None if there are not two of these units."""
    n, level, budget = baseline.n_methods, baseline.plan.checks.level, baseline.budget
    rows = baseline.order[: budget.affords(n, n, _MOST_PAIRS, budget.top)]
    noise = (scenario_noise if over == "scenarios" else replicate_noise)(baseline, rows)
    if noise is None:
        return None
    low, high = rank_sets(noise.gaps, noise.p, rows, level)
    own = np.s_[int(np.argmax(rows == claim.subject)), claim.rivals]
    tried = noise.resamples[1]
    return RankSets(
        level=level,
        units=noise.n_units,
        estimator="bootstrap" if tried else "jackknife",
        rank_sets=RANK_SETS.of(method=baseline.names(rows), low=low, high=high),
        possible_winners=baseline.names(rows[low == 1]),
        intervals=_intervals(baseline, noise),
        winner_tests=RIVAL_TESTS.of(
            rival=baseline.names(claim.rivals),
            lead=noise.gaps[own],
            se=noise.se[own],
            p_value=noise.p[own],
        ),
        caveats=(
            *_doubts(baseline, claim, over, noise),
            *(if_cut_down("noise_resamples", tried, budget.resamples, over) if tried else ()),
            *if_cut_down("rank_sets", len(rows), n, over),
        ),
    )


def _intervals(baseline: Baseline, noise: Noise) -> pl.DataFrame:
    from scipy.special import stdtrit

    declared, order = baseline.pipeline, baseline.order
    critical = stdtrit(noise.df, (1 + baseline.plan.checks.level) / 2)
    reach = critical * np.hypot.reduce(noise.deviations, axis=0)
    ends = declared.score_sign * declared.pooled.value + np.array([[-1], [1]]) * reach
    if declared.pool.in_logs:
        ends = np.exp(np.minimum(ends, 700))
    return INTERVALS.of(
        method=baseline.names(order),
        score=declared.score_sign * baseline.scores.value[order],
        low=ends[0, order],
        high=ends[1, order],
    )


def _doubts(baseline: Baseline, claim: Claim, over: Over, noise: Noise) -> Iterator[Doubt]:
    if over == "scenarios":
        effective = round(1 / (baseline.weights**2).sum(), 6)
        if noise.n_units < _FEWEST_UNITS:
            yield Doubt("few_units", noise.n_units)
        elif effective < _FEWEST_UNITS:
            yield Doubt("uneven_weights", effective)
        if not baseline.pipeline.pool.linear:
            yield Doubt("no_mean")
    else:
        n = baseline.pipeline.runs.n[baseline.counted, :, : baseline.n_methods]
        if (typical := int(np.median(n[n > 0]))) < _FEWEST_UNITS:
            yield Doubt("few_runs", typical)
        if single := int((n == 1).sum()):
            yield Doubt("single_runs", single)
    used, tried = noise.resamples
    if not tried and _strongly_skewed(baseline, claim, noise):
        yield Doubt("skew")
    if used < tried:
        yield Doubt("refusals", tried - used, tried)


def _strongly_skewed(baseline: Baseline, claim: Claim, noise: Noise) -> bool:
    """For the runner-up or half the leaders, and with too few units to average it away."""
    rivals = claim.rivals[: baseline.budget.top - 1]
    gaps = noise.deviations[:, rivals] - noise.deviations[:, [claim.subject]]
    length = np.hypot.reduce(gaps, axis=0)
    varies = length > TOLERANCE * np.abs(baseline.scores.size[rivals])
    of_mean = np.abs((divide(gaps, length, 0.0) ** 3).sum(0)) * varies
    strong = (of_mean * np.sqrt(noise.n_units) > 1.5) & (of_mean > 0.2)
    return bool(strong[0] or strong.mean() >= 0.5)
