"""Rank sets, intervals and the subject's tests, as a result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from ranklens.core.arrays import Ints
from ranklens.core.losses import Losses, ranks
from ranklens.core.stats.inference import could_be_first, of_rivals, own_ranks, rank_sets
from ranklens.engine import Baseline
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.assumptions import Over
from ranklens.inference.cells import CellNoise
from ranklens.inference.designs import DESIGNS, FEWEST_UNITS, INDEPENDENT
from ranklens.inference.pairs import PairTests
from ranklens.records.base import Caveat
from ranklens.records.caveats import if_cut_down
from ranklens.sections.uncertainty.compute.disasters import disasters_to_undo
from ranklens.sections.uncertainty.result import (
    INTERVALS,
    LARGE_BOARD,
    RANK_SETS,
    RIVAL_TESTS,
    RankSets,
    Uncertainty,
)
from ranklens.tables.study import TableStudy


@dataclass(frozen=True)
class ConfidenceCaveat(Caveat):
    """A reason why the confidence level may not be met, with the number that it concerns."""

    reason: Literal["few_units", "uneven_weights", "no_mean", "few_runs", "single_runs", "refusals"]
    number: float = 0
    out_of: int = 0


def uncertainty(study: TableStudy) -> Uncertainty:
    return Uncertainty(
        resample=study.baseline.plan.data.resample,
        replicates=over_units(study, "replicates"),
        scenarios=over_units(study, "scenarios"),
    )


def over_units(study: TableStudy, over: Over) -> RankSets | None:
    """None if this kind of noise cannot be measured."""
    tests = study.noise.over(over)
    if tests is None:
        return None
    baseline, claim, rows = study.baseline, study.claim, tests.rows
    level, methods = baseline.plan.checks.level, baseline.names(rows)
    low, high = baseline.holding_ranks(rows, *rank_sets(tests.gaps, tests.p, rows, level))
    p_ahead, p_behind = (of_rivals(p, rows) for p in (tests.p_beyond(), tests.p_behind()))
    own_low, own_high = baseline.holding_ranks(rows, *own_ranks(p_ahead, p_behind, level))
    # Holm's last steps can part a pair that a method's own tests do not.
    own_low, own_high = np.maximum(own_low, low), np.minimum(own_high, high)
    of_subject = np.s_[tests.row_of(claim.subject), claim.rivals]
    tried = tests.plain.resamples[1]
    support = study.noise.support(tests)
    return RankSets(
        level=level,
        units=tests.plain.n_units,
        estimator="bootstrap" if tried else "jackknife",
        rank_sets=RANK_SETS.of(method=methods, low=low, high=high),
        own_ranks=RANK_SETS.of(method=methods, low=own_low, high=own_high),
        spans=_spans(baseline, own_high - own_low + 1 if over == "scenarios" else None),
        possible_winners=baseline.names(rows[could_be_first(p_behind, level)]),
        intervals=_intervals(baseline, tests),
        winner_tests=RIVAL_TESTS.of(
            rival=baseline.names(claim.rivals),
            lead=tests.gaps[of_subject],
            se=tests.se[of_subject],
            p_value=tests.p[of_subject],
        ),
        assumed=tests.assumed,
        holds_unless=support.unless,
        holds_if_independent={DESIGNS[name].ruled_out_by for name in support.unless}
        == {INDEPENDENT},
        disasters_to_undo=disasters_to_undo(study, over, tests)
        if support.outcome == "holds"
        else None,
        caveats=(
            *_doubts(study, over, tests),
            *(
                if_cut_down("noise_resamples", tried, baseline.budget.resamples, over)
                if tried
                else ()
            ),
            *if_cut_down("rank_sets", len(rows), baseline.n_methods, over),
            *if_cut_down("shared_readings", *study.table_tests.n_readings.get(over, (0, 0)), over),
        ),
    )


def _spans(baseline: Baseline, widths: Ints | None) -> pl.DataFrame:
    """Empty unless the median method's range of ranks covers over half of a large board."""
    n, order = baseline.n_methods, baseline.order
    if widths is None or n <= LARGE_BOARD or np.median(widths) <= n / 2:
        return RANK_SETS.of_rows([])
    places = ranks(baseline.pipeline.combined[baseline.counted], "min")[:, order]
    best, worst = (ends.reduce(places).astype(int) for ends in (np.fmin, np.fmax))
    return RANK_SETS.of(method=baseline.names(order), low=best, high=worst)


def _intervals(baseline: Baseline, tests: PairTests) -> pl.DataFrame:
    """Each score's t interval."""
    declared, order = baseline.pipeline, baseline.order
    reach = tests.reach_of_scores(baseline.plan.checks.level)
    pooled = Losses.of(declared.pooled.value + np.array([[-1], [1]]) * reach)
    ends = np.sort(declared.shown(declared.given(pooled=pooled).scores.value), axis=0)
    return INTERVALS.of(
        method=baseline.names(order),
        score=baseline.shown_scores[order],
        low=ends[0, order],
        high=ends[1, order],
    )


def _doubts(study: TableStudy, over: Over, tests: PairTests) -> Iterator[ConfidenceCaveat]:
    baseline = study.baseline
    if over == "scenarios":
        sample = ScenarioSample.of(baseline)
        if sample.n_units < FEWEST_UNITS:
            yield ConfidenceCaveat("few_units", sample.n_units)
        elif sample.effective_size() < FEWEST_UNITS:
            yield ConfidenceCaveat("uneven_weights", sample.effective_size())
        if not baseline.pipeline.pool.linear:
            yield ConfidenceCaveat("no_mean")
    else:
        cells = CellNoise(baseline)
        n = cells.n_runs[baseline.counted]
        if cells.has_replicates and (typical := int(np.median(n[n > 1]))) < FEWEST_UNITS:
            yield ConfidenceCaveat("few_runs", typical)
        if cells.n_unseen:
            yield ConfidenceCaveat("single_runs", cells.n_unseen)
    used, tried = min(each.resamples for each in tests.estimates)
    if used < tried:
        yield ConfidenceCaveat("refusals", tried - used, tried)
