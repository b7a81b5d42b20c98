"""Boards with and without a reversed scenario, or a method for each side of a split."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ranklens import Benchmark
from ranklens.engine import Baseline
from ranklens.sections.health.compute.agreement import scenario_agreement
from ranklens.sections.health.compute.cuts import cuts_of
from ranklens.sections.health.compute.splits import SplitSearch
from ranklens.sections.health.compute.terms import Terms
from ranklens.sections.health.result import Split

Generator = np.random.Generator
# Methods, scenarios, and whether each result is only right or wrong.
AGREEMENT_BOARDS = [
    (5, 3, False),
    (7, 12, False),
    (9, 12, False),
    (10, 100, False),
    (30, 12, False),
    (12, 50, True),
    (30, 50, True),
]


def against_the_rest(
    rng: Generator, board: tuple[int, int, bool], spread: float, *, reverse: bool = False
) -> list[str]:
    """The scenarios that are named. `spread` is the SD of the methods' skill, in noise SDs."""
    n_methods, n_scenarios, binary = board
    losses = spread * rng.normal(size=(n_methods, 1)) + rng.normal(size=(n_methods, n_scenarios))
    if reverse:
        losses[:, 0] *= -1
    baseline = Baseline(Benchmark.from_array(losses > 0 if binary else losses, better="lower"))
    found = scenario_agreement(baseline, Terms.of(baseline))
    return found.filter("against")["scenario"].to_list()


@dataclass(frozen=True)
class SplitBoard:
    """Six equally good methods, and three traits. `first` marks the half of smaller size."""

    name: str
    n_scenarios: int = 30
    losses: Callable[[np.ndarray, np.ndarray], np.ndarray] = lambda noise, first: noise
    # How many scenarios in a row share their traits and some of their noise.
    copies: int = 1
    # The SD of the noise that they do not share.
    own_noise: float = 0.3
    settings: dict[str, Any] = field(default_factory=dict)

    def split(self, rng: Generator, lead: float = 0) -> Split | None:
        """With a `lead`, in noise SDs, one method has it in each half."""
        n = self.n_scenarios // self.copies
        size = rng.permutation(n)
        traits = {"size": size + 1, "other": rng.normal(size=n), "kind": rng.choice([*"abc"], n)}
        traits = {name: np.repeat(x, self.copies) for name, x in traits.items()}
        first, noise = np.repeat(size < n / 2, self.copies), rng.normal(size=(6, n))
        if self.copies > 1:
            own = self.own_noise * rng.normal(size=(6, len(first)))
            noise = np.repeat(noise, self.copies, 1) + own
            traits["source"] = [f"s{index // self.copies}" for index in range(len(first))]
        losses = self.losses(noise, first)
        losses[:2] -= lead * np.array([first, ~first])
        settings = {"better": "lower", "resamples": 199, **self.settings}
        baseline = Baseline(Benchmark.from_array(losses, traits=traits, **settings))
        terms = Terms.of(baseline)
        search, cuts = SplitSearch(baseline, terms), cuts_of(baseline, terms)
        split, _ = search.best(cuts)
        return None if split and search.explained_by_clusters(split, cuts) else split


def _opposite_skews(noise: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Every method's mean is zero in both halves, but its median is not."""
    signs = np.outer([1, -1] * 3, np.where(first, 1, -1))
    return signs * (np.exp(noise) - np.exp(0.5)) / 2


ONE_SIDED = SplitBoard(
    "One method leads in one half, and ties in the other",
    losses=lambda noise, first: noise - np.outer([2, 0, 0, 0, 0, 0], first),
)
SPLIT_BOARDS = [
    SplitBoard("12 scenarios", 12),
    SplitBoard("30 scenarios"),
    SplitBoard("100 scenarios", 100),
    SplitBoard("Mean rank", settings={"pool": "mean_rank"}),
    SplitBoard("Weighted by the size", settings={"scenario_weights": "size"}),
    SplitBoard("Skewed noise", losses=lambda noise, first: np.exp(noise) / 2),
    SplitBoard("Four times the noise in one half", losses=lambda x, first: x * (0.4 + 1.2 * first)),
    ONE_SIDED,
    SplitBoard("12 clusters of 4, stated", 48, copies=4, settings={"clusters": "source"}),
    SplitBoard("12 clusters of 4, not stated", 48, copies=4),
    SplitBoard("The same, sharing a fifth of their variance", 48, copies=4, own_noise=2),
    SplitBoard("Opposite skews, which swap between the halves", losses=_opposite_skews),
]
