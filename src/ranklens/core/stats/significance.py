"""Rank tests across scenarios (Demšar 2006), and agreement between rankings."""

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.losses import Losses, ranks

EXACT_WILCOXON_UP_TO = 50


def kendall_w(places: Floats) -> float:
    """Tie-corrected concordance of average ranks (scenario, method). NaN if all always tie."""
    centred = places - (places.shape[1] + 1) / 2
    return float(divide((centred.sum(0) ** 2).sum(), len(places) * (centred**2).sum()))


def friedman(places: Floats) -> tuple[float, float, float, float]:
    """The tie-corrected statistic and its p-value, then Iman and Davenport's F and its p-value."""
    from scipy.special import chdtrc, fdtrc, gammaln

    n, k = places.shape
    w = kendall_w(places)
    statistic = n * (k - 1) * w
    f = float(divide((n - 1) * w, round(1 - w, 14), np.inf))
    p_of_f = fdtrc(k - 1, (k - 1) * (n - 1), f)
    if np.isinf(f):
        # F is infinite at perfect agreement, whose chance is not zero: count the orderings.
        tied = np.unique(places[0], return_counts=True)[1]
        p_of_f = np.exp((1 - n) * (gammaln(k + 1) - gammaln(tied + 1).sum()))
    return statistic, float(chdtrc(k - 1, statistic)), f, float(p_of_f)


def critical_difference(n_scenarios: int, n_methods: int, confidence: float) -> float:
    """Nemenyi's difference in mean rank, from the range of k normal variables."""
    from scipy.special import ndtr

    z, step = np.linspace(-9, 9, 1801, retstep=True)
    density = n_methods * step * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    low, high = 0.0, 20.0
    for _ in range(50):
        width = (low + high) / 2
        covered = density @ (ndtr(z + width) - ndtr(z)) ** (n_methods - 1)
        low, high = (width, high) if covered < confidence else (low, width)
    return float(high * np.sqrt(n_methods * (n_methods + 1) / (12 * n_scenarios)))


def wilcoxon(signs: Floats, magnitudes: Losses) -> tuple[Floats, Floats]:
    """For rows of differences, two-sided p-values and the sums of the signed ranks.

    Zeros and NaN are dropped. Up to 50 differences the test is exact, given the ties.
    """
    from scipy.special import ndtr

    counted = np.abs(signs) > 0
    place = np.nan_to_num(
        ranks(Losses(np.where(counted, magnitudes.value, np.nan), magnitudes.size))
    )
    signed_sum = np.vecdot(place, np.nan_to_num(signs))
    z = divide(np.abs(signed_sum), np.sqrt((place**2).sum(1)), 0.0)
    p = 2 * ndtr(-z)
    few = counted.sum(1) <= EXACT_WILCOXON_UP_TO
    if few.any():
        largest = np.sort(place[few], axis=1)[:, -EXACT_WILCOXON_UP_TO:]
        smaller = (place.sum(1) - np.abs(signed_sum)) / 2
        p[few] = 2 * _chance_of_sum_at_most(largest, smaller[few])
    return np.minimum(p, 1), signed_sum


def _chance_of_sum_at_most(places: Floats, limit: Floats) -> Floats:
    """When each place is counted with probability a half. Doubling makes average ranks whole."""
    # Rows with the same ties have the same distribution, and most rows have none.
    steps = np.ascontiguousarray(2 * places, dtype=np.uint8)
    as_bytes = steps.view(f"V{steps.shape[1]}").ravel()
    _, first, pattern = np.unique(as_bytes, return_index=True, return_inverse=True)
    sums = np.arange(int(2 * limit.max()) + 1)
    chance = np.tile((sums == 0).astype(float), (len(first), 1))
    for step in steps[first].T:
        before = sums - step[:, None]
        chance = (chance + np.take_along_axis(chance, np.maximum(before, 0), 1) * (before >= 0)) / 2
    return np.asarray(chance.cumsum(1)[pattern, (2 * limit).astype(int)])


def undivided_groups(differ: Bools) -> list[tuple[int, ...]]:
    """Groups within which no pair differs, such that every pair that does not differ is in one.

    Each is as large as it can be. `differ` is symmetric, and runs of neighbours are tried first.
    """
    n = len(differ)
    together = np.eye(n, dtype=bool)
    groups = set()
    for first, second in zip(*np.triu_indices(n, 1), strict=True):
        if differ[first, second] or together[first, second]:
            continue
        members = [int(first), int(second)]
        for other in (*range(first + 1, n), *reversed(range(first))):
            if other not in members and not differ[other, members].any():
                members.append(other)
        together[np.ix_(members, members)] = True
        groups.add(tuple(sorted(members)))
    return sorted(groups)


def cycles(beats: Bools) -> list[list[int]]:
    """A shortest cycle from each group of methods that beat one another in a circle."""
    from scipy.sparse.csgraph import connected_components, shortest_path

    n_groups, group = connected_components(beats, connection="strong")
    steps, previous = shortest_path(beats, unweighted=True, return_predecessors=True)
    found = []
    for each in range(n_groups):
        closing = np.where(beats.T & (group == each)[:, None], steps, np.inf)
        if np.isfinite(closing).any():
            start, end = np.unravel_index(closing.argmin(), closing.shape)
            cycle = [int(end)]
            while cycle[0] != start:
                cycle.insert(0, int(previous[start, cycle[0]]))
            found.append(cycle)
    return sorted(found)


def kendall_taus(declared: Floats, others: Floats, n_padded: Ints | int = 0) -> Floats:
    """Tau-b between a ranking, or a row of them, and each other one. NaN where all tie.

    `n_padded` entries of each row are no methods. They must tie for last in both rankings.
    """
    n = declared.shape[-1]
    first, second = (
        ranks(Losses.of(x.astype(float)), "min").astype(np.int64) - 1 for x in (declared, others)
    )
    both = np.sort(first * n + second)
    n_pairs = n * (n - 1) // 2 - n_padded * (n - n_padded)
    tied_first, tied_second = _tied_pairs(np.sort(first)), _tied_pairs(np.sort(second))
    untied = n_pairs - tied_first - tied_second + _tied_pairs(both)
    spread = np.sqrt((n_pairs - tied_first) * (n_pairs - tied_second).astype(float))
    return divide(untied - 2 * _inversions(both % n), spread)


def _tied_pairs(ordered: Ints) -> Ints:
    places = np.arange(ordered.shape[-1])
    run_starts = np.maximum.accumulate(places * (np.diff(ordered, prepend=-1) > 0), axis=-1)
    return np.asarray((places - run_starts).sum(-1))


def _inversions(rows: Ints) -> Ints:
    """The pairs in each row whose larger number comes first, by the highest bit that differs."""
    rows, found = rows.astype(np.uint16), np.zeros(len(rows), dtype=int)
    for bit in reversed(range(rows.shape[1].bit_length())):
        # The numbers that agree in all higher bits now stand together, in their first order.
        high = rows >> bit
        ones = (high & 1).astype(np.int32)
        before = ones.cumsum(1, dtype=np.int32) - ones
        starts = np.diff((high >> 1).astype(np.int32), prepend=-1) > 0
        found += ((before - np.maximum.accumulate(before * starts, axis=1)) * (1 - ones)).sum(1)
        rows = np.take_along_axis(rows, np.argsort(high, axis=1, kind="stable"), 1)
    return found
