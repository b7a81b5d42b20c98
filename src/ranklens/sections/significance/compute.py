"""The classical rank tests over scenarios, and pairwise wins, ties and losses."""

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import TOLERANCE, Losses, difference, ranks
from ranklens.core.stats import significance as tests
from ranklens.core.stats.inference import holm
from ranklens.engine import Baseline
from ranklens.records.caveats import if_cut_down
from ranklens.sections.significance.result import MEAN_RANKS, PAIRS, Friedman, Significance
from ranklens.tables.study import TableStudy

_ALLOWANCE = 2e8


def significance(study: TableStudy) -> Significance | None:
    """None with fewer than two scenarios in which every method has a value."""
    baseline = study.baseline
    checks, combined = baseline.plan.checks, baseline.pipeline.combined
    complete = baseline.counted & ~np.isnan(combined.value).any(1)
    if complete.sum() < 2:
        return None
    combined = combined[complete]
    places = ranks(combined)
    n, k = places.shape
    mean_rank = places.mean(0)
    # The subject is listed with the leaders wherever it ranks.
    is_listed = np.isin(baseline.order, study.claim.with_subject(baseline.leaders))
    listed = baseline.order[is_listed]
    shown = listed[np.argsort(mean_rank[listed], kind="stable")]
    first, second = np.triu_indices(len(shown), 1)
    a, b = shown[first], shown[second]
    # No p-value is below 2^(1 - n). If Holm's first step takes even that to 1, all go to 1.
    others_matter = k * (k - 1) // 2 * 2.0 ** (1 - n) < 1
    n_wanted = k if others_matter else len(shown)
    n_tested = max(len(shown), min(n_wanted, _affordable_methods(baseline, n)))
    tested = np.concatenate([shown, baseline.order[~is_listed]])[:n_tested]
    p, adjusted, signed_ranks, wins, losses = _pairwise(
        baseline, combined, places, tested, len(shown)
    )
    wins, losses = wins.astype(int), losses.astype(int)
    apart = adjusted <= 1 - checks.level
    differ, beats = np.zeros((2, len(shown), len(shown)), dtype=bool)
    differ[first, second] = differ[second, first] = apart
    beats[first, second], beats[second, first] = wins > losses, losses > wins
    better, worse = np.where(signed_ranks > 0, [a, b], [b, a])[:, apart]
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
            significant=apart,
        ),
        favoured=tuple(zip(baseline.names(better), baseline.names(worse), strict=True)),
        groups=tuple(baseline.names(shown[list(each)]) for each in tests.undivided_groups(differ)),
        cycles=tuple(baseline.names(shown[cycle]) for cycle in tests.cycles(beats)),
        caveats=if_cut_down("wilcoxon", n_tested, n_wanted),
    )


def _affordable_methods(baseline: Baseline, n_scenarios: int) -> int:
    n_methods = baseline.n_methods
    exact_cost = n_scenarios**3 if n_scenarios <= tests.EXACT_WILCOXON_UP_TO else 0
    most_pairs = baseline.budget.affords(n_methods**2, exact_cost + 60 * n_scenarios, _ALLOWANCE)
    return int((2 * most_pairs) ** 0.5)


def _pairwise(
    baseline: Baseline, combined: Losses, places: Floats, methods: Ints, n_listed: int
) -> Floats:
    """For the pairs among the first `n_listed`: p, Holm's p, the signed ranks, wins and losses.

    The other pairs of `methods` are tested for the sake of the correction.
    """
    (n, k), margin = places.shape, baseline.plan.checks.equivalence
    first, second = np.triu_indices(len(methods), 1)

    def compare(chunk: slice, _: np.random.Generator) -> Floats:
        a, b = methods[first[chunk]], methods[second[chunk]]
        # Ranks give the sign, so that a wholly failed cell loses even to the value that filled it.
        signs = np.sign(places[:, b] - places[:, a]).T
        sizes = np.maximum(combined.size[:, a], combined.size[:, b]).T
        gaps = np.abs(difference(combined[:, a], combined[:, b])).T
        decided = gaps > margin + TOLERANCE * sizes
        if combined.failed is not None:
            decided |= (combined.failed[:, a] != combined.failed[:, b]).T
        wins, losses = (((signs * side > 0) & decided).sum(1) for side in (1, -1))
        return np.stack([*tests.wilcoxon(signs, Losses(gaps, sizes)), wins, losses])

    room = n * n if n <= tests.EXACT_WILCOXON_UP_TO else 4 * n
    p, *counts = np.hstack(list(chunked_map("Testing pairs", compare, len(first), room)))
    return np.stack([p, holm(p, k * (k - 1) // 2), *counts])[:, second < n_listed]
