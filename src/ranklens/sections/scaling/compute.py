"""The nearest value of each fixed anchor at which the claim flips."""

import numpy as np

from ranklens.core.arrays import Floats, Ints, divide, weigh, zero_filled
from ranklens.core.losses import TOLERANCE, Losses, difference
from ranklens.core.stats.flips import dominates
from ranklens.core.stats.search import FINEST, first_flips
from ranklens.engine import Baseline, Claim
from ranklens.engine.levers import scores_where_possible
from ranklens.sections.scaling.result import ANCHORS, Scaling
from ranklens.tables.study import TableStudy

# The search stretches and shrinks the distance between the anchors by up to this factor.
_WIDEST_STRETCH = 1e6


def scaling(study: TableStudy) -> Scaling | None:
    """None unless some metric is scaled by fixed anchors."""
    baseline, claim = study.baseline, study.claim
    declared, specs = baseline.pipeline, baseline.bench.specs
    anchored = {
        k: anchors
        for k, scale in enumerate(declared.scales)
        if scale.against == "anchors" and (anchors := specs[k].fixed_anchors)
    }
    if not anchored:
        return None
    missing = np.isnan(declared.scaled.value)
    exact = (
        claim.needed == 1
        and declared.adds_cells
        and declared.linear_in_metrics
        and not any(specs[k].clip for k in anchored)
        and bool((missing.all(-1) == missing.any(-1)).all())
    )
    margins = _margins(baseline, claim) if exact else None
    rows = []
    for k, (low, high) in anchored.items():
        for side, now, other in (("low", low, high), ("high", high, low)):
            stretch, rival = _flip(baseline, claim, k, side, margins)
            value = now if stretch == 1 else other + stretch * (now - other)
            anchor = {"metric": specs[k].name, "side": side, "now": now}
            rows.append(anchor | {"value": value, "rival": rival})
    return Scaling(exact=exact, anchors=ANCHORS.of_rows(rows))


def _flip(
    baseline: Baseline, claim: Claim, metric: int, side: str, margins: Losses | None
) -> tuple[float, str | None]:
    """By what factor the distance between the anchors must change, and who draws level."""
    if claim.tied:
        return 1.0, baseline.name(claim.closest_rival)
    if margins is None:
        stretches, rivals = _searched(baseline, claim, metric, side)
    else:
        stretches, rivals = _solved(margins, metric), claim.rivals
    if np.isnan(stretches).all():
        return np.nan, None
    nearest = np.nanargmin(np.abs(stretches - 1))
    return float(stretches[nearest]), baseline.name(rivals[nearest])


def _margins(baseline: Baseline, claim: Claim) -> Losses:
    """(metric, rival): each metric's part of the subject's lead."""
    scaled, rivals = baseline.pipeline.scaled, claim.rivals
    gaps = zero_filled(difference(scaled[..., rivals], scaled[..., [claim.subject]]))
    weights = (baseline.weights[:, None] * baseline.pipeline.metric_shares).T
    parts = weigh(weights, gaps.swapaxes(0, 1))
    size = np.maximum(scaled.size[..., rivals], scaled.size[..., [claim.subject]])
    sizes = weigh(weights, (zero_filled(size) * (gaps != 0)).swapaxes(0, 1))
    parts[np.abs(parts) <= TOLERANCE * sizes] = 0
    return Losses(parts, sizes)


def _solved(margins: Losses, metric: int) -> Floats:
    """Stretching the anchors by f divides this metric's part of every margin by f."""
    parts, sizes = margins.value, margins.size
    rest = np.delete(parts, metric, 0).sum(0)
    rest[np.abs(rest) <= TOLERANCE * np.delete(sizes, metric, 0).sum(0)] = 0
    stretches = divide(-parts[metric], rest)
    return np.where(stretches > 0, stretches, np.nan)


def _searched(baseline: Baseline, claim: Claim, metric: int, side: str) -> tuple[Floats, Ints]:
    declared = baseline.pipeline
    moved = int((side == "high") == (baseline.pipeline.inputs.directions.sign[metric, 0] > 0))
    # Clipping can level a method that is worse throughout, which is no flip.
    rivals, cells = claim.nearest_first, declared.cells
    if not declared.pool.of_runs:
        measured = ~np.isnan(cells.value).all(-1)
        settled = dominates(claim.margins(cells, rivals)[measured])
        if cells.failed is not None:
            wholly_failed = np.asarray(cells.failed.any(axis=(0, 1)))
            settled &= ~wholly_failed[rivals if claim.trails else claim.subject]
        rivals = rivals[~settled]

    def stretch(paths: Ints, t: Floats) -> Floats:
        return np.asarray(_WIDEST_STRETCH ** (np.where(paths, 1, -1) * t**2))

    def rival_at(paths: Ints, t: Floats) -> Ints:
        anchors = np.tile(declared.anchors[:, None], (1, len(paths), 1, 1, 1))
        fixed = declared.anchors[1 - moved, 0, metric, 0]
        span = declared.anchors[moved, 0, metric, 0] - fixed
        anchors[moved, :, :, metric, 0] = (fixed + stretch(paths, t) * span)[:, None]

        def rerun(kept: Ints) -> Losses:
            return declared.given(anchors=anchors[:, kept]).for_order.scores

        scores = scores_where_possible(rerun, len(paths), baseline.n_methods)
        return claim.flipped_by(scores, rivals)

    cost = declared.cells.value.size
    found, flipped_to = first_flips("Searching anchors", rival_at, 2, cost, FINEST)
    return stretch(np.arange(2), found), flipped_to
