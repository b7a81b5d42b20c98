"""Studies with a few runs in each of ten games, and the true values of the run-level measures."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.stats import trim_mean

import ranklens

MEASURES = ("mean", "median", "iqm", "optimality_gap", "improvement")
_TYPICAL_SCORES = np.linspace(0.2, 1.4, 10)[:, None]
# Scores (game, run), from standard normal values.
NOISES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "normal": lambda z: _TYPICAL_SCORES + 0.3 * z,
    "lognormal": lambda z: _TYPICAL_SCORES * np.exp(0.7 * z),
}


def scores(rng: Generator, noise: str, n_runs: int) -> np.ndarray:
    """(method, game, run). The first method is a little better."""
    z = rng.normal(size=(2, len(_TYPICAL_SCORES), n_runs)) + np.reshape([0.5, 0], (2, 1, 1))
    return NOISES[noise](z)


def true_values(rng: Generator, noise: str) -> np.ndarray:
    own, other = scores(rng, noise, 500_000)
    gap = np.maximum(1 - own, 0).mean()
    return np.array(
        [own.mean(), np.median(own.mean(1)), trim_mean(own, 0.25, None), gap, (own > other).mean()]
    )


def intervals(values: np.ndarray) -> np.ndarray:
    """(measure, 2), for the first method."""
    bench = ranklens.Benchmark.from_array(
        values[:, :, None], better="higher", methods=["A", "B"], paired=False, anchors=(0, 1)
    )
    runs = ranklens.audit(bench, only="runs", resamples=200, jobs=1).runs
    first, _, _, low, high = runs.improvement.row(0)
    improvement = (low, high) if first == "A" else (1 - high, 1 - low)
    return np.array([*runs.aggregates.filter(method="A").select("low", "high").rows(), improvement])
