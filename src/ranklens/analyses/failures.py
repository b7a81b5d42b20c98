"""Failed runs as a choice: who failed where, and what each way of counting them does."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ranklens.analyses.caveats import (
    if_cut_down,
)
from ranklens.cards import find_card
from ranklens.core.arrays import Bools, Floats, Ints, highest
from ranklens.core.losses import Losses, ranks, winners
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import POLICIES, cells_with_failures, empty_cells
from ranklens.core.stats.search import EVALUATIONS_PER_PATH, first_flips
from ranklens.engine import NOBODY, Baseline
from ranklens.results.choices import BY_POLICY, FAILURE_COUNTS, PENALTIES, Failures
from ranklens.results.columns import labels_at

_FURTHEST_PENALTY = 1e6


def failures(baseline: Baseline) -> Failures | None:
    bench, summaries = baseline.bench, baseline.successes.observed
    counts = bench.failed_runs
    if not counts.any() and not baseline.lacking.any():
        return None
    method, scenario = np.nonzero(counts)
    failing = np.flatnonzero(cells_with_failures(summaries).any(axis=(0, 2)))
    each = 2 * EVALUATIONS_PER_PATH * bench.runs.size
    searched = failing[: baseline.budget.affords(len(failing), each, 4e8, least=0)]
    return Failures(
        counts=FAILURE_COUNTS.of(
            method=labels_at(bench.methods, method),
            scenario=labels_at(bench.scenarios, scenario),
            failed=counts[method, scenario],
            empty=empty_cells(summaries)[scenario, :, method].any(1),
        ),
        policies=BY_POLICY.of_rows(_under_each_policy(baseline)),
        penalties=PENALTIES.of_rows(_penalty_flip(baseline, metric) for metric in searched),
        caveats=if_cut_down("penalties", len(searched), len(failing)),
    )


def _under_each_policy(baseline: Baseline) -> Iterator[dict[str, Any]]:
    for pipeline in baseline.pipeline.variants({"missing": list(POLICIES)}):
        try:
            scores = pipeline.complete_scores()
        except CannotRun:
            continue
        places = ranks(scores, pipeline.recipe.ties)
        for method in np.argsort(places, kind="stable"):
            yield {
                "policy": pipeline.recipe.missing,
                "method": baseline.name(method),
                "score": pipeline.score_sign * scores.value[method],
                "rank": places[method],
            }


def _penalty_flip(baseline: Baseline, metric: int) -> dict[str, Any]:
    """Vary one metric's penalty, from the stated one or else from its worst cell."""
    declared, spec = baseline.pipeline, baseline.bench.specs[metric]
    penalised = declared.under(missing="penalty")
    losses = baseline.successes.observed.loss[:, metric].ravel()
    start = float(np.nan_to_num(baseline.pipeline.penalty[metric, 0], nan=highest(losses)[0]))
    unit = float(np.nanmax(losses) - np.nanmin(losses)) or abs(start) or 1.0
    sign = baseline.pipeline.inputs.directions.sign[metric, 0]
    best, worst = _possible_losses(baseline, metric)
    is_varied = (np.arange(len(baseline.bench.specs)) == metric)[:, None]
    row = {"metric": spec.name, "start": sign * start, "value": None, "below": None, "above": None}
    others = None
    if len(is_varied) > 1:
        try:
            others = declared.given(measured=declared.measured.without(is_varied[..., None])).cells
        except CannotRun:
            return row

    def penalty_at(path: int, t: float) -> float:
        distance = unit * np.expm1(t**2 * np.log(_FURTHEST_PENALTY))
        return float(np.clip(start + (distance if path else -distance), best, worst))

    def winners_at(penalty: float) -> Bools:
        varied = penalised.given(penalty=np.full(is_varied.shape, penalty)).cells
        kept = varied if others is None else others
        cells = Losses(
            np.where(is_varied, varied.value, kept.value),
            np.where(is_varied, varied.size, kept.size),
            None if kept.failed is None else kept.failed & ~is_varied,
        )
        try:
            return winners(declared.given(cells=cells).scores)
        except CannotRun:
            return np.zeros(baseline.n_methods, dtype=bool)

    at_start = winners_at(start)

    def flipped_to(paths: Ints, ts: Floats) -> Ints:
        found = (winners_at(penalty_at(path, t)) for path, t in zip(paths, ts, strict=True))
        return np.array(
            [now.argmax() if now.any() and (now != at_start).any() else NOBODY for now in found]
        )

    cost = baseline.bench.runs.size
    found, _ = first_flips("Searching penalties", flipped_to, 2, cost, halvings=42)
    if np.isnan(found).all() or not at_start.any():
        return row
    path = int(np.nanargmin(found))
    value = penalty_at(path, found[path])
    # A step to either side shows who is first there, past the tie at the flip itself.
    step = 1e-6 * max(unit, abs(value))
    sides = [list(baseline.names(winners_at(value + side * sign * step))) for side in (-1, 1)]
    return row | {"value": sign * float(f"{value:.10g}"), "below": sides[0], "above": sides[1]}


def _possible_losses(baseline: Baseline, metric: int) -> tuple[float, float]:
    """The ends of the card's natural range that the data respect, as losses."""
    spec, values = baseline.bench.specs[metric], baseline.bench.values[:, :, metric]
    if spec.target is not None:
        is_rate = baseline.pipeline.inputs.is_rate[metric]
        return 0.0, max(abs(spec.target), abs(1 - spec.target)) if is_rate else np.inf
    card = find_card(spec.name)
    low, high = -np.inf, np.inf
    if card and card.low is not None and np.nanmin(values) >= card.low:
        low = card.low
    if card and card.high is not None:
        # A share may be given as a percentage.
        high = next((x for x in (card.high, 100 * card.high) if np.nanmax(values) <= x), np.inf)
    ends = sorted(baseline.pipeline.inputs.directions.sign[metric, 0] * np.array([low, high]))
    stated = baseline.pipeline.penalty[metric, 0]
    return float(np.fmin(ends[0], stated)), float(np.fmax(ends[1], stated))
