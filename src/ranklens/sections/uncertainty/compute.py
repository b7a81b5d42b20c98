"""Rank sets, intervals and the subject's tests, as a result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, cast

import numpy as np
import polars as pl

from ranklens.checks.study import Study
from ranklens.core.arrays import Ints, divide
from ranklens.core.losses import Losses, ranks
from ranklens.core.stats.inference import could_be_first, of_rivals, own_ranks, rank_sets
from ranklens.engine import Baseline
from ranklens.engine.sample import ScenarioSample
from ranklens.engine.table_properties import natural_range
from ranklens.inference.assumptions import Over
from ranklens.inference.cells import CellNoise
from ranklens.inference.designs import DESIGNS, FEWEST_UNITS, INDEPENDENT
from ranklens.inference.pairs import PairTests
from ranklens.records.base import Caveat
from ranklens.records.caveats import if_cut_down
from ranklens.sections.uncertainty.result import (
    INTERVALS,
    LARGE_BOARD,
    RANK_SETS,
    RIVAL_TESTS,
    RankSets,
    Uncertainty,
)
from ranklens.tables.study import TableStudy
from ranklens.votes.noise import MOST_FOR_JACKKNIFE
from ranklens.votes.study import VoteStudy


@dataclass(frozen=True)
class ConfidenceCaveat(Caveat):
    """A reason why the confidence level may not be met, with the number that it concerns."""

    reason: Literal["few_units", "uneven_weights", "no_mean", "few_runs", "single_runs", "refusals"]
    number: float = 0
    out_of: int = 0


def uncertainty(study: Study) -> Uncertainty:
    return Uncertainty(
        resample="votes" if study.kind == "votes" else study.board.plan.data.resample,
        replicates=over_units(study, "replicates"),
        scenarios=over_units(study, "scenarios"),
        votes=over_units(study, "votes"),
    )


def over_units(study: Study, over: Over) -> RankSets | None:
    """None if this kind of noise cannot be measured."""
    tests = study.noise.over(over)
    if tests is None:
        return None
    board, claim, rows = study.board, study.claim, tests.rows
    confidence, methods = board.plan.checks.level, board.names(rows)
    low, high = board.holding_ranks(rows, *rank_sets(tests.gaps, tests.p, rows, confidence))
    p_ahead, p_behind = (of_rivals(p, rows) for p in (tests.p_beyond(), tests.p_behind()))
    own_low, own_high = board.holding_ranks(rows, *own_ranks(p_ahead, p_behind, confidence))
    # Holm's last steps can part a pair that a method's own tests do not.
    own_low, own_high = np.maximum(own_low, low), np.minimum(own_high, high)
    of_subject = np.s_[tests.row_of(claim.subject), claim.rivals]
    if isinstance(study, TableStudy):
        own = _of_a_table(study, over, tests, own_high - own_low + 1)
    else:
        own = _of_votes(cast(VoteStudy, study), tests)
    own["caveats"] += study.cut_from_tests(over)
    own["caveats"] += if_cut_down("rank_sets", len(rows), board.n_methods, over)
    support = study.noise.support(tests)
    return RankSets(
        level=confidence,
        units=tests.plain.n_units,
        rank_sets=RANK_SETS.of(method=methods, low=low, high=high),
        own_ranks=RANK_SETS.of(method=methods, low=own_low, high=own_high),
        possible_winners=board.names(rows[could_be_first(p_behind, confidence)]),
        winner_tests=RIVAL_TESTS.of(
            rival=board.names(claim.rivals),
            lead=tests.gaps[of_subject],
            se=tests.se[of_subject],
            p_value=tests.p[of_subject],
        ),
        assumed=tests.assumed,
        holds_unless=support.unless,
        holds_if_independent={DESIGNS[name].ruled_out_by for name in support.unless}
        == {INDEPENDENT},
        **own,
    )


def _of_votes(study: VoteStudy, tests: PairTests) -> dict[str, Any]:
    board, order = study.board, study.board.order
    rating, reach = board.shown_scores[order], study.vote_tests.reach_of_ratings()[order]
    has_jackknife = study.vote_tests.plain.clusters and tests.plain.n_units <= MOST_FOR_JACKKNIFE
    return {
        "estimator": "jackknife" if has_jackknife else "sandwich",
        "intervals": INTERVALS.of(
            method=board.names(order), score=rating, low=rating - reach, high=rating + reach
        ),
        "caveats": (),
    }


def _of_a_table(study: TableStudy, over: Over, tests: PairTests, widths: Ints) -> dict[str, Any]:
    """`widths` are those of the methods' own ranges of ranks."""
    baseline, tried = study.baseline, tests.plain.resamples[1]
    holds = study.noise.support(tests).outcome == "holds"
    return {
        "estimator": "bootstrap" if tried else "jackknife",
        "spans": _spans(baseline, widths if over == "scenarios" else None),
        "intervals": _intervals(baseline, tests),
        "disasters_to_undo": _disasters_to_undo(study, over, tests) if holds else None,
        "caveats": tuple(_doubts(study, over, tests)),
    }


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


def _disasters_to_undo(study: TableStudy, over: Over, tests: PairTests) -> int | None:
    """Each is a unit of average weight, on which the rivals do as well as they do on average."""
    baseline, claim = study.baseline, study.claim
    worst = _worst_possible_loss(baseline)
    has_units = over == "scenarios" or baseline.bench.n_replicates > 1
    if worst is None or not has_units:
        return None
    leads = tests.gaps[tests.row_of(claim.subject), claim.rivals]
    cost_of_one = worst - baseline.scores.value[claim.rivals]
    needed = tests.plain.n_units * divide(leads, np.maximum(cost_of_one, 0), np.inf)
    enough = np.sort(np.where(leads > 0, needed, 0))[claim.within - 1]
    return max(1, int(np.ceil(enough - 1e-9))) if np.isfinite(enough) else None


def _worst_possible_loss(baseline: Baseline) -> float | None:
    """None unless the score is the plain mean of one metric that has a worst value."""
    declared, metric = baseline.pipeline, baseline.bench.specs[0]
    is_mean = declared.pool.averages_losses and declared.statistics[0].smooth
    if not (declared.unscaled and is_mean) or metric.target is not None:
        return None
    low, high = natural_range(baseline, 0)
    worst = -low if metric.better == "higher" else high
    return worst if np.isfinite(worst) else None
