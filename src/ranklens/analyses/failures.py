"""Failed runs as a choice: who failed where, and what each way of counting them does."""

from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses.ranking import labels_at
from ranklens.analyses.results import Result, Table, columns
from ranklens.cards import find_card
from ranklens.core.arrays import Bools, Floats, Ints, highest
from ranklens.core.losses import Losses, ranks, winners
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import POLICIES, cells_with_failures, empty_cells
from ranklens.core.stats.search import EVALUATIONS_PER_PATH, first_flips
from ranklens.engine import Pipeline
from ranklens.findings import info

_FURTHEST_PENALTY = 1e6


class Failures(Result):
    counts: Annotated[Table, columns(method=str, scenario=str, failed=int, empty=bool)]
    policies: Annotated[Table, columns(policy=str, method=str, score=float, rank=float)]
    # The nearest penalty to `start` at which the winners change, and the winners on either side.
    # For a metric with a target, it is a distance from the target.
    penalties: Annotated[
        Table, columns(metric=str, start=float, value=float, below=list[str], above=list[str])
    ]


def failures(pipeline: Pipeline) -> Failures | None:
    bench, summaries = pipeline.bench, pipeline.declared.summaries
    counts = bench.failed_runs
    if not counts.any():
        return None
    method, scenario = np.nonzero(counts)
    rows, leaders = [], {}
    for policy in POLICIES:
        recipe = pipeline.recipe.but(missing=policy)
        try:
            scores = pipeline.run(recipe).scores
        except CannotRun:
            continue
        places = ranks(scores, recipe.ties)
        leaders[policy] = pipeline.names(places == places.min())
        shown = pipeline.score_sign(recipe) * scores.value
        rows += [
            {"policy": policy, "method": bench.methods[m], "score": shown[m], "rank": places[m]}
            for m in np.argsort(places, kind="stable")
        ]
    failing = np.flatnonzero(cells_with_failures(summaries).any(axis=(0, 2)))
    each = 2 * EVALUATIONS_PER_PATH * summaries.loss.size
    searched = failing[: pipeline.affordable(len(failing), each, 2e8)]
    penalties = [_penalty_flip(pipeline, metric) for metric in searched]
    limit = (
        f"Penalties were searched for {len(searched)} of {len(failing)} metrics. --full does all."
    )
    return Failures.model_validate(
        {
            "counts": {
                "method": labels_at(bench.methods, method),
                "scenario": labels_at(bench.scenarios, scenario),
                "failed": counts[method, scenario],
                "empty": empty_cells(summaries)[scenario, :, method].any(1),
            },
            "policies": rows,
            "penalties": penalties,
            "statements": _statements(int(counts.sum()), leaders, penalties),
            "findings": [info("cut_down", limit)] if len(searched) < len(failing) else [],
        }
    )


def _penalty_flip(pipeline: Pipeline, metric: int) -> dict[str, Any]:
    """Vary one metric's penalty, from the stated one or else from its worst cell."""
    recipe, stages, spec = pipeline.recipe, pipeline.declared, pipeline.bench.specs[metric]
    penalised = recipe.but(missing="penalty")
    losses = stages.summaries.loss[:, metric].ravel()
    start = float(np.nan_to_num(pipeline.penalty[metric, 0], nan=highest(losses)[0]))
    unit = float(np.nanmax(losses) - np.nanmin(losses)) or abs(start) or 1.0
    sign = pipeline.directions.sign[metric, 0]
    best, worst = _possible_losses(pipeline, metric)
    is_varied = (np.arange(len(pipeline.bench.specs)) == metric)[:, None]
    row = {"metric": spec.name, "start": sign * start, "value": None, "below": None, "above": None}
    row["what"] = spec.name if spec.target is None else f"distance from the {spec.name} target"
    others = None
    if len(is_varied) > 1:
        try:
            others = pipeline.fill(recipe, stages.summaries.without(is_varied))
        except CannotRun:
            return row

    def penalty_at(path: int, t: float) -> float:
        distance = unit * np.expm1(t**2 * np.log(_FURTHEST_PENALTY))
        return float(np.clip(start + (distance if path else -distance), best, worst))

    def winners_at(penalty: float) -> Bools:
        varied = pipeline.fill(penalised, stages.summaries, np.full(is_varied.shape, penalty))
        kept = varied if others is None else others
        cells = Losses(
            np.where(is_varied, varied.value, kept.value),
            np.where(is_varied, varied.size, kept.size),
            None if kept.failed is None else kept.failed & ~is_varied,
        )
        try:
            scaled = pipeline.scale(recipe, cells, stages.summaries.references)
            return winners(pipeline.pool(recipe, pipeline.combined(recipe, scaled)))
        except CannotRun:
            return np.zeros(len(pipeline.order), dtype=bool)

    at_start = winners_at(start)

    def flipped(paths: Ints, ts: Floats) -> Bools:
        found = (winners_at(penalty_at(path, t)) for path, t in zip(paths, ts, strict=True))
        return np.array([now.any() and (now != at_start).any() for now in found])

    found = first_flips("Searching penalties", flipped, 2, stages.cells.value.size, halvings=42)
    if np.isnan(found).all() or not at_start.any():
        return row
    path = int(np.nanargmin(found))
    value = penalty_at(path, found[path])
    # A step to either side shows who is first there, past the tie at the flip itself.
    step = 1e-6 * max(unit, abs(value))
    sides = [list(pipeline.names(winners_at(value + side * sign * step))) for side in (-1, 1)]
    return row | {"value": sign * float(f"{value:.10g}"), "below": sides[0], "above": sides[1]}


def _possible_losses(pipeline: Pipeline, metric: int) -> tuple[float, float]:
    """The ends of the card's natural range that the data respect, as losses."""
    spec, values = pipeline.bench.specs[metric], pipeline.bench.values[:, :, metric]
    if spec.target is not None:
        is_rate = np.isin(values[~np.isnan(values)], (0, 1)).all()
        return 0.0, max(abs(spec.target), abs(1 - spec.target)) if is_rate else np.inf
    card = find_card(spec.name)
    low, high = -np.inf, np.inf
    if card and card.low is not None and np.nanmin(values) >= card.low:
        low = card.low
    if card and card.high is not None:
        # A share may be given as a percentage.
        high = next((x for x in (card.high, 100 * card.high) if np.nanmax(values) <= x), np.inf)
    ends = sorted(pipeline.directions.sign[metric, 0] * np.array([low, high]))
    stated = pipeline.penalty[metric, 0]
    return float(np.fmin(ends[0], stated)), float(np.fmax(ends[1], stated))


def _statements(
    n_failed: int, leaders: dict[str, tuple[str, ...]], penalties: list[dict[str, Any]]
) -> list[str]:
    by_winners: dict[tuple[str, ...], list[str]] = {}
    for policy, names in leaders.items():
        by_winners.setdefault(names, []).append(policy)
    outcomes = "; ".join(
        f"{phrases.first_place(names)} under {phrases.listing(policies)}"
        for names, policies in by_winners.items()
    )
    statements = [f"With {phrases.count(n_failed, 'failed run')}, {outcomes}."]
    statements += [
        f"If a failed run's {row['what']} counts as just under {phrases.number(row['value'])}, "
        f"{phrases.first_place(row['below'])}; just over, {phrases.first_place(row['above'])} "
        "(the nearest such value that a search found)."
        for row in penalties
        if row["below"] and row["above"]
    ][:3]
    if all(row["value"] is None for row in penalties):
        statements.append("No one penalty value was found at which the winner flips (by search).")
    return statements
