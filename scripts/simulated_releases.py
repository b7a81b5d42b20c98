"""Two releases of a board, for the false alarms and the power of `diff --fail-on worse`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ranklens import Benchmark
from ranklens.benchmark import Sittings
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
    # The chance that a run fails, and what it then counts as.
    failure_rate: float = 0
    penalty: float | None = None

    def fails(
        self, rng: np.random.Generator, one: float = 0, every: float = 0, crashes: float = 0
    ) -> bool:
        """The first method gets worse by these amounts, in one scenario and in all of them.

        `crashes` adds to the chance that one of its new runs fails.
        """
        difficulty = rng.normal(size=(self.n_scenarios, 1, self.n_runs[0] if self.items else 1))
        shapes = ((self.n_methods, self.n_scenarios, 1, n_runs) for n_runs in self.n_runs)
        old, new = (difficulty + self.noise(rng, shape) for shape in shapes)
        new[0] += every
        new[0, 0] += one
        if self.failure_rate or crashes:
            old_draws, new_draws = rng.random(old.shape), rng.random(new.shape)
            new_draws[0] -= crashes
            old[old_draws < self.failure_rate] = new[new_draws < self.failure_rate] = np.nan
        worse = regressions(SharedCells(self._board(old), self._board(new))).table
        if one or every or crashes:
            worse = worse.filter(method="method_1")
        return len(worse.filter(scenario="scenario_1") if one else worse) > 0

    def _board(self, runs: np.ndarray) -> Benchmark:
        settings: dict = {"paired": self.paired}
        if self.penalty is not None:
            settings["penalty"] = {"metric_1": self.penalty}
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
    Releases("2 methods, 10 tasks, 10 seeds, of which 10% fail", 2, 10, (10, 10), failure_rate=0.1),
    Releases("The same with a penalty", 2, 10, (10, 10), failure_rate=0.1, penalty=10),
)


@dataclass(frozen=True)
class Timings:
    """One sitting of 10 benchmarks for each release. Interruptions only add time to a run."""

    n_runs: int
    # The mean time that they add, as a share of an undisturbed run.
    delay: float
    # The standard deviation of a sitting's log time. Half of its variance is common to the suite.
    drift: float

    def fails(self, rng: np.random.Generator, slowdown: float = 1, **settings: Any) -> bool:
        """The first benchmark takes so many times as long."""
        old, new = (self._sitting(rng, factor, settings) for factor in (1, slowdown))
        worse = regressions(SharedCells(old, new)).table
        return len(worse.filter(scenario="scenario_1") if slowdown > 1 else worse) > 0

    def _sitting(self, rng: np.random.Generator, slowdown: float, settings: dict) -> Benchmark:
        speed = np.exp(self.drift * (rng.normal() + rng.normal(size=(10, 1))) / np.sqrt(2))
        times = speed * (1 + rng.exponential(self.delay, (10, self.n_runs)))
        times[0] *= slowdown
        runs = np.broadcast_to(times[:, None], (2, 10, 1, self.n_runs)).copy()
        # An array needs a second method, so it gets one that never changes.
        runs[1] = 1
        bench = Benchmark.from_array(runs, better="lower", paired=False, **settings)
        sittings = {
            (bench.methods[0], scenario, bench.metrics[0]): Sittings(1, median, median / fastest)
            for scenario, median, fastest in zip(
                bench.scenarios, np.median(times, 1), times.min(1), strict=True
            )
        }
        return replace(bench, source=replace(bench.source, sittings=sittings))


TIMINGS = (
    Timings(30, 0.05, 0.025),
    Timings(30, 0.05, 0.05),
    Timings(30, 0.3, 0.1),
    Timings(3, 0.1, 0.025),
    Timings(30, 0.05, 0.1),
)
