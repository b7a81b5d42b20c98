"""The errors of the ratings, for independent votes and for clusters.

Arrays have one row and one column for each parameter, and a last one for zero. An entry is about
the difference of the two, so the last column is about a centred log-strength or a control itself.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from ranklens.benchmark.votes import Grouping
from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.stages import bradley_terry
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.votes.fit import Fit, pinned
from ranklens.votes.matchups import Matchups
from ranklens.votes.tally import Tally

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The position of that last row and column.
ZERO = -1
# The sandwich is too small with few clusters, so up to this many get the jackknife.
MOST_FOR_JACKKNIFE = 200
# With fewer degrees of freedom, a variance may be small by luck.
_FEWEST_WITHOUT_FLOOR = 15
_MOST_WORK_FOR_DF = 1e8


@dataclass(frozen=True)
class _Variance:
    value: Floats
    df: Floats


class VoteNoise:
    def __init__(self, tally: Tally, fit: Fit) -> None:
        self.tally, self.fit = tally, fit
        # Set once some clusters were too many for exact degrees of freedom.
        self.has_local_df = False

    def errors(self, clusters: list[Grouping]) -> StandardErrors:
        """In log-odds. NaN for a pair that only one cluster connects."""
        found = self._clustered(clusters) if clusters else self._independent
        doubtful = np.pad(self.fit.provisional, (0, len(found.df) - len(self.fit.provisional)))
        doubtful |= self.fit.unknown_controls.any()
        needs_floor = (found.df < _FEWEST_WITHOUT_FLOOR) | doubtful | doubtful[:, None]
        variance = found.value
        if needs_floor.any():
            variance = np.maximum(variance, self._floor * needs_floor)
        return StandardErrors(np.sqrt(variance), np.maximum(found.df, 1))

    @cached_property
    def dispersion(self) -> float:
        """The variance of a vote over p(1 - p). Ties and grades make it less than 1."""
        votes, chance = self.tally.votes, self.fit.chance
        undecided = votes.counts @ (votes.share * (1 - votes.share))
        return max(0.0, float(1 - undecided / (self.fit.totals.votes @ (chance * (1 - chance)))))

    @cached_property
    def squared_shares(self) -> Floats:
        """For each matchup, the sum over its votes."""
        return self.tally.summed(self.tally.votes.counts * self.tally.votes.share**2)

    @cached_property
    def _residuals(self) -> Floats:
        """The weighted residual of one vote of each row, with its part of an added tie."""
        fit, tally = self.fit, self.tally
        expected = fit.chance + fit.added_ties * (fit.chance - 0.5)
        return tally.weights * (tally.votes.share - expected[tally.matchup])

    def _sandwich(self, meat: Floats) -> Floats:
        return _of_differences(self.fit.inverse @ meat @ self.fit.inverse)

    @cached_property
    def _independent(self) -> _Variance:
        tally, n = self.tally, self.tally.votes.n_votes
        squares = tally.summed(tally.votes.counts * self._residuals**2)
        variance = self._sandwich(self.fit.matchups.information(squares)) * n / max(n - 1, 1)
        n_votes = np.pad(tally.n_votes, (0, len(variance) - len(tally.n_votes)), constant_values=n)
        return _Variance(variance, np.minimum(n_votes, n_votes[:, None]) - 1)

    @cached_property
    def _floor(self) -> Floats:
        """The variance that the model itself expects."""
        tally, chance = self.tally, self.fit.chance
        spread = tally.summed(tally.votes.counts * tally.weights**2) * chance * (1 - chance)
        return self.dispersion * self._sandwich(self.fit.matchups.information(spread))

    def _clustered(self, clusters: list[Grouping]) -> _Variance:
        """The largest variance of any one column or any two together."""
        each = [self._by(column) for column in clusters]
        both = [a.value + b.value - self._independent.value for a, b in combinations(each, 2)]
        variance = np.max([*(one.value for one in each), *both], axis=0)
        return _Variance(variance, np.min([one.df for one in each], axis=0))

    def _by(self, clusters: Grouping) -> _Variance:
        from scipy.sparse import csr_array

        tally, fit, n = self.tally, self.fit, len(clusters.labels)
        counts, places = tally.votes.counts, (clusters.codes, tally.matchup)
        # Both are (cluster, matchup).
        residuals, spread = (
            csr_array((counts * values, places), shape=(n, len(fit.matchups)))
            for values in (self._residuals, tally.weights * fit.spread[tally.matchup])
        )
        scores = residuals @ fit.matchups.design
        if n <= MOST_FOR_JACKKNIFE:
            variance = _jackknife(fit, scores.toarray(), spread)
        else:
            variance = self._sandwich((scores.T @ scores).toarray()) * n / (n - 1)
        variance[_hang_on_one_cluster(fit.matchups, spread)] = np.nan
        is_small = spread.nnz * fit.matchups.n_parameters**2 <= _MOST_WORK_FOR_DF
        self.has_local_df |= not is_small
        return _Variance(variance, (_exact_df if is_small else _local_df)(fit, spread))


def _of_differences(covariance: Floats) -> Floats:
    padded = np.pad(covariance, (0, 1))
    own = np.diag(padded)
    return np.asarray(np.maximum(own + own[:, None] - padded - padded.T, 0))


def _jackknife(fit: Fit, scores: Floats, spread: "csr_array") -> Floats:
    """From the Newton step that leaving out each cluster would take."""
    whole = pinned(fit.information, fit.rated)
    # Without a cluster the rest may fall apart. Such pairs are not tested, but must be solved for.
    whole += 1e-9 * np.diag(np.diag(whole))
    steps = np.empty(scores.shape)
    for cluster, score in enumerate(scores):
        own = slice(*spread.indptr[cluster : cluster + 2])
        part = fit.matchups[spread.indices[own]].information(spread.data[own])
        steps[cluster] = np.linalg.solve(whole - part, score)
    centred = fit.centred(steps)
    return _of_differences(centred.T @ centred) * (len(steps) - 1) / len(steps)


def _exact_df(fit: Fit, spread: "csr_array") -> Floats:
    """1/Σπ² - 1, where π is each cluster's share of the information on a difference."""
    effects = fit.matchups.log_odds(np.pad(fit.inverse, ((0, 0), (0, 1))))
    n = effects.shape[1]
    df = np.zeros((n, n))
    for one in range(n - 1):
        parts = spread @ (effects[:, one + 1 :] - effects[:, [one]]) ** 2
        df[one, one + 1 :] = divide(parts.sum(0) ** 2, (parts**2).sum(0), 1.0) - 1
    return df + df.T


def _local_df(fit: Fit, spread: "csr_array") -> Floats:
    """The same, taking a difference to rest on the two methods' own votes alone."""
    own = spread @ fit.matchups.design.power(2)
    variance = np.append(divide(1, own.sum(0), 0.0), 0.0)
    products = np.pad((own.T @ own).toarray(), (0, 1)) * np.outer(variance, variance) ** 2
    squares = np.diag(products) + np.diag(products)[:, None] + 2 * products
    return divide((variance + variance[:, None]) ** 2, squares, 1.0) - 1


def _hang_on_one_cluster(matchups: Matchups, spread: "csr_array") -> Bools:
    """The pairs that some cluster's removal disconnects, and the methods that it cuts off."""
    n, entries = matchups.n_methods, spread.tocoo()
    first, second = matchups.first[entries.col], matchups.second[entries.col]
    pair = np.minimum(first, second) * n + np.maximum(first, second)
    # Each pair's cluster, where it has only one.
    owner = np.full(n * n, -1)
    owner[pair] = entries.row
    is_shared = np.zeros(n * n, dtype=bool)
    is_shared[pair[owner[pair] != entries.row]] = True
    met = np.flatnonzero(owner >= 0)
    owners = np.where(is_shared[met], -1, owner[met])
    apart = np.zeros((matchups.n_parameters + 1,) * 2, dtype=bool)
    for cluster in _in_a_spanning_tree(met, owners, n):
        rest = met[owners != cluster]
        island = bradley_terry.components(rest // n, rest % n, n, both_ways=True)
        apart[:n, :n] |= island != island[:, None]
        apart[:n, ZERO] |= ~bradley_terry.in_largest(island)
    return apart | apart.T


def _in_a_spanning_tree(pairs: Ints, owners: Ints, n: int) -> Ints:
    """Only a cluster that owns an edge of a tree can break it. The tree prefers shared edges."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    # An edge's cost is positive, and names its owner.
    # SciPy 1.15 takes only 32-bit indices here.
    ends = np.divmod(pairs.astype(np.int32), n)
    tree = minimum_spanning_tree(csr_array((owners + 2.0, ends), shape=(n, n)))
    in_tree = np.unique(tree.data).astype(int) - 2
    return np.asarray(in_tree[in_tree >= 0])
