"""The fewest scenarios whose removal flips the claim."""

from typing import Any

import numpy as np

from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.stats.flips import fewest_removals
from ranklens.engine import NOBODY, Claim
from ranklens.engine.levers import Lever
from ranklens.records.base import Names
from ranklens.tables.flip_points import affordable_paths, search_paths

_ALL_SUBSETS_UP_TO = 12


def fewest_scenarios(lever: Lever, claim: Claim) -> tuple[Names | None, str | None, bool]:
    """The scenarios, the rival that draws level, and whether no fewer would do."""
    baseline, rivals = lever.baseline, lever.challengers(claim)
    if claim.tied:
        return (), baseline.name(claim.closest_rival), True
    if len(rivals) < claim.needed:
        return None, None, True
    counted = np.flatnonzero(lever.weights)
    gaps = lever.margins(claim, rivals)[counted]
    sizes = lever.gap_sizes(claim.subject, rivals)[counted]
    needed, order = fewest_removals(gaps, zero_filled(sizes) * (gaps != 0), lever.weights[counted])
    all_subsets = len(counted) <= _ALL_SUBSETS_UP_TO and lever.cost.work << len(counted) <= 3e8
    options: list[tuple[Ints, Any]]
    by_formula = lever.linear and claim.needed == 1
    if by_formula:
        options = [
            (counted[order[: int(n), column]], rival)
            for column, (n, rival) in enumerate(zip(needed, rivals, strict=True))
            if not np.isnan(n)
        ]
    elif all_subsets:
        options = _flipping_subsets(lever, claim, counted)
    else:
        support = (lever.weights[:, None] * lever.margins_to_overcome(claim))[
            counted, : baseline.budget.top
        ]
        options = _flipping_prefixes(lever, claim, counted[np.argsort(-support.T, kind="stable")])
    exact = by_formula or all_subsets
    if not options:
        return None, None, exact
    removed, rival = min(options, key=lambda option: len(option[0]))
    return tuple(lever.labels[index] for index in removed), baseline.bench.methods[rival], exact


def _flipping_subsets(lever: Lever, claim: Claim, counted: Ints) -> list[tuple[Ints, Any]]:
    rival_under = lever.flips(claim)

    def smallest(chunk: slice, _: np.random.Generator) -> list[tuple[Ints, Any]]:
        subsets = np.arange(chunk.start, chunk.stop)[:, None] + 1
        removed = np.zeros((len(subsets), len(lever.labels)), dtype=bool)
        removed[:, counted] = (subsets >> np.arange(len(counted))) & 1
        rivals = rival_under(np.where(removed, 0.0, lever.weights))
        flipping = np.flatnonzero(rivals != NOBODY)
        best = flipping[np.argsort(removed[flipping].sum(1), kind="stable")[:1]]
        return [(np.flatnonzero(removed[row]), rivals[row]) for row in best]

    parts = chunked_map(
        "Removing sets of scenarios", smallest, 2 ** len(counted) - 2, lever.cost.room
    )
    return [option for part in parts for option in part]


def _flipping_prefixes(lever: Lever, claim: Claim, orders: Ints) -> list[tuple[Ints, Any]]:
    orders = orders[: affordable_paths(lever, len(orders))]
    turn = np.zeros((len(orders), len(lever.labels)))
    np.put_along_axis(turn, orders, np.arange(orders.shape[1]), 1)

    def n_removed(t: Any) -> Any:
        return np.ceil(t * (orders.shape[1] - 1)).astype(int)

    def weights_at(paths: Ints, t: Floats) -> Floats:
        return np.where(turn[paths] < n_removed(t)[:, None], 0.0, lever.weights)

    found, rivals = search_paths(lever, claim, len(orders), weights_at)
    hit = np.flatnonzero(~np.isnan(found))
    return [(orders[path, : n_removed(found[path])], rivals[path]) for path in hit]
