"""The flips of each set of weights, and of each trait's levels, as a result."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats, divide
from ranklens.core.losses import ranks
from ranklens.engine import NOBODY, Claim
from ranklens.engine.levers import Lever, grouped
from ranklens.engine.traits import Trait, traits_of
from ranklens.records.base import Names
from ranklens.records.caveats import if_cut_down
from ranklens.sections.ranking.compute.tables import best_first
from ranklens.sections.ranking.result import RANKING
from ranklens.sections.weights.compute.attainable import OuterBounds, attainable_ranks
from ranklens.sections.weights.compute.sampled import sampled_weights
from ranklens.sections.weights.result import (
    BY_TRAIT_LEVEL,
    CURVE,
    TIPPING,
    DerivedTilt,
    WeightFlips,
    Weights,
    nearest_tipping,
)
from ranklens.tables import flip_points
from ranklens.tables.flip_points import Flip, Tipping
from ranklens.tables.study import TableStudy

_CURVE_METHODS, _CURVE_STEPS = 5, 40
_FOR_TRAITS = 2e9


def weights(study: TableStudy) -> Weights:
    movable, tilts, claim = study.stated_levers, study.least_tilts, study.claim
    flips = {axis: _weight_flips(lever, claim, *tilts[axis]) for axis, lever in movable.items()}
    by_scenario, derived = movable.get("scenario"), study.derived_lever
    traits = list(traits_of(study.baseline)) if by_scenario else []
    searched = _affordable_traits(by_scenario, traits) if by_scenario else []
    by_trait = _by_trait(by_scenario, claim, searched) if by_scenario else ()
    return Weights(
        scenario=flips.get("scenario"),
        metric=flips.get("metric"),
        group=flips.get("group"),
        metric_group=flips.get("metric_group"),
        derived=_derived_tilt(derived, *tilts[derived.axis]) if derived else None,
        by_trait=BY_TRAIT_LEVEL.of_rows(by_trait),
        caveats=(
            *if_cut_down("traits", len(searched), len(traits)),
            *(flip_points.coarse_search(derived) if derived else ()),
        ),
    )


def _name(lever: Lever, method: int) -> str | None:
    return None if method == NOBODY else lever.baseline.name(method)


def _weight_flips(lever: Lever, claim: Claim, least_tilt: Flip, tilt_exact: bool) -> WeightFlips:
    baseline = lever.baseline
    tipping = flip_points.tipping(lever, claim)
    shift, shift_exact = flip_points.shift(lever, claim, tipping)
    change = np.zeros(0) if shift.weights is None else shift.weights - lever.weights
    sampled = sampled_weights(lever, claim)
    attainable = attainable_ranks(lever, claim.with_subject(baseline.leaders))
    n_unproven = len(attainable.filter(proven=False))
    tipping_table = TIPPING.of(
        label=[lever.labels[index] for index in tipping.examined],
        weight=tipping.weight,
        rival=[_name(lever, rival) for rival in tipping.rival],
        now=lever.weights[tipping.examined],
    )
    curve, n_steps = CURVE.of_rows(()), _CURVE_STEPS
    if (nearest := nearest_tipping(tipping_table)) is not None:
        # The curve shows the declared pool, even where a cheaper one gives the order.
        cost, allowance = baseline.pipeline.pooling_cost, flip_points.SEARCH_BUDGET
        n_steps = baseline.budget.affords(n_steps, cost.work, allowance, cost.least(n_steps))
        curve = _curve(lever, claim, tipping, nearest, n_steps)
    return WeightFlips(
        exact=lever.linear and shift_exact and tilt_exact,
        shift=shift.amount,
        rival=_name(lever, shift.rival),
        witness=_witness(lever, shift),
        witness_ranking=_ranking_under(lever, shift.weights),
        moved_from=_gaining(lever, -change),
        moved_to=_gaining(lever, change),
        tilt=least_tilt.amount,
        tilt_rival=_name(lever, least_tilt.rival),
        tilt_exact=tilt_exact,
        tilt_witness=_witness(lever, least_tilt),
        obstacle=_obstacle(lever, claim),
        tipping=tipping_table,
        attainable=attainable,
        dominance=_dominance(lever, claim),
        sampled=sampled,
        curve=curve,
        caveats=(
            *([OuterBounds(n_unproven)] if lever.linear and n_unproven else ()),
            *flip_points.coarse_search(lever),
            *if_cut_down("tipping", len(tipping.examined), len(lever.labels), lever.axis),
            *if_cut_down("weight_draws", sampled[0].draws, baseline.budget.resamples, lever.axis),
            *if_cut_down("curve", n_steps, _CURVE_STEPS, lever.axis),
        ),
    )


def _derived_tilt(lever: Lever, flip: Flip, exact: bool) -> DerivedTilt:
    factors = None
    if flip.weights is not None:
        ratios = divide(flip.weights, lever.weights)
        ratios = np.nan_to_num(ratios / np.nanmin(ratios), nan=1.0)
        factors = dict(zip(lever.labels, ratios.tolist(), strict=True))
    return DerivedTilt(
        tilt=flip.amount, rival=_name(lever, flip.rival), exact=exact, factors=factors
    )


def _witness(lever: Lever, flip: Flip) -> dict[str, float] | None:
    """It covers the scenarios that are out of play too, so that it can be given as weights."""
    if flip.weights is None:
        return None
    labels = lever.baseline.bench.scenarios if lever.axis == "scenario" else lever.labels
    return dict.fromkeys(labels, 0.0) | dict(zip(lever.labels, flip.weights.tolist(), strict=True))


def _ranking_under(lever: Lever, weights: Floats | None) -> pl.DataFrame:
    if weights is None:
        return RANKING.of_rows(())
    return best_first(lever.baseline, lever.score(weights[None])[0], lever.shown(weights))


def _gaining(lever: Lever, change: Floats) -> Names:
    return tuple(lever.labels[index] for index in np.argsort(-change) if change[index] > 1e-15)


def _obstacle(lever: Lever, claim: Claim) -> Literal["inert", "dominance"] | None:
    if lever.inert:
        return "inert"
    return None if claim.tied or lever.can_flip(claim) else "dominance"


def _dominance(lever: Lever, claim: Claim) -> tuple[tuple[str, str], ...]:
    baseline, leaders = lever.baseline, claim.with_subject(lever.baseline.leaders)
    return tuple(
        (baseline.name(better), baseline.name(worse))
        for better in leaders
        for worse in leaders[lever.dominated_by(better)[leaders]]
    )


def _curve(
    lever: Lever, claim: Claim, tipping: Tipping, nearest: int, n_steps: int
) -> pl.DataFrame:
    label = tipping.examined[nearest]
    marked = [tipping.weight[nearest], lever.weights[label]]
    grid = np.union1d(np.linspace(0, min(1, 3 * max(marked)) or 1, n_steps + 1), marked)
    own = np.tile(np.arange(len(lever.labels)) == label, (len(grid), 1)).astype(float)
    path = flip_points.with_weight(lever.weights, own, grid)
    wanted = [
        claim.subject,
        tipping.rival[nearest],
        *claim.rivals[max(0, claim.within - 2) :][:_CURVE_METHODS],
    ]
    shown = np.array(list(dict.fromkeys(wanted))[:_CURVE_METHODS])
    scores = np.array([lever.shown(row)[shown] for row in path])
    return CURVE.of(
        label=[lever.labels[label]] * scores.size,
        weight=np.repeat(grid, len(shown)),
        method=lever.baseline.names(shown) * len(grid),
        score=scores.ravel(),
    )


def _affordable_traits(lever: Lever, traits: Sequence[Trait]) -> Sequence[Trait]:
    """Each level takes a search up and one down."""
    if not lever.cost.steep:
        return traits
    n_paths = 2 * np.cumsum([len(trait.levels) for trait in traits])
    each = lever.cost.work * flip_points.resolution(lever).evaluations
    most = lever.baseline.budget.affords(int(n_paths.max(initial=0)), each, _FOR_TRAITS)
    return traits[: (n_paths <= most).sum()]


def _by_trait(lever: Lever, claim: Claim, traits: Sequence[Trait]) -> Iterator[dict[str, Any]]:
    for trait in traits:
        now, within = grouped(lever, trait.group)
        places = ranks(lever.score(within), "min")
        tipping = flip_points.tipping(lever, claim, trait.group)
        for index, level in enumerate(trait.levels):
            yield {
                "trait": trait.name,
                "level": level,
                "is_range": level in trait.ranges,
                "scenarios": int((trait.group == index).sum()),
                "now": now[index],
                "winners": list(lever.baseline.names(places[index] == 1)),
                "winner_rank": places[index, claim.subject],
                "weight": tipping.weight[index],
                "rival": _name(lever, tipping.rival[index]),
            }
