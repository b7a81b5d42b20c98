"""Which methods got worse. Half of the error rate goes to whole methods, and half to cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Bools, Floats, average, divide, zero_filled
from ranklens.core.losses import zeroed
from ranklens.core.stages.cells import Runs
from ranklens.core.stats.inference import holm
from ranklens.core.stats.two_samples import CellErrors, p_of_increase
from ranklens.inference.assumptions import Assumption
from ranklens.inference.table import pair_tests
from ranklens.records.base import Caveat, Names
from ranklens.records.caveats import if_cut_down
from ranklens.records.columns import labels_at
from ranklens.releases.compute.cells import SharedCells, runs_of
from ranklens.releases.compute.drift import beyond_drift
from ranklens.releases.compute.failure_tests import failure_tests
from ranklens.releases.compute.selves import both_selves
from ranklens.releases.result import WORSE

_MOST_TELLING_FIRST = ("lost", "slower", "overall", "failed", "cell", "untested")


@dataclass(frozen=True)
class MayBeWorse(Caveat):
    """These methods got worse under the plain design, but not under all of the others."""

    methods: Names
    unless: tuple[Assumption, ...]


@dataclass(frozen=True)
class MayBeDrift(Caveat):
    """The runs of these methods are slower, but by no more than a sitting may drift."""

    methods: Names
    # Empty if only the methods as a whole are.
    scenarios: Names


@dataclass(frozen=True)
class Regressions:
    table: pl.DataFrame
    caveats: tuple[Caveat, ...] = ()


def regressions(cells: SharedCells) -> Regressions:
    found = _allowing_for_drift(_by_the_runs(cells), beyond_drift(cells))
    old, new = pl.col("old"), pl.col("new")
    relative = ((new - old).abs() / pl.max_horizontal(old.abs(), new.abs())).round(12)
    reason = pl.col("reason").cast(pl.Enum(_MOST_TELLING_FIRST))
    return replace(found, table=found.table.sort(reason, -relative, "method", "scenario", "metric"))


def _allowing_for_drift(found: Regressions, timed: pl.DataFrame) -> Regressions:
    """What the runs say of a single sitting, and of any mean that includes it, is only a doubt."""
    keys = ["method", "scenario", "metric"]
    by_failures = pl.col("reason").is_in(["lost", "failed"])
    failing, tested = found.table.filter(by_failures), found.table.filter(~by_failures)
    slower = timed.drop_nulls("reason").join(failing.filter(reason="lost"), keys, "anti")
    covered = pl.concat([timed, timed.with_columns(scenario=None)], how="vertical_relaxed")
    kept = tested.join(covered, keys, "anti", nulls_equal=True)
    in_doubt = tested.join(kept, keys, "anti", nulls_equal=True).join(slower, "method", "anti")
    caveats = found.caveats
    if len(in_doubt):
        methods, scenarios = (tuple(in_doubt[x].drop_nulls().unique().sort()) for x in keys[:2])
        caveats += (MayBeDrift(methods, scenarios),)
    return Regressions(pl.concat([failing, slower, kept]), caveats)


def _by_the_runs(cells: SharedCells) -> Regressions:
    checks = cells.new.plan.checks
    alpha, margin = (1 - checks.level) / 2, checks.equivalence
    in_both, is_lost = ~np.isnan(cells.was.raw) & ~np.isnan(cells.now.raw), cells.is_lost
    is_worse = cells.is_revised & ~is_lost & (_excess(cells.was, cells.now, margin) > 0)
    was, now = runs_of(cells.old, cells.new, summary="mean")
    before, after = _sample(was, cells.old), _sample(now, cells.new)
    has_noise = (in_both & (before.shows_noise | after.shows_noise)).any(axis=(0, 1))
    failures = failure_tests(cells.old_counts, cells.new_counts, alpha)
    n_tests = in_both.sum() + np.isfinite(failures.of_cells).sum()
    p = np.minimum(p_of_increase(before, after, _excess(was, now, margin)) * n_tests, 1)
    p_failed = failures.of_cells * n_tests
    # A method none of whose results is worse cannot have got worse overall.
    declined = cells.is_revised & (_excess(cells.was, cells.now, 0) > 0)
    candidates = np.asarray(declined.any(0) & has_noise)
    n_tested = int((in_both.any(0) & has_noise).sum())
    overall = _overall(cells, in_both, candidates, n_tested, failures.of_methods, alpha)
    table = pl.concat(
        [
            _of_cells(cells, is_lost, "lost"),
            _of_cells(cells, ~is_lost & (p_failed <= alpha), "failed", p_failed),
            overall.table,
            _of_cells(cells, is_worse & has_noise & (p <= alpha), "cell", p),
            _of_cells(cells, is_worse & ~has_noise, "untested"),
        ]
    )
    return Regressions(table, overall.caveats)


def _excess(was: Runs, now: Runs, margin: float) -> Floats:
    """By how much more than the margin each cell's loss rose."""
    return zeroed(now.observed.loss - was.observed.loss - margin, np.fmax(was.size, now.size))


def _sample(runs: Runs, bench: Benchmark) -> CellErrors:
    of_runs = zeroed(zero_filled(runs.standard_errors()), runs.size)
    if bench.errors is None:
        return CellErrors(runs.n, of_runs, np.zeros(of_runs.shape), np.full(of_runs.shape, np.inf))
    errors = np.where(runs.succeeded, bench.errors.transpose(1, 2, 0, 3), np.nan)
    # Runs that are scored on the same items do not lessen the noise of those items.
    n_samples = runs.n if bench.items is None else np.minimum(runs.n, 1)
    reported = np.sqrt(divide(zero_filled(average(errors**2)[..., 0]), n_samples, 0.0))
    df = np.full(of_runs.shape, np.inf)
    if bench.error_df is not None:
        df = np.fmin(df, np.fmin.reduce(bench.error_df, axis=-1).transpose(1, 2, 0))
    return CellErrors(runs.n, of_runs, reported, np.maximum(df, 1))


def _of_cells(
    cells: SharedCells, where: Bools, reason: str, p: Floats | None = None
) -> pl.DataFrame:
    at = scenario, metric, method = np.nonzero(where)
    old, new = cells.was.raw[at], cells.now.raw[at]
    if reason == "failed":
        old, new = (x.failed[at] / x.runs[at] for x in (cells.old_counts, cells.new_counts))
    return WORSE.of(
        method=labels_at(cells.methods, method),
        scenario=labels_at(cells.scenarios, scenario),
        metric=labels_at(cells.metrics, metric),
        reason=[reason] * len(method),
        old=old,
        new=new,
        p_value=np.full(len(method), np.nan) if p is None else p[at],
    )


def _overall(
    cells: SharedCells,
    in_both: Bools,
    candidates: Bools,
    n_tested: int,
    p_failed: Floats,
    alpha: float,
) -> Regressions:
    """Each old self against its new self. `candidates` and `p_failed` are (metric, method)."""
    n_tests = n_tested + int(np.isfinite(p_failed).sum())
    rows = list(_tests_of_selves(cells, in_both, candidates, alpha / max(n_tests, 1)))
    rows += _failing_more(cells, p_failed, alpha)
    if not rows:
        return Regressions(WORSE.of_rows(()))
    p, plain = (holm(np.array([row[key] for row in rows]), n_tests) for key in ("p_value", "plain"))
    table = WORSE.of_rows(rows).with_columns(p_value=p).filter(p <= alpha)
    in_doubt = [rows[at] for at in np.flatnonzero((plain <= alpha) & (p > alpha))]
    unless = tuple(dict.fromkeys(design for row in in_doubt for design in row["unless"]))
    methods = tuple(dict.fromkeys(row["method"] for row in in_doubt))
    doubts = (MayBeWorse(methods, unless),) if methods and unless else ()
    wanted = cells.new.plan.audit.resamples
    fewest = min(row["resamples"] or wanted for row in rows)
    cut = if_cut_down("noise_resamples", fewest, wanted, "replicates")
    return Regressions(table, (*doubts, *cut))


def _failing_more(cells: SharedCells, p: Floats, alpha: float) -> Iterator[dict[str, Any]]:
    counts = cells.old_counts, cells.new_counts
    have_runs = (counts[0].runs > 0) & (counts[1].runs > 0)
    for metric, method in np.argwhere(p <= alpha).tolist():
        at = have_runs[:, metric, method], metric, method
        old, new = (each.failed[at].sum() / each.runs[at].sum() for each in counts)
        yield {
            "method": cells.methods[method],
            "scenario": None,
            "metric": cells.metrics[metric],
            "reason": "failed",
            "old": old,
            "new": new,
            "p_value": p[metric, method],
            "plain": p[metric, method],
            "resamples": None,
            "unless": [],
        }


def _tests_of_selves(
    cells: SharedCells, in_both: Bools, candidates: Bools, strictest: float
) -> Iterator[dict[str, Any]]:
    margin = cells.new.plan.checks.equivalence
    for metric, method in np.argwhere(candidates).tolist():
        scenarios = np.flatnonzero(in_both[:, metric, method])
        selves = both_selves(cells, method, scenarios, metric)
        if selves is None or selves.places[0] >= selves.places[1]:
            continue
        if (tests := pair_tests(selves, "replicates", np.array([0]))) is None:
            continue
        by_design = {name: tests.under([name]).p_beyond(margin)[0, 1] for name in tests.designs}
        yield {
            "method": cells.methods[method],
            "scenario": None,
            "metric": cells.metrics[metric],
            "reason": "overall",
            "old": selves.shown_scores[0],
            "new": selves.shown_scores[1],
            "p_value": tests.p_beyond(margin)[0, 1],
            "plain": tests.under().p_beyond(margin)[0, 1],
            "resamples": tests.plain.resamples[1],
            "unless": [name for name, p in by_design.items() if p > strictest],
        }
