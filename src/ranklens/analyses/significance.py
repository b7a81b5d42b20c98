"""The classical rank tests over scenarios, and pairwise wins, ties and losses."""

import numpy as np

from ranklens.analyses.caveats import (
    if_cut_down,
)
from ranklens.core.arrays import Floats
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import TOLERANCE, Losses, difference, ranks
from ranklens.core.stats import significance as tests
from ranklens.core.stats.inference import holm
from ranklens.engine import Baseline
from ranklens.results.significance import MEAN_RANKS, PAIRS, Friedman, Significance

_ALLOWANCE = 2e8


def significance(baseline: Baseline) -> Significance | None:
    """None with fewer than two scenarios in which every method has a value."""
    checks, combined = baseline.plan.checks, baseline.pipeline.combined
    complete = baseline.counted & ~np.isnan(combined.value).any(1)
    if complete.sum() < 2:
        return None
    combined = combined[complete]
    places = ranks(combined)
    n, k = places.shape
    mean_rank = places.mean(0)
    shown = baseline.leaders[np.argsort(mean_rank[baseline.leaders], kind="stable")]
    first, second = np.triu_indices(len(shown), 1)
    a, b = shown[first], shown[second]
    n_tested, counts = _pairwise(baseline, combined, places)
    position = np.argsort(baseline.order)
    p, adjusted, wins, losses = counts[:, position[a], position[b]]
    wins, losses = wins.astype(int), losses.astype(int)
    differ, beats = np.zeros((2, len(shown), len(shown)), dtype=bool)
    differ[first, second] = adjusted <= 1 - checks.level
    beats[first, second], beats[second, first] = wins > losses, losses > wins
    statistic, p_friedman, f, p_f = tests.friedman(places)
    return Significance(
        level=checks.level,
        scenarios=n,
        friedman=Friedman(
            statistic=statistic, p_value=p_friedman, iman_davenport=f, iman_davenport_p_value=p_f
        ),
        critical_difference=tests.critical_difference(n, k, checks.level),
        mean_ranks=MEAN_RANKS.of(method=baseline.names(shown), mean_rank=mean_rank[shown]),
        equivalence=checks.equivalence,
        pairs=PAIRS.of(
            a=baseline.names(a),
            b=baseline.names(b),
            wins=wins,
            ties=n - wins - losses,
            losses=losses,
            p_value=p,
            p_holm=adjusted,
            significant=differ[first, second],
        ),
        groups=tuple(baseline.names(shown[list(run)]) for run in tests.undivided_runs(differ)),
        cycles=tuple(baseline.names(shown[cycle]) for cycle in tests.cycles(beats)),
        caveats=if_cut_down("wilcoxon", n_tested, k),
    )


def _pairwise(baseline: Baseline, combined: Losses, places: Floats) -> tuple[int, Floats]:
    """How many leaders are tested, and for the listed ones (p, Holm's p, wins, losses) by place."""
    (n, k), margin = places.shape, baseline.plan.checks.equivalence
    cost = n**3 if n <= tests.EXACT_WILCOXON_UP_TO else 0
    most_pairs = baseline.budget.affords(k * k, cost + 60 * n, _ALLOWANCE)
    n_tested = min(k, max(len(baseline.leaders), int((2 * most_pairs) ** 0.5)))
    first, second = np.triu_indices(n_tested, 1)

    def compare(chunk: slice, _: np.random.Generator) -> Floats:
        a, b = baseline.order[first[chunk]], baseline.order[second[chunk]]
        # Ranks give the sign, so that a wholly failed cell loses even to the value that filled it.
        signs = np.sign(places[:, b] - places[:, a]).T
        sizes = np.maximum(combined.size[:, a], combined.size[:, b]).T
        magnitudes = np.abs(difference(combined[:, a], combined[:, b])).T
        decided = magnitudes > margin + TOLERANCE * sizes
        if combined.failed is not None:
            decided |= (combined.failed[:, a] != combined.failed[:, b]).T
        wins, losses = (((signs * side > 0) & decided).sum(1) for side in (1, -1))
        return np.stack([tests.wilcoxon(signs, Losses(magnitudes, sizes)), wins, losses])

    parts = chunked_map("Testing pairs", compare, len(first), n * n if cost else n)
    p, wins, losses = np.hstack(list(parts))
    adjusted, listed = holm(p, k * (k - 1) // 2), second < len(baseline.leaders)
    table = np.zeros((4, len(baseline.leaders), len(baseline.leaders)))
    table[:, first[listed], second[listed]] = np.stack([p, adjusted, wins, losses])[:, listed]
    table[:, second[listed], first[listed]] = np.stack([p, adjusted, losses, wins])[:, listed]
    return n_tested, table
