"""How often each run is drawn in a batch of resamples, stored without repeating the draws."""

from dataclasses import dataclass, replace

import numpy as np

from ranklens.core.arrays import Floats, Ints


@dataclass(frozen=True)
class PooledCounts:
    """Cells that have the same runs share a pool of count vectors, and each picks its own rows.

    One matrix product then gives a cell's total under every row, and a resample only looks one up.
    One method stands for all if they are paired.
    """

    # (pool, row, replicate)
    pools: Floats
    # (scenario, method): each cell's pool.
    pool_of: Ints
    # (resample, scenario, method): the row that the cell takes.
    picks: Ints

    def __len__(self) -> int:
        return len(self.picks)

    def spelt_out(self) -> Floats:
        """(resample, scenario, method, replicate)."""
        return np.asarray(self.pools[self.pool_of, self.picks])

    def of_methods(self, methods: Ints) -> "PooledCounts":
        if self.pool_of.shape[1] == 1:
            return self
        return replace(self, pool_of=self.pool_of[:, methods], picks=self.picks[..., methods])

    def total(self, per_run: Floats) -> Floats:
        """(resample, scenario, metric, method), from (scenario, metric, method, replicate)."""
        *cells, n_replicates = per_run.shape
        by_cell, n_rows = per_run.reshape(-1, n_replicates), self.pools.shape[1]
        if len(self.pools) == 1:
            by_row = by_cell @ self.pools[0].T
        else:
            pool_of = np.broadcast_to(self.pool_of[:, None], cells).ravel()
            by_row = np.empty((len(by_cell), n_rows))
            for index, pool in enumerate(self.pools):
                by_row[pool_of == index] = by_cell[pool_of == index] @ pool.T
        starts = np.arange(0, by_row.size, n_rows).reshape(cells)
        return np.asarray(by_row.take(self.picks[:, :, None] + starts))


Counts = Floats | PooledCounts


def spelt_out(counts: Counts) -> Floats:
    return counts.spelt_out() if isinstance(counts, PooledCounts) else counts
