"""The shift and the tipping weights of a lever: by formula if it is linear, else by search."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Floats, Ints, divide
from ranklens.core.losses import TOLERANCE
from ranklens.core.stats import flips
from ranklens.core.stats.sampling import nearest_flipping_draws
from ranklens.core.stats.search import COARSE, FINE, Resolution, first_flips
from ranklens.core.stats.several_rivals import Measure, least_change
from ranklens.engine import NOBODY, Claim
from ranklens.engine.levers import Lever, grouped
from ranklens.records.caveats import CutDown, if_cut_down

# Array elements that one search may touch.
SEARCH_BUDGET = 3e8
_FEWEST_PATHS = 2


@dataclass(frozen=True)
class Flip:
    amount: float = np.nan
    rival: int = NOBODY
    weights: Floats | None = None


@dataclass(frozen=True)
class Tipping:
    """Per label or group: the weight at the flip (NaN if none) and the rival."""

    examined: Ints
    weight: Floats
    rival: Ints


def resolution(lever: Lever) -> Resolution:
    """Coarse where a steep cost leaves no room for the fewest paths."""
    each = lever.cost.work * FINE.evaluations
    n_paths = lever.baseline.budget.affords(_FEWEST_PATHS, each, SEARCH_BUDGET)
    return COARSE if lever.cost.steep and n_paths < _FEWEST_PATHS else FINE


def coarse_search(lever: Lever) -> tuple[CutDown, ...]:
    return if_cut_down("search", resolution(lever).evaluations, FINE.evaluations, lever.axis)


def affordable_paths(lever: Lever, wanted: int) -> int:
    each = lever.cost.work * resolution(lever).evaluations
    return lever.baseline.budget.affords(wanted, each, SEARCH_BUDGET, _FEWEST_PATHS)


def search_paths(
    lever: Lever, claim: Claim, n_paths: int, weights_at: Callable[[Ints, Floats], Floats]
) -> tuple[Floats, Ints]:
    """Where along each path the claim first flips, and to whom."""
    rival_under = lever.flips(claim)
    task = f"Searching {lever.axis} weights"
    return first_flips(
        task,
        lambda paths, t: rival_under(weights_at(paths, t)),
        n_paths,
        lever.cost.room,
        resolution(lever),
    )


def least_of(amounts: Floats, rivals: Ints, weights_of: Callable[[int], Floats | None]) -> Flip:
    if np.isnan(amounts).all():
        return Flip()
    # Among rivals that flip together, name the first, whichever way rounding fell.
    best = int(np.argmax(amounts <= np.nanmin(amounts) * (1 + TOLERANCE)))
    return Flip(float(amounts[best]), int(rivals[best]), weights_of(best))


def most_promising(lever: Lever, claim: Claim) -> Floats:
    """The margins of the ways to search: the best placed, and those a mean would favour."""
    budget, gaps = lever.baseline.budget, lever.margins_to_overcome(claim)
    n = gaps.shape[1] if budget.full else affordable_paths(lever, budget.top)
    by_tilt = np.argsort(flips.tilts(gaps, lever.weights), kind="stable")
    alternating = np.column_stack([np.arange(gaps.shape[1]), by_tilt]).ravel()
    return gaps[:, list(dict.fromkeys(alternating.tolist()))[:n]]


def shift(lever: Lever, claim: Claim, tipping: Tipping) -> tuple[Flip, bool]:
    """The flip, and whether it is certain that no smaller shift would do."""
    if claim.tied:
        return Flip(0.0, claim.closest_rival, lever.weights), True
    if not lever.can_flip(claim):
        return Flip(), True
    if lever.linear and claim.needed == 1:
        rivals = lever.challengers(claim)
        moved, witnesses = flips.shifts(lever.margins(claim, rivals), lever.weights)
        return least_of(moved, rivals, lambda best: witnesses[:, best]), True
    if lever.linear and (solved := by_programme(lever, claim, "shift")):
        return solved
    return _searched_shift(lever, claim, tipping), False


def by_programme(lever: Lever, claim: Claim, measure: Measure) -> tuple[Flip, bool] | None:
    """For a linear score and several rivals. None if the solver's answer does not flip it."""
    rivals, full = lever.challengers(claim), lever.baseline.budget.full
    gaps = lever.margins(claim, rivals)
    most_rivals, nodes = (len(rivals), 100_000) if full else (64, 1000)
    change, proven = least_change(measure, gaps, lever.weights, claim.needed, most_rivals, nodes)
    if change is None:
        return (Flip(), True) if proven else None
    rival = int(lever.flips(claim)(change.weights[None])[0])
    return None if rival == NOBODY else (Flip(change.amount, rival, change.weights), proven)


def _searched_shift(lever: Lever, claim: Claim, tipping: Tipping) -> Flip:
    rival_under = lever.flips(claim)
    order = np.argsort(-most_promising(lever, claim).T, axis=1, kind="stable")
    held = lever.weights[order]
    before = held.cumsum(1) - held

    def greedy(paths: Ints, t: Floats) -> Floats:
        moved = t * before[paths, -1]
        kept = np.clip(held[paths] + before[paths] - moved[:, None], 0, held[paths])
        kept[:, -1] = held[paths, -1] + moved
        return np.take_along_axis(kept, np.argsort(order[paths], axis=1), 1)

    found, _ = search_paths(lever, claim, len(order), greedy)
    hit = np.flatnonzero(~np.isnan(found))
    nearest = np.argsort(np.abs(tipping.weight - lever.weights[tipping.examined]))[:4]
    nearest = nearest[~np.isnan(tipping.weight[nearest])]
    n_draws = lever.affords(500, SEARCH_BUDGET / 4, least=50)
    targets = np.concatenate(
        [
            greedy(hit, found[hit]),
            with_weight(
                lever.weights, _own(lever, tipping.examined[nearest]), tipping.weight[nearest]
            ),
            nearest_flipping_draws(
                lambda draws: rival_under(draws) != NOBODY,
                lever.weights,
                n_draws,
                lever.cost.room,
            ),
        ]
    )
    targets = targets[np.argsort(np.abs(targets - lever.weights).sum(1), kind="stable")]
    targets = targets[: affordable_paths(lever, 12)]

    # Walking straight to each candidate makes sure that no part of the move would do.
    def straight(paths: Ints, t: Floats) -> Floats:
        return (1 - t[:, None]) * lever.weights + t[:, None] * targets[paths]

    found, found_rivals = search_paths(lever, claim, len(targets), straight)
    # A hair past the edge, so that rescaling the witness cannot round it back.
    found = np.minimum(
        1, found + np.minimum(1e-14 / np.abs(targets - lever.weights).max(1), found / 2000)
    )
    witnesses = straight(np.arange(len(targets)), found)
    moved = np.abs(witnesses - lever.weights).sum(1) / 2
    return least_of(moved, found_rivals, lambda best: witnesses[best])


def _own(lever: Lever, labels: Ints) -> Floats:
    return np.asarray(np.arange(len(lever.labels)) == labels[:, None], dtype=float)


def with_weight(weights: Floats, within: Floats, weight: Floats) -> Floats:
    """Give each row's group this weight, the other labels keeping their proportions."""
    rest = np.where(within > 0, 0.0, weights)
    rest = divide(rest, rest.sum(1, keepdims=True), 0.0)
    return weight[:, None] * within + (1 - weight[:, None]) * rest


def tipping(lever: Lever, claim: Claim, group: Ints | None = None) -> Tipping:
    """For each label, or for each group of labels numbered by `group`."""
    now, within = (lever.weights, None) if group is None else grouped(lever, group)
    everything = np.arange(len(now))
    if claim.tied:
        return Tipping(everything, now, np.full(len(now), claim.closest_rival))
    rivals = lever.challengers(claim)
    if not lever.can_flip(claim):
        return Tipping(everything, np.full(len(now), np.nan), np.full(len(now), NOBODY))
    gaps = lever.margins(claim, rivals)
    if lever.linear:
        sizes = lever.gap_sizes(claim.subject, rivals) * (gaps != 0)
        if within is not None:
            gaps, sizes = within @ gaps, within @ sizes
            gaps[np.abs(gaps) <= TOLERANCE * sizes] = 0
        return _nearest(
            everything, now, flips.tipping_weights(gaps, sizes, now, claim.needed), rivals[None]
        )
    examined = everything
    if group is None:
        heaviest = np.argsort(-now * np.abs(gaps[:, claim.needed - 1]), kind="stable")
        examined = np.sort(heaviest[: affordable_paths(lever, 2 * len(now)) // 2])

    def weight_at(paths: Ints, t: Floats) -> Floats:
        return (1 - t) * now[examined[paths // 2]] + t * (paths % 2)

    def weights_at(paths: Ints, t: Floats) -> Floats:
        moved = examined[paths // 2]
        shares = _own(lever, moved) if within is None else within[moved]
        return with_weight(lever.weights, shares, weight_at(paths, t))

    found, found_rivals = search_paths(lever, claim, 2 * len(examined), weights_at)
    weights = weight_at(np.arange(len(found)), found).reshape(-1, 2)
    return _nearest(examined, now[examined], weights, found_rivals.reshape(-1, 2))


def _nearest(examined: Ints, now: Floats, weights: Floats, rivals: Ints) -> Tipping:
    distance = np.nan_to_num(np.abs(weights - now[:, None]), nan=np.inf)
    best = np.argmax(distance <= distance.min(1, keepdims=True) * (1 + TOLERANCE), axis=1)
    rows = np.arange(len(now))
    weight, rival = weights[rows, best], np.broadcast_to(rivals, weights.shape)[rows, best]
    return Tipping(examined, weight, np.where(np.isnan(weight), NOBODY, rival))
