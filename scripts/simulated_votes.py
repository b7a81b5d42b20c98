"""Votes in which the first two methods are equally good, with the designs that can mislead."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import Generator

from ranklens.benchmark.votes import Grouping, Votes
from ranklens.inference.pairs import PairTests
from ranklens.plan import Plan, with_settings
from ranklens.votes.study import VoteStudy

_PLAN = with_settings(Plan(), {"claim": "m0", "beats": "m1"})


@dataclass(frozen=True)
class VoteDesign:
    name: str
    # What is added to the first method's log-strength to measure power.
    lead: float
    # What an analyst who knows the design would state.
    known: Plan
    n_methods: int = 4
    n_votes: int = 600
    # For each column of clusters, its number of values. Each suits the methods differently.
    clusters: dict[str, int] = field(default_factory=dict)
    # Set if a few clusters hold most of the votes.
    uneven: bool = False
    ties: float = 0.0
    # What going first is worth, in log-odds. The first method then does so in 80% of its votes.
    advantage: float = 0.0

    def votes(self, rng: Generator, lead: float) -> Votes:
        """With their columns of clusters suspected, as they are when read under these names."""
        n, size = self.n_methods, self.n_votes
        first = rng.integers(n, size=size)
        second = (first + rng.integers(1, n, size=size)) % n
        if self.advantage:
            is_swapped = (second == 0) & (rng.random(size) < 0.6)
            first, second = np.where(is_swapped, [second, first], [first, second])
        strength = np.r_[lead, 0, np.linspace(-1, -0.3, n - 2)]
        log_odds, columns = strength[first] - strength[second] + self.advantage, {}
        for name, n_values in self.clusters.items():
            sizes = 1 / np.arange(1, n_values + 1) ** self.uneven
            cluster = rng.choice(n_values, size, p=sizes / sizes.sum())
            labels, codes = np.unique(cluster, return_inverse=True)
            columns[name] = Grouping(tuple(map(str, labels)), codes)
            suits = rng.normal(0, 0.5, (n_values, n))
            log_odds = log_odds + suits[cluster, first] - suits[cluster, second]
        share = np.where(rng.random(size) < self.ties, 0.5, log_odds > rng.logistic(size=size))
        ones, names = np.ones(size), tuple(f"m{at}" for at in range(n))
        return Votes(
            names, first, second, share, ones, ones, np.arange(size), _PLAN, clusters=columns
        )


def certified(votes: Votes, plan: Plan = _PLAN) -> np.ndarray:
    """1 if the first method is certified and -1 if the second is: outright, and on a condition."""
    study = VoteStudy(replace(votes, plan=plan))
    tests: PairTests = study.noise.over("votes")
    pair = tests.row_of(study.claim.subject), study.claim.closest_rival
    return np.array([np.sign(x.gaps[pair]) * (x.p[pair] <= 0.05) for x in (tests, tests.under())])


def _knowing(*clusters: str, side_advantage: bool = False) -> Plan:
    stated = {"clusters": list(clusters) or "none", "side_advantage": side_advantage}
    return with_settings(_PLAN, stated)


VOTE_DESIGNS = [
    VoteDesign("Independent votes", 0.45, _knowing()),
    VoteDesign("A third of them ties", 0.55, _knowing(), ties=1 / 3),
    VoteDesign("Two methods, 10 votes", 2.5, _knowing(), n_methods=2, n_votes=10),
    VoteDesign("Three methods, 30 votes", 2.0, _knowing(), n_methods=3, n_votes=30),
    VoteDesign("3 prompts", 1.3, _knowing("prompt"), clusters={"prompt": 3}),
    VoteDesign("13 prompts", 0.75, _knowing("prompt"), clusters={"prompt": 13}),
    VoteDesign("50 prompts", 0.55, _knowing("prompt"), clusters={"prompt": 50}),
    VoteDesign(
        "300 voters, a few of them busy",
        0.65,
        _knowing("voter"),
        n_votes=3000,
        clusters={"voter": 300},
        uneven=True,
    ),
    VoteDesign(
        "13 prompts and 30 voters",
        0.9,
        _knowing("prompt", "voter"),
        clusters={"prompt": 13, "voter": 30},
    ),
    VoteDesign("Going first helps", 0.5, _knowing(side_advantage=True), advantage=0.6),
    VoteDesign(
        "The same, with 13 prompts",
        0.8,
        _knowing("prompt", side_advantage=True),
        clusters={"prompt": 13},
        advantage=0.6,
    ),
]
