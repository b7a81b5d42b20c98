"""Two releases of a board, for the false alarms and the power of `diff --fail-on worse`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranklens import Benchmark
from ranklens.releases.compute.cells import SharedCells
from ranklens.releases.compute.worse import regressions

Noise = Callable[[np.random.Generator, tuple[int, ...]], np.ndarray]


def normal(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return rng.normal(size=shape)


def lognormal(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return (rng.lognormal(size=shape) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))


def shared_seeds(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Half of the variance comes from the seed, and is the same in every task."""
    return (rng.normal(size=shape) + rng.normal(size=(shape[0], 1, 1, shape[3]))) / np.sqrt(2)


def drifting(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Each sitting shifts all of its runs, by half of their standard deviation."""
    return rng.normal(size=shape) + 0.5 * rng.normal()


@dataclass(frozen=True)
class Releases:
    """Losses whose runs have a standard deviation of 1, and are drawn afresh for each release."""

    name: str
    n_methods: int
    n_scenarios: int
    n_runs: tuple[int, int]
    noise: Noise = normal
    paired: bool = True
    # Whether a run is only right or wrong, by the sign of its loss.
    items: bool = False
    # Whether a release gives only each cell's mean, with the standard error from its runs.
    reported: bool = False

    def fails(self, rng: np.random.Generator, one: float = 0, every: float = 0) -> bool:
        """The first method gets worse by these amounts, in one scenario and in all of them."""
        difficulty = rng.normal(size=(self.n_scenarios, 1, self.n_runs[0] if self.items else 1))
        shapes = ((self.n_methods, self.n_scenarios, 1, n_runs) for n_runs in self.n_runs)
        old, new = (difficulty + self.noise(rng, shape) for shape in shapes)
        new[0] += every
        new[0, 0] += one
        worse = regressions(SharedCells(self._board(old), self._board(new))).table
        if one or every:
            worse = worse.filter(method="method_1")
        return len(worse.filter(scenario="scenario_1") if one else worse) > 0

    def _board(self, runs: np.ndarray) -> Benchmark:
        settings: dict = {"paired": self.paired}
        if self.reported:
            n_runs = runs.shape[-1]
            settings |= {"errors": runs.std(-1, ddof=1) / np.sqrt(n_runs), "runs": n_runs}
            runs = runs.mean(-1)
        return Benchmark.from_array(runs > 0 if self.items else runs, better="lower", **settings)


RELEASES = (
    Releases("2 methods, 50 tasks, 3 seeds", 2, 50, (3, 3)),
    Releases("5 methods, 10 tasks, 5 seeds", 5, 10, (5, 5)),
    Releases("2 methods, 20 tasks, 5 seeds that recur in every task", 2, 20, (5, 5), shared_seeds),
    Releases("2 methods, 20 tasks, 5 lognormal runs", 2, 20, (5, 5), lognormal, paired=False),
    Releases("2 methods, 5 tasks, 200 items, right or wrong", 2, 5, (200, 200), items=True),
    Releases("2 methods, 10 tasks, reported errors of 10 runs", 2, 10, (10, 10), reported=True),
    Releases("20 tasks, 20 lognormal runs and then 3", 2, 20, (20, 3), lognormal, paired=False),
    Releases(
        "10 timings of 30 runs, with drift between sittings", 2, 10, (30, 30), drifting, False
    ),
)
