"""Who can ever win, and each leader's best and worst rank under any weights."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import CHUNK_ELEMENTS, Stream, chunked_map
from ranklens.core.losses import ranks
from ranklens.core.stats.attainable import most_behind, widest_lead
from ranklens.core.stats.flips import dominates
from ranklens.core.stats.sampling import dirichlet_logs, from_logs
from ranklens.engine.levers import Lever
from ranklens.records.base import Caveat
from ranklens.sections.weights.result import ATTAINABLE

NODES, FULL_NODES = 100, 100_000
# Undecided rivals, and those times labels, up to which the integer programme is tried.
MOST_RIVALS, MOST_ENTRIES = 30, 4_000


@dataclass(frozen=True)
class OuterBounds(Caveat):
    """The solver's budget left the ranks of this many methods unproven."""

    n_methods: int


@dataclass(frozen=True)
class _Extreme:
    """A best or worst rank: one that some weights give, and a bound that no weights pass."""

    seen: int
    bound: int


@dataclass(frozen=True)
class _Range:
    best: _Extreme
    worst: _Extreme
    # None if a search could not settle it.
    can_win: bool | None


def attainable_ranks(lever: Lever, methods: Ints) -> pl.DataFrame:
    ranges = _ranges(lever, methods)
    best, worst = lever.baseline.holding_ranks(
        methods, [each.best.bound for each in ranges], [each.worst.bound for each in ranges]
    )
    return ATTAINABLE.of(
        method=lever.baseline.names(methods),
        can_win=[each.can_win for each in ranges],
        best_rank=best,
        worst_rank=worst,
        proven=[all(end.seen == end.bound for end in (each.best, each.worst)) for each in ranges],
    )


def _ranges(lever: Lever, methods: Ints) -> list[_Range]:
    if lever.inert:
        places = lever.baseline.places[methods].astype(int).tolist()
        return [_Range(_Extreme(at, at), _Extreme(at, at), at == 1) for at in places]
    seen_best, seen_worst = _probe(lever).astype(int).tolist()
    solve = _solved if lever.linear else _bounded

    def solve_each(chunk: slice, _: np.random.Generator) -> list[_Range]:
        return [solve(lever, m, seen_best[m], seen_worst[m]) for m in methods[chunk]]

    parts = chunked_map("Attainable ranks", solve_each, len(methods), CHUNK_ELEMENTS // 2)
    return [each for part in parts for each in part]


def _probe(lever: Lever) -> Floats:
    """The best and worst rank seen at the corners and at random weights: (2, method)."""
    n = len(lever.labels)
    allowance = 2e8 if lever.linear else 5e7
    n_probes = lever.affords(n + 1000, allowance, least=20)

    def extremes(chunk: slice, rng: np.random.Generator) -> Floats:
        probes = np.arange(chunk.start, chunk.stop)
        weights = from_logs(dirichlet_logs(rng, np.full(n, min(1, 2 / n)), len(probes)))
        corner = probes < min(n, n_probes // 2)
        weights[corner] = np.arange(n) == probes[corner, None]
        scores = lever.score(weights)
        places = ranks(scores, "min")[~np.isnan(scores.value).any(1)]
        places = np.vstack([places, lever.baseline.places])
        return np.stack([places.min(0), places.max(0)])

    chunks = chunked_map(
        "Probing weights", extremes, n_probes, lever.cost.room, stream=Stream.WEIGHT_PROBES
    )
    parts = np.array(list(chunks))
    return np.stack([parts[:, 0].min(0), parts[:, 1].max(0)])


def _bounded(lever: Lever, method: int, seen_best: int, seen_worst: int) -> _Range:
    """Outer bounds that hold for every rule, since all of them respect dominance."""
    gaps = lever.evidence_gaps(method)
    measured = ~np.isnan(lever.evidence.value[:, method])
    always_ahead = (gaps[measured] < 0).all(0)
    may_be_ahead = ~(gaps >= 0).all(0) | (lever.failed[method] & ~lever.failed)
    best = min(1 + int(always_ahead.sum()), seen_best)
    worst = max(min(1 + int(may_be_ahead.sum()), gaps.shape[1]), seen_worst)
    can_win: bool | None = True if seen_best == 1 else None
    dominated = (dominates(-gaps) & ~lever.failed).any()
    if dominated and lever.baseline.places[method] > 1:
        can_win = False
    return _Range(_Extreme(seen_best, best), _Extreme(seen_worst, worst), can_win)


def _solved(lever: Lever, method: int, seen_best: int, seen_worst: int) -> _Range:
    """For a linear score: count the rivals that are always ahead, and solve for the others."""
    baseline, gaps = lever.baseline, lever.gaps(method)
    # One that leads only where there is no weight is level as things stand.
    dominating = dominates(-gaps) & ~lever.failed & (gaps[lever.weights > 0] < 0).any(0)
    undecided = gaps[:, (gaps < 0).any(0) & ~dominating]
    top = 1 + int(dominating.sum())
    small = undecided.shape[1] <= MOST_RIVALS and undecided.size <= MOST_ENTRIES
    nodes = FULL_NODES if baseline.budget.full else NODES if small else 0

    place = int(baseline.places[method])
    at_a_corner = top + int((undecided < 0).sum(1).min())
    # A probe may have levelled a dominating rival, which still counts as ahead.
    probed = seen_best if top == 1 else baseline.n_methods
    best = _best_rank(undecided, top, min(probed, at_a_corner, place + top - 1), nodes)
    # Beside a diverged value, rounding can tie scores that the gaps would part.
    best = _Extreme(min(best.seen, place), min(best.bound, place))
    return _Range(best, _worst_rank(undecided, top, seen_worst, nodes), best.bound == 1)


def _best_rank(undecided: Floats, top: int, seen: int, nodes: int) -> _Extreme:
    """`top` is the rank with every undecided rival behind. Without `nodes`, no solver is used."""
    if seen <= top or widest_lead(undecided) >= 0:
        return _Extreme(min(seen, top), top)
    bottom, bound = top + undecided.shape[1], top + 1
    if nodes and seen > bound:
        attained, most = most_behind(undecided, strictly=False, nodes=nodes)
        seen = min(seen, bottom - attained)
        bound = min(max(bound, bottom - most), seen)
    return _Extreme(seen, bound)


def _worst_rank(undecided: Floats, top: int, seen: int, nodes: int) -> _Extreme:
    bottom = top + undecided.shape[1]
    if seen >= bottom or widest_lead(-undecided) > 0:
        return _Extreme(max(seen, bottom), bottom)
    bound = bottom - 1
    if nodes and seen < bound:
        attained, most = most_behind(-undecided, strictly=True, nodes=nodes)
        seen = max(seen, top + attained)
        bound = max(min(bound, top + most), seen)
    return _Extreme(seen, bound)
