"""What the rank sets of a table have beyond those of any study."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from ranklens.core.arrays import Ints
from ranklens.core.losses import Losses, ranks
from ranklens.engine import Baseline
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.assumptions import Over
from ranklens.inference.cells import CellNoise
from ranklens.inference.designs import FEWEST_UNITS
from ranklens.inference.pairs import PairTests
from ranklens.records.base import Caveat
from ranklens.records.caveats import if_cut_down
from ranklens.sections.uncertainty.compute.disasters import disasters_to_undo
from ranklens.sections.uncertainty.result import INTERVALS, LARGE_BOARD, RANK_SETS
from ranklens.tables.study import TableStudy


@dataclass(frozen=True)
class ConfidenceCaveat(Caveat):
    """A reason why the confidence level may not be met, with the number that it concerns."""

    reason: Literal["few_units", "uneven_weights", "no_mean", "few_runs", "single_runs", "refusals"]
    number: float = 0
    out_of: int = 0


def of_a_table(study: TableStudy, over: Over, tests: PairTests, widths: Ints) -> dict[str, Any]:
    """`widths` are those of the methods' own ranges of ranks."""
    baseline, tried = study.baseline, tests.plain.resamples[1]
    holds = study.noise.support(tests).outcome == "holds"
    resamples = if_cut_down("noise_resamples", tried, baseline.budget.resamples, over)
    return {
        "estimator": "bootstrap" if tried else "jackknife",
        "spans": _spans(baseline, widths if over == "scenarios" else None),
        "intervals": _intervals(baseline, tests),
        "disasters_to_undo": disasters_to_undo(study, over, tests) if holds else None,
        "caveats": (
            *_doubts(study, over, tests),
            *(resamples if tried else ()),
            *if_cut_down("overlaps", *study.table_tests.n_overlaps.get(over, (0, 0)), over),
        ),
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
