"""The nearest value of each fixed anchor at which the winner flips."""

from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses.results import Result, Table, columns, exactness
from ranklens.core.arrays import Bools, Floats, Ints, divide, weigh, zero_filled
from ranklens.core.losses import TOLERANCE, Losses, difference
from ranklens.core.options import where_possible
from ranklens.core.stats.flips import dominates
from ranklens.core.stats.search import first_flips
from ranklens.engine import Pipeline

# The search stretches and shrinks the distance between the anchors by up to this factor.
_WIDEST_STRETCH = 1e6


class Scaling(Result):
    exact: bool
    anchors: Annotated[Table, columns(metric=str, side=str, value=float, rival=str, now=float)]


def scaling(pipeline: Pipeline) -> Scaling | None:
    """None unless some metric is scaled by fixed anchors."""
    recipe, specs = pipeline.recipe, pipeline.bench.specs
    anchored = [k for k, scale in enumerate(pipeline.scales(recipe.scale)) if scale == "anchors"]
    if not anchored:
        return None
    missing = np.isnan(pipeline.declared.scaled.value)
    exact = (
        recipe.pool == "mean"
        and pipeline.sums_metrics
        and not any(specs[k].clip for k in anchored)
        and bool((missing.all(-1) == missing.any(-1)).all())
    )
    margins = _margins(pipeline) if exact else None
    rows = []
    for k in anchored:
        low, high = specs[k].anchors or (0, 0)
        for side, now, other in (("low", low, high), ("high", high, low)):
            stretch, rival = _flip(pipeline, k, side, margins)
            rows.append(
                {
                    "metric": specs[k].name,
                    "side": side,
                    "value": now if stretch == 1 else other + stretch * (now - other),
                    "rival": None if np.isnan(stretch) else pipeline.bench.methods[rival],
                    "now": now,
                    "distance": abs(np.log(stretch)),
                }
            )
    statements = _statements(pipeline, rows, exact)
    return Scaling.model_validate({"exact": exact, "anchors": rows, "statements": statements})


def _flip(pipeline: Pipeline, metric: int, side: str, margins: Losses | None) -> tuple[float, int]:
    """By what factor the distance between the anchors must change, and who draws level."""
    if pipeline.tied:
        return 1.0, pipeline.order[1]
    if margins is None:
        stretches, rivals = _searched(pipeline, metric, side)
    else:
        stretches, rivals = _solved(margins, metric), pipeline.order[1:]
    if np.isnan(stretches).all():
        return np.nan, 0
    nearest = np.nanargmin(np.abs(stretches - 1))
    return float(stretches[nearest]), int(rivals[nearest])


def _margins(pipeline: Pipeline) -> Losses:
    """(metric, rival): each metric's part of the winner's lead."""
    scaled, rivals = pipeline.declared.scaled, pipeline.order[1:]
    gaps = zero_filled(difference(scaled[..., rivals], scaled[..., pipeline.order[:1]]))
    weights = (pipeline.weights[:, None] * pipeline.declared.metric_weights).T
    parts = weigh(weights, gaps.swapaxes(0, 1))
    sizes = weigh(weights, (zero_filled(scaled.size[..., rivals]) * (gaps != 0)).swapaxes(0, 1))
    parts[np.abs(parts) <= TOLERANCE * sizes] = 0
    return Losses(parts, sizes)


def _solved(margins: Losses, metric: int) -> Floats:
    """Stretching the anchors by f divides this metric's part of every margin by f."""
    parts, sizes = margins.value, margins.size
    rest = np.delete(parts, metric, 0).sum(0)
    rest[np.abs(rest) <= TOLERANCE * np.delete(sizes, metric, 0).sum(0)] = 0
    stretches = divide(-parts[metric], rest)
    return np.where(stretches > 0, stretches, np.nan)


def _searched(pipeline: Pipeline, metric: int, side: str) -> tuple[Floats, Ints]:
    recipe, stages, winner = pipeline.recipe, pipeline.declared, pipeline.order[:1]
    moved = int((side == "high") == (pipeline.directions.sign[metric, 0] > 0))
    # Clipping can level a rival that is worse throughout, which is no flip.
    cell_gaps = difference(stages.cells, stages.cells[..., winner])
    rivals = pipeline.order[1:]
    if stages.cells.failed is None or not stages.cells.failed[..., winner].any():
        measured = ~np.isnan(stages.cells.value).all(-1)
        rivals = rivals[~dominates(cell_gaps[measured])[rivals]]

    def stretch(paths: Ints, t: Floats) -> Floats:
        return np.asarray(_WIDEST_STRETCH ** (np.where(paths, 1, -1) * t**2))

    def gaps_at(paths: Ints, t: Floats) -> Floats:
        anchors = np.tile(pipeline.anchors[:, None, None], (1, len(paths), 1, 1, 1))
        fixed = pipeline.anchors[1 - moved, metric, 0]
        span = pipeline.anchors[moved, metric, 0] - fixed
        anchors[moved, :, 0, metric, 0] = fixed + stretch(paths, t) * span

        def rerun(kept: Ints) -> Losses:
            scaled = pipeline.scale(
                recipe, stages.cells, stages.summaries.references, anchors[:, kept]
            )
            return pipeline.pool(recipe, pipeline.combined(recipe, scaled))

        scores, kept, _ = where_possible(rerun, "batch", len(paths))
        gaps = np.full((len(paths), len(rivals)), np.inf)
        if scores is not None:
            gaps[kept] = difference(scores[:, rivals], scores[:, winner])
        return gaps

    def flipped(paths: Ints, t: Floats) -> Bools:
        return np.asarray((gaps_at(paths, t) <= 0).any(-1))

    found = first_flips("Searching anchors", flipped, 2, stages.cells.value.size, halvings=42)
    hit = np.flatnonzero(~np.isnan(found))
    if not len(hit):
        return found, hit
    return stretch(hit, found[hit]), rivals[gaps_at(hit, found[hit]).argmin(-1)]


def _statements(pipeline: Pipeline, rows: list[dict[str, Any]], exact: bool) -> list[str]:
    if pipeline.tied:
        return ["The winners are level already, with no change of anchors (exact)."]
    # Either side makes the same flip in a sum. The high one less often leaves the natural range.
    flipping = sorted(
        (row for row in rows if row["rival"]),
        key=lambda row: (round(row["distance"], 6), row["side"] == "low"),
    )
    nearest: dict[str, str] = {}
    for row in flipping:
        digits = phrases.digits_apart([row["value"], row["now"]])
        nearest.setdefault(
            row["metric"],
            f"{row['rival']} draws level if the {row['side']} anchor of {row['metric']} is "
            f"{phrases.number(row['value'], digits)} instead of "
            f"{phrases.number(row['now'], digits)} {exactness(exact)}.",
        )
    if nearest:
        return list(nearest.values())[:3]
    if exact:
        return ["No value of any one anchor changes the winner (exact)."]
    return ["No value of any one anchor was found that changes the winner (by search)."]
