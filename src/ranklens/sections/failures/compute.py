"""Failed runs as a choice: who failed where, and what each way of counting them does."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from ranklens.checks.challenges import cannot_run
from ranklens.core.arrays import Floats, Ints, highest
from ranklens.core.losses import Losses, leading
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import POLICIES, cells_with_failures, empty_cells
from ranklens.core.stats.search import FINE, FINEST, first_flips
from ranklens.engine import NOBODY, Baseline, Claim, Pipeline
from ranklens.engine.table_properties import natural_range
from ranklens.records.base import Caveat
from ranklens.records.caveats import if_cut_down
from ranklens.records.columns import labels_at
from ranklens.sections.failures.result import FAILURE_COUNTS, PENALTIES, Failures
from ranklens.sections.ranking.compute.tables import best_first
from ranklens.tables.study import TableStudy

_FURTHEST_PENALTY = 1e6
State = Literal["holds", "level", "fails"]


@dataclass(frozen=True)
class ClaimUnderFailures(Caveat):
    holds_by_policy: dict[str, bool]
    # For each metric whose penalty can flip the claim, how it stands just below and just above.
    around_penalty: dict[str, tuple[State, State]]


def failures(study: TableStudy) -> Failures | None:
    baseline, claim = study.baseline, study.claim
    bench, summaries = baseline.bench, baseline.successes.observed
    counts = bench.failed_runs
    if not counts.any() and not baseline.lacking.any():
        return None
    method, scenario = np.nonzero(counts)
    failing = np.flatnonzero(cells_with_failures(summaries).any(axis=(0, 2)))
    each = 2 * FINE.evaluations * max(bench.runs.size, baseline.pipeline.repooling_cost.work // 4)
    searched = failing[: baseline.budget.affords(len(failing), each, 4e8, least=0)]
    penalties = [_penalty_flip(baseline, claim, metric) for metric in searched]
    sides = {row["metric"]: row["states"] for row in penalties if "states" in row}
    by_policy = dict(_under_each_policy(baseline))
    holding = {name: bool(claim.holds(each.scores)) for name, each in by_policy.items()}
    return Failures(
        counts=FAILURE_COUNTS.of(
            method=labels_at(bench.methods, method),
            scenario=labels_at(bench.scenarios, scenario),
            failed=counts[method, scenario],
            empty=empty_cells(summaries)[scenario, :, method].any(1),
        ),
        policies=pl.concat([_ranking(baseline, each) for each in by_policy.values()]),
        penalties=PENALTIES.of_rows(penalties),
        caveats=(
            ClaimUnderFailures(holding, sides),
            *if_cut_down("penalties", len(searched), len(failing)),
        ),
    )


def _under_each_policy(baseline: Baseline) -> Iterator[tuple[str, Pipeline]]:
    for pipeline in baseline.pipeline.variants({"missing": list(POLICIES)}):
        with suppress(CannotRun):
            pipeline.complete_scores()
            yield pipeline.recipe.missing, pipeline


def _ranking(baseline: Baseline, pipeline: Pipeline) -> pl.DataFrame:
    table = best_first(baseline, pipeline.scores, pipeline.reported(pipeline.scores))
    return table.select(pl.lit(pipeline.recipe.missing).alias("policy"), pl.all())


def _penalty_flip(baseline: Baseline, claim: Claim, metric: int) -> dict[str, Any]:
    """Vary one metric's penalty, from the stated one or else from its worst cell."""
    declared, spec = baseline.pipeline, baseline.bench.specs[metric]
    penalised = declared.under(missing="penalty")
    losses = baseline.successes.observed.loss[:, metric].ravel()
    start = float(np.nan_to_num(declared.penalty[metric, 0], nan=highest(losses)[0]))
    unit = float(np.nanmax(losses) - np.nanmin(losses)) or abs(start) or 1.0
    sign = declared.inputs.directions.sign[metric, 0]
    best, worst = _possible_losses(baseline, metric)
    is_varied = (np.arange(len(baseline.bench.specs)) == metric)[:, None]
    row = {"metric": spec.name, "start": sign * start, "value": None, "below": None, "above": None}
    others = declared.given(measured=declared.measured.without(is_varied[..., None]))

    def penalty_at(path: int, t: float) -> float:
        distance = unit * np.expm1(t**2 * np.log(_FURTHEST_PENALTY))
        return float(np.clip(start + (distance if path else -distance), best, worst))

    def with_penalty(penalty: float) -> Pipeline:
        varied = penalised.given(penalty=np.full(is_varied.shape, penalty))
        if len(is_varied) == 1:
            return varied
        cells, kept = varied.cells, others.cells
        return declared.given(
            cells=Losses(
                np.where(is_varied, cells.value, kept.value),
                np.where(is_varied, cells.size, kept.size),
                None if kept.failed is None else kept.failed & ~is_varied,
            )
        )

    def scores_at(penalty: float) -> Losses:
        try:
            return with_penalty(penalty).for_order.scores
        except CannotRun:
            return cannot_run(baseline.n_methods)

    def outcome(scores: Losses) -> object:
        """What a flip changes: the side that a stated claim is on, or else who wins."""
        return bool(claim.flipped(scores)) if claim.stated else leading(scores).tolist()

    at_start = scores_at(start)
    # Beyond the possible losses, a path stays at the same penalty.
    known = {start: at_start}
    if not leading(at_start).any():
        return row
    unflipped = outcome(at_start)

    def flipped_to(paths: Ints, ts: Floats) -> Ints:
        penalties = [penalty_at(path, t) for path, t in zip(paths, ts, strict=True)]
        known.update({penalty: scores_at(penalty) for penalty in penalties if penalty not in known})
        found = (known[penalty] for penalty in penalties)
        flipped = [leading(now).any() and outcome(now) != unflipped for now in found]
        return np.where(np.array(flipped), claim.closest_rival, NOBODY)

    cost = baseline.bench.runs.size
    found, _ = first_flips("Searching penalties", flipped_to, 2, cost, FINEST)
    if np.isnan(found).all():
        return row
    path = int(np.nanargmin(found))
    value = penalty_at(path, found[path])
    # A step to either side shows who is first there, past the tie at the flip itself.
    step = 1e-6 * max(unit, abs(value))
    below, above = (scores_at(value + side * sign * step) for side in (-1, 1))
    return row | {
        "value": sign * float(f"{value:.10g}"),
        "below": list(baseline.names(leading(below))),
        "above": list(baseline.names(leading(above))),
        "states": (_state(claim, below), _state(claim, above)),
    }


def _state(claim: Claim, scores: Losses) -> State:
    if claim.holds(scores):
        return "holds"
    return "level" if (claim.gaps(scores) < 0).sum() < claim.within else "fails"


def _possible_losses(baseline: Baseline, metric: int) -> tuple[float, float]:
    """The best and the worst that a penalty could sensibly be."""
    spec = baseline.bench.specs[metric]
    if spec.target is not None:
        is_rate = baseline.pipeline.inputs.is_rate[metric]
        return 0.0, max(abs(spec.target), abs(1 - spec.target)) if is_rate else np.inf
    sign = baseline.pipeline.inputs.directions.sign[metric, 0]
    ends = sorted(sign * np.array(natural_range(baseline, metric)))
    stated = baseline.pipeline.penalty[metric, 0]
    return float(np.fmin(ends[0], stated)), float(np.fmax(ends[1], stated))
