"""Who can ever win, and each leader's best and worst rank under any weights."""

from dataclasses import dataclass

import numpy as np

from ranklens.analyses.levers import Lever
from ranklens.core.arrays import Floats
from ranklens.core.chunks import CHUNK_ELEMENTS, chunked_map
from ranklens.core.losses import ranks
from ranklens.core.stats.attainable import most_behind, widest_lead
from ranklens.core.stats.flips import dominates
from ranklens.core.stats.sampling import dirichlet_logs, from_logs

NODES, FULL_NODES = 100, 100_000
# Undecided rivals, and those times labels, up to which the integer programme is tried.
MOST_RIVALS, MOST_ENTRIES = 30, 4_000


@dataclass(frozen=True)
class Range:
    method: str
    can_win: bool | None
    best_rank: int
    worst_rank: int
    proven: bool


def attainable_ranks(lever: Lever) -> list[Range]:
    pipeline = lever.pipeline
    leaders = pipeline.leaders
    if lever.inert:
        places = pipeline.places[leaders].astype(int).tolist()
        return [
            Range(name, place == 1, place, place, True)
            for name, place in zip(pipeline.names(leaders), places, strict=True)
        ]
    seen = _probe(lever)
    solve = _solved if lever.linear else _bounded

    def ranges(chunk: slice, _: np.random.Generator) -> list[Range]:
        return [solve(lever, m, int(seen[0, m]), int(seen[1, m])) for m in leaders[chunk]]

    parts = chunked_map("Attainable ranks", ranges, len(leaders), CHUNK_ELEMENTS // 2)
    return [each for part in parts for each in part]


def _probe(lever: Lever) -> Floats:
    """The best and worst rank seen at the corners and at random weights: (2, method)."""
    n = len(lever.labels)
    n_probes = lever.pipeline.affordable(n + 1000, lever.cost, 2e8 if lever.linear else 5e7, 20)

    def extremes(chunk: slice, rng: np.random.Generator) -> Floats:
        probes = np.arange(chunk.start, chunk.stop)
        weights = from_logs(dirichlet_logs(rng, np.full(n, min(1, 2 / n)), len(probes)))
        corner = probes < min(n, n_probes // 2)
        weights[corner] = np.arange(n) == probes[corner, None]
        scores = lever.score(weights)
        places = ranks(scores, "min")[~np.isnan(scores.value).any(1)]
        places = np.vstack([places, lever.pipeline.places])
        return np.stack([places.min(0), places.max(0)])

    parts = np.array(list(chunked_map("Probing weights", extremes, n_probes, lever.cost)))
    return np.stack([parts[:, 0].min(0), parts[:, 1].max(0)])


def _bounded(lever: Lever, method: int, seen_best: int, seen_worst: int) -> Range:
    """Outer bounds that hold for every rule, since all of them respect dominance."""
    gaps = lever.evidence_gaps(method)
    units = ~np.isnan(lever.evidence.value[:, method])
    best = 1 + int((gaps[units] < 0).all(0).sum())
    worst = 1 + int((~(gaps >= 0).all(0) | (lever.failed[method] & ~lever.failed)).sum())
    best, worst = min(best, seen_best), max(min(worst, gaps.shape[1]), seen_worst)
    can_win: bool | None = True if seen_best == 1 else None
    if (dominates(-gaps) & ~lever.failed).any() and not lever.pipeline.winning[method]:
        can_win = False
    name = lever.pipeline.bench.methods[method]
    return Range(name, can_win, best, worst, (best, worst) == (seen_best, seen_worst))


def _solved(lever: Lever, method: int, seen_best: int, seen_worst: int) -> Range:
    gaps = lever.gaps(method)
    # One that leads only where there is no weight is level as things stand.
    dominating = dominates(-gaps) & ~lever.failed & (gaps[lever.weights > 0] < 0).any(0)
    undecided = gaps[:, (gaps < 0).any(0) & ~dominating]
    certain, n_undecided = 1 + int(dominating.sum()), undecided.shape[1]
    # A corner may level a dominating rival, which still counts as ahead.
    seen_best = seen_best if certain == 1 else len(lever.pipeline.order)
    at_corners = certain + int((undecided < 0).sum(1).min())
    seen_best = min(seen_best, at_corners, int(lever.pipeline.places[method]) + certain - 1)
    if seen_best > certain and widest_lead(undecided) >= 0:
        seen_best = certain
    best, worst = certain + (seen_best > certain), certain + n_undecided
    if seen_worst < worst and widest_lead(-undecided) > 0:
        seen_worst = worst
    worst -= seen_worst < worst
    full = lever.pipeline.plan.audit.full
    if full or (n_undecided <= MOST_RIVALS and undecided.size <= MOST_ENTRIES):
        nodes = FULL_NODES if full else NODES
        if seen_best > best:
            attained, most = most_behind(undecided, strictly=False, nodes=nodes)
            seen_best = min(seen_best, certain + n_undecided - attained)
            best = min(max(best, certain + n_undecided - most), seen_best)
        if seen_worst < worst:
            attained, most = most_behind(-undecided, strictly=True, nodes=nodes)
            seen_worst = max(seen_worst, certain + attained)
            worst = max(min(worst, certain + most), seen_worst)
    # Beside a diverged value, rounding can tie scores that the gaps would part.
    place = int(lever.pipeline.places[method])
    best, seen_best = min(best, place), min(seen_best, place)
    name = lever.pipeline.bench.methods[method]
    return Range(name, best == 1, best, worst, (best, worst) == (seen_best, seen_worst))
