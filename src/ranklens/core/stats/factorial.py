"""Rank each scenario alone under every weighting and rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses, ranks
from ranklens.core.options import where_possible
from ranklens.core.stages.combining import RULES, combine
from ranklens.core.stages.weighting import WEIGHTINGS, derive_weights
from ranklens.core.stats.variance import complete_grid

FACTORS = ("weighting", "aggregation", "dataset")
DEFAULT_WEIGHTINGS = tuple(name for name, option in WEIGHTINGS.items() if option.alternative)
DEFAULT_RULES = tuple(RULES)


@dataclass(frozen=True)
class Factorial:
    # Competition ranks (weighting, rule, scenario, method) on the levels kept.
    ranks: Floats
    kept: list[Ints]
    # For each factor, the reason for each level dropped, by its index.
    dropped: list[dict[int, str]]


def rank_factorial(
    losses: Losses, weightings: Sequence[str], rules: Sequence[str], unusable: dict[int, str]
) -> Factorial:
    """`losses` is (scenario, metric, method). `unusable` gives scenarios known to fail, and why."""
    n_scenarios, n_metrics, n_methods = losses.value.shape
    extra = max(RULES[rule].extra_cost(n_metrics, n_methods) for rule in rules)
    cost = len(weightings) * (n_metrics * n_methods + extra)
    compute = partial(_chunk, losses, weightings, rules)
    parts = list(chunked_map("Ranking each scenario", compute, n_scenarios, cost))
    grid, why = (np.concatenate(arrays, axis=2) for arrays in zip(*parts, strict=True))
    for scenario, reason in unusable.items():
        why[:, :, scenario] = reason
    failing = why != ""
    kept = complete_grid(failing)
    dropped = []
    for axis, levels in enumerate(kept):
        lost = np.setdiff1d(np.arange(why.shape[axis]), levels)
        # A level is dropped for what fails beside the other factors' surviving levels.
        beside = [each if len(each) else np.arange(why.shape[a]) for a, each in enumerate(kept)]
        reasons = {}
        for level in lost:
            beside[axis] = np.array([level])
            causes = [*why[np.ix_(*beside)].ravel(), *why.take(level, axis).ravel()]
            reasons[int(level)] = next(cause for cause in causes if cause)
        dropped.append(reasons)
    return Factorial(grid[np.ix_(*kept)] if failing.any() else grid, kept, dropped)


def _chunk(
    losses: Losses,
    weightings: Sequence[str],
    rules: Sequence[str],
    scenarios: slice,
    _: np.random.Generator,
) -> tuple[Floats, np.ndarray]:
    losses = losses[scenarios]
    n, n_metrics, n_methods = losses.value.shape
    grid = np.full((len(weightings), len(rules), n, n_methods), np.nan)
    why = np.full(grid.shape[:3], "", dtype=object)
    weights = np.ones((len(weightings), n, n_metrics))

    def of(kept: Ints) -> Losses:
        return losses if len(kept) == n else losses[kept]

    def weights_for(weighting: str, kept: Ints) -> Floats:
        return derive_weights(weighting, of(kept))

    def ranks_for(rule: str, kept: Ints) -> Floats:
        return ranks(combine(rule, of(kept), weights[:, kept]), "min")

    for row, weighting in enumerate(weightings):
        derived, kept, reasons = where_possible(partial(weights_for, weighting), "s", n)
        if derived is not None:
            weights[row, kept] = derived
        for scenario, reason in reasons.items():
            why[row, :, scenario] = reason
    for column, rule in enumerate(rules):
        ranked, kept, reasons = where_possible(partial(ranks_for, rule), "s", n)
        if ranked is not None:
            grid[:, column, kept] = ranked
        for scenario, reason in reasons.items():
            why[:, column, scenario] = reason
    why[np.isnan(grid).any(-1) & (why == "")] = "a method has no value there"
    return grid, why
