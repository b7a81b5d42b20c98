"""Split the variance of ranks over a balanced grid of factors."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide

Factors = tuple[int, ...]


@dataclass(frozen=True)
class Decomposition:
    """Sums of squares, with methods on the last axis."""

    total: Floats
    main: Floats
    # A factor's main effect with all of its interactions.
    overall: Floats
    pairs: dict[Factors, Floats]
    n_cells: int

    def pooled(self, squares: Floats) -> Floats:
        """Shares over all methods. NaN without variance."""
        return divide(squares.sum(-1), self.total.sum())

    def per_method(self, squares: Floats) -> Floats:
        return divide(squares, self.total)

    @property
    def interaction(self) -> Floats:
        return _cleaned(self.total - self.main.sum(0), self.total)

    @property
    def rank_sd(self) -> float:
        return float(np.sqrt(self.total.mean() / self.n_cells))


def _cleaned(squares: Floats, total: Floats) -> Floats:
    return np.where(squares > 1e-11 * total, squares, 0.0)


def _subsets(n_factors: int) -> list[Factors]:
    sizes = {0, 1, 2, n_factors - 1, n_factors}
    return [each for size in sorted(sizes) for each in combinations(range(n_factors), size)]


def _explained(sums: Floats, keep: Factors, cells_in_each: int) -> Floats:
    """Σ n mean² over the cells of the kept factors. `sums` has `cells_in_each` ranks an entry."""
    others = tuple(axis for axis in range(sums.ndim - 1) if axis not in keep)
    totals = (
        sums.sum(others).reshape(-1, sums.shape[-1]) if others else sums.reshape(-1, sums.shape[-1])
    )
    n = cells_in_each * sums.size // totals.size
    return np.asarray(np.einsum("cm,cm->m", totals, totals) / n)


@dataclass(frozen=True)
class PartialSums:
    """What a decomposition needs from some levels of the last factor. Parts add up."""

    over_last: Floats
    with_last: dict[Factors, Floats]
    n_levels: int

    @classmethod
    def of(cls, ranks: Floats) -> "PartialSums":
        """From ranks (factor, ..., factor, method)."""
        last = ranks.ndim - 2
        subsets = [keep for keep in _subsets(last + 1) if last in keep]
        with_last = {keep: _explained(ranks, keep, 1) for keep in subsets}
        return cls(ranks.sum(-2), with_last, ranks.shape[-2])

    def __add__(self, other: "PartialSums") -> "PartialSums":
        with_last: dict[Factors, Floats] = {
            keep: sums + other.with_last[keep] for keep, sums in self.with_last.items()
        }
        return PartialSums(
            self.over_last + other.over_last, with_last, self.n_levels + other.n_levels
        )

    def decomposition(self) -> Decomposition:
        n_factors = self.over_last.ndim
        factors = tuple(range(n_factors))
        explained = self.with_last | {
            keep: _explained(self.over_last, keep, self.n_levels)
            for keep in _subsets(n_factors)
            if keep not in self.with_last
        }
        # Ranks are multiples of a half, so any real variance is far above this.
        total = explained[factors] - explained[()]
        total = np.where(total > 0.01, total, 0.0)

        def cleaned(squares: Iterable[Floats]) -> Floats:
            return np.where(
                total > 0, _cleaned(np.array(list(squares)), explained[factors] / 1e3), 0
            )

        main = cleaned(explained[(f,)] - explained[()] for f in factors)
        rest = (explained[factors[:f] + factors[f + 1 :]] for f in factors)
        pairs: dict[Factors, Floats] = {
            (f, g): cleaned([explained[f, g] - explained[()] - main[f] - main[g]])[0]
            for f, g in combinations(factors, 2)
        }
        overall = cleaned(explained[factors] - others for others in rest)
        n_cells = self.n_levels * self.over_last[..., 0].size
        return Decomposition(total, main, overall, pairs, n_cells)


def decompose(ranks: Floats) -> Decomposition:
    """From the whole grid (factor, ..., factor, method)."""
    return PartialSums.of(ranks).decomposition()


def share_of_last_when_shuffled(ranks: Floats, rng: np.random.Generator, n_draws: int) -> float:
    """The last factor's mean pooled share when methods are permuted within each of its levels."""
    means = ranks.reshape(-1, *ranks.shape[-2:]).mean(0)
    shuffled = rng.permuted(np.broadcast_to(means, (n_draws, *means.shape)), axis=-1)
    overall = (shuffled.mean(1) ** 2).sum(1) * len(means)
    squares = float((ranks**2).sum()) * means.size / ranks.size
    return float(divide((means**2).sum() - overall, np.round(squares - overall, 9), 0.0).mean())


def share_between_groups(ranks: Floats, group: Ints) -> float:
    """The pooled share of the variance of ranks (scenario, method) that lies between groups."""
    centred = ranks - ranks.mean(0)
    totals = np.zeros((group.max() + 1, ranks.shape[1]))
    np.add.at(totals, group, centred)
    between = divide(totals**2, np.bincount(group)[:, None], 0.0).sum()
    return float(divide(between, (centred**2).sum()))


def complete_grid(failing: Bools, *, keep_first: bool = False) -> list[Ints]:
    """The levels to keep on each axis, dropping the one with the highest failing fraction first.

    `keep_first` spares each axis's first level. The cell where they all meet must not fail.
    """
    kept: list[Ints] = [np.arange(length) for length in failing.shape]
    while failing.any():
        axes = range(failing.ndim)
        fractions = [failing.mean(tuple(a for a in axes if a != axis)) for axis in axes]
        for fraction in fractions if keep_first else ():
            fraction[0] = 0
        # At equal fractions, spare an axis that has few levels left.
        axis = max(axes, key=lambda each: (fractions[each].max(), len(kept[each])))
        # Levels that fail throughout would go one after another anyway.
        worst = fractions[axis] == 1
        if not worst.any():
            worst[fractions[axis].argmax()] = True
        kept[axis], failing = kept[axis][~worst], np.compress(~worst, failing, axis)
    return kept
