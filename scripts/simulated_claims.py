"""Claims other than "the winner is first", each with true losses that make it false and true."""

import string
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from simulated_designs import claim_tests

import ranklens
from ranklens.errors import OpenQuestions

UNEQUAL_SEEDS = [(1, (10, 6)), (8, (10, 5)), (8, (10, 5, 3)), (8, (10, 10, 8, 5, 5, 3))]


def benchmark(losses: np.ndarray, **settings: Any) -> ranklens.Benchmark:
    methods = list(string.ascii_uppercase[: len(losses)])
    return ranklens.Benchmark.from_array(losses, better="lower", methods=methods, **settings)


def stated(**claim: Any) -> Callable[[np.ndarray], bool]:
    def passes_the_noise_check(losses: np.ndarray) -> bool:
        noise = claim_tests(benchmark(losses, **claim))
        return noise.support(noise.over("scenarios")).outcome == "holds"

    return passes_the_noise_check


def best_beats_the_last(losses: np.ndarray) -> bool:
    rival_wins = losses.mean(1).argmin() == len(losses) - 1
    return not rival_wins and stated(beats=[string.ascii_uppercase[len(losses) - 1]])(losses)


def beats_or_orders_anybody(losses: np.ndarray) -> bool:
    audit = ranklens.audit(benchmark(losses), only="verdict", resamples=20, jobs=1)
    return "beats" in audit.standing["relation"] or len(audit.order) > 0


def asks_about_gaps(rng: np.random.Generator, n_scenarios: int, seeds: tuple[int, ...]) -> bool:
    """For equally good methods, each of which ran only its first few seeds."""
    losses = rng.normal(10, size=(len(seeds), n_scenarios, 1, max(seeds)))
    for runs, n in zip(losses, seeds, strict=True):
        runs[..., n:] = np.nan
    try:
        ranklens.rank(replace(benchmark(losses), recorded=~np.isnan(losses)))
    except OpenQuestions:
        return True
    return False


# True losses are in standard deviations of the noise.
CLAIMS = {
    "A beats B": (stated(claim="A", beats=["B"]), [0, 0], [0, 1]),
    "A is in the top two, level with two rivals": (
        stated(claim="A", within=2),
        [0, 0, 0, 9],
        [0, 1, 1, 9],
    ),
    "A is in the top two, behind one and level with one": (
        stated(claim="A", within=2),
        [0, -9, 0, 9],
        [0, -9, 1, 9],
    ),
    "The best of 20 beats a named rival": (
        best_beats_the_last,
        [0] * 21,
        [0] + [1] * 20,
    ),
    "The best of 20 is in the top 15": (stated(within=15), [0] * 20, [0] + [1] * 19),
    "Any `beats` in the winner's standing, or pair in `order`, of 10 methods": (
        beats_or_orders_anybody,
        [0] * 10,
        [0] * 5 + [1] * 5,
    ),
}
