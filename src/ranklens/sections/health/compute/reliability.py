"""How well one set of scenarios predicts the ranking from another."""

from itertools import combinations
from math import comb

import numpy as np
import polars as pl

from ranklens.core.arrays import Bools, Floats
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses, ranks
from ranklens.core.stages.combining import mean_loss
from ranklens.core.stats.correlation import taus_among
from ranklens.engine import Baseline
from ranklens.records.caveats import CutDown, if_cut_down
from ranklens.sections.health.compute.terms import Terms
from ranklens.sections.health.result import FEWEST_METHODS, N_LEADERS, RELIABILITY

_MOST_SIZES, _FEWEST_DRAWS, _FEWEST_UNITS = 6, 20, 4
# A mean settles sooner than a tail, so it takes this share of the plan's resamples.
_SHARE_OF_RESAMPLES = 0.2
_ALLOWANCE = 2e7
# The work on one scenario and on one method, for each pair of sets.
_PER_SCENARIO, _PER_METHOD = 4, 60
# Beyond this, there are always too many pairs of sets to list.
_MOST_TO_LIST = 50


def reliability(baseline: Baseline, terms: Terms) -> tuple[pl.DataFrame, tuple[CutDown, ...]]:
    n, budget = terms.n_units, baseline.budget
    if n < _FEWEST_UNITS or baseline.n_methods < FEWEST_METHODS:
        return RELIABILITY.of_rows(()), ()
    sizes = _sizes(n // 2)
    wanted = max(_FEWEST_DRAWS, int(_SHARE_OF_RESAMPLES * budget.resamples))
    cost = _PER_SCENARIO * len(terms.scenarios) + _PER_METHOD * baseline.n_methods
    n_draws = budget.affords(wanted, len(sizes) * cost, _ALLOWANCE, _FEWEST_DRAWS)
    listed = {k: _every_pair(n, k) for k in sizes if _can_list(n, k, n_draws)}
    caveats = if_cut_down("halves", n_draws, wanted)
    if len(listed) == len(sizes):
        n_draws, caveats = max(each.shape[1] for each in listed.values()), ()

    def taus(chunk: slice, rng: np.random.Generator) -> list[Floats]:
        places = rng.permuted(np.tile(np.arange(n), (chunk.stop - chunk.start, 1)), axis=1)
        pairs = [
            listed[k][:, chunk] if k in listed else np.stack([places < k, places >= n - k])
            for k in sizes
        ]
        ends = np.cumsum([each.shape[1] for each in pairs])
        return np.split(_taus(terms, np.concatenate(pairs, axis=1)), ends[:-1])

    parts = chunked_map("Halving scenarios", taus, n_draws, len(sizes) * cost // 4, budget.seed)
    means = np.array([np.concatenate(each).mean(0) for each in zip(*parts, strict=True)])
    return RELIABILITY.of(k=sizes, all=means[:, 0], leaders=means[:, 1]), caveats


def _sizes(half: int) -> list[int]:
    if half <= _MOST_SIZES:
        return list(range(1, half + 1))
    return sorted({round(k) for k in np.geomspace(1, half, _MOST_SIZES)})


def _can_list(n: int, k: int, most: int) -> bool:
    return n <= _MOST_TO_LIST and comb(n, k) * comb(n - k, k) // 2 <= most


def _every_pair(n: int, k: int) -> Bools:
    """(2, pair, unit): all pairs of disjoint sets of k units."""
    sets = np.asarray(np.eye(n, dtype=bool)[list(combinations(range(n), k))].any(1))
    overlap = sets @ sets.T
    return np.asarray(sets[np.stack(np.nonzero(np.triu(~overlap)))])


def _taus(terms: Terms, pairs: Bools) -> Floats:
    """(pair, 2): tau for all methods, and for the leaders by each set in turn."""
    weights = pairs.reshape(-1, terms.n_units)[:, terms.unit] * terms.weights
    scores = mean_loss(terms.losses, weights)
    # Each row is followed, half of the rows later, by the other set of its pair.
    n_pairs = pairs.shape[1]
    scored = ~np.isnan(scores.value + np.roll(scores.value, n_pairs, axis=0))
    own = ranks(Losses(np.where(scored, scores.value, np.nan), scores.size), "min")
    other = np.roll(own, n_pairs, axis=0)
    # A set that ties all of the methods predicts nothing.
    of_all = np.nan_to_num(taus_among(own[:n_pairs], other[:n_pairs], scored[:n_pairs]))
    of_leaders = np.nan_to_num(taus_among(own, other, own <= N_LEADERS))
    return np.column_stack([of_all, of_leaders.reshape(2, n_pairs).mean(0)])
