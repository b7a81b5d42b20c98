"""The fewest scenarios whose removal flips the winner."""

from typing import Any

import numpy as np

from ranklens import phrases
from ranklens.analyses.flip_points import affordable_paths, search_paths
from ranklens.analyses.levers import Lever
from ranklens.analyses.results import Names, exactness
from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.stats.flips import fewest_removals

_ALL_SUBSETS_UP_TO = 12


def fewest_scenarios(lever: Lever) -> tuple[Names | None, str | None, bool]:
    """The scenarios, the rival that draws level, and whether no fewer would do."""
    pipeline, rivals = lever.pipeline, lever.challengers
    if pipeline.tied:
        return (), pipeline.names(pipeline.order[1:2])[0], True
    if not len(rivals):
        return None, None, True
    counted, winner = np.flatnonzero(lever.weights), pipeline.order[0]
    gaps = lever.gaps(winner)[np.ix_(counted, rivals)]
    sizes = lever.gap_sizes(winner, rivals)[counted]
    needed, order = fewest_removals(gaps, zero_filled(sizes) * (gaps != 0), lever.weights[counted])
    all_subsets = len(counted) <= _ALL_SUBSETS_UP_TO and lever.cost << len(counted) <= 3e8
    options: list[tuple[Ints, Any]]
    if lever.linear:
        options = [
            (counted[order[: int(n), column]], rival)
            for column, (n, rival) in enumerate(zip(needed, rivals, strict=True))
            if not np.isnan(n)
        ]
    elif all_subsets:
        options = _flipping_subsets(lever, counted)
    else:
        options = _flipping_prefixes(lever, counted[order.T[: pipeline.plan.audit.top]])
    exact = lever.linear or all_subsets
    if not options:
        return None, None, exact
    removed, rival = min(options, key=lambda option: len(option[0]))
    return tuple(lever.labels[index] for index in removed), pipeline.bench.methods[rival], exact


def _flipping_subsets(lever: Lever, counted: Ints) -> list[tuple[Ints, Any]]:
    rivals = lever.challengers

    def smallest(chunk: slice, _: np.random.Generator) -> list[tuple[Ints, Any]]:
        subsets = np.arange(chunk.start, chunk.stop)[:, None] + 1
        removed = np.zeros((len(subsets), len(lever.labels)), dtype=bool)
        removed[:, counted] = (subsets >> np.arange(len(counted))) & 1
        gaps = lever.level_with_winner(np.where(removed, 0.0, lever.weights), rivals)
        flipping = np.flatnonzero(~np.isnan(gaps).all(1))
        best = flipping[np.argsort(removed[flipping].sum(1), kind="stable")[:1]]
        return [(np.flatnonzero(removed[row]), rivals[np.nanargmin(gaps[row])]) for row in best]

    parts = chunked_map("Removing sets of scenarios", smallest, 2 ** len(counted) - 2, lever.cost)
    return [option for part in parts for option in part]


def _flipping_prefixes(lever: Lever, orders: Ints) -> list[tuple[Ints, Any]]:
    orders = orders[: affordable_paths(lever, len(orders))]
    turn = np.zeros((len(orders), len(lever.labels)))
    np.put_along_axis(turn, orders, np.arange(orders.shape[1]), 1)

    def n_removed(t: Any) -> Any:
        return np.ceil(t * (orders.shape[1] - 1)).astype(int)

    def weights_at(paths: Ints, t: Floats) -> Floats:
        return np.where(turn[paths] < n_removed(t)[:, None], 0.0, lever.weights)

    found, rivals = search_paths(lever, len(orders), weights_at)
    hit = np.flatnonzero(~np.isnan(found))
    return [(orders[path, : n_removed(found[path])], rivals[path]) for path in hit]


def fewest_statement(lever: Lever, fewest: Names | None, rival: str | None, exact: bool) -> str:
    if fewest is None:
        if exact:
            return "No removal of scenarios puts a rival ahead (exact)."
        return "No removal of scenarios was found that changes the winner (by search)."
    if not fewest:
        return "The winners are level already, with no scenario removed (exact)."
    return (
        f"Removing {len(fewest):,} of the {np.count_nonzero(lever.weights):,} scenarios "
        f"({phrases.listing(fewest)}) lets {rival} draw level or pass {exactness(exact)}."
    )
