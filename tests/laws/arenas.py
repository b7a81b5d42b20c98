"""Seeded random tables of votes, with their settings."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

import ranklens as rl

from vote_tables import random_votes


@dataclass(frozen=True)
class Arena:
    votes: pl.DataFrame
    settings: dict

    @property
    def methods(self):
        return sorted({*self.votes["left"], *self.votes["right"]})

    def run(self, function=rl.audit, **more):
        """None if it is refused."""
        try:
            return function(self.votes, **self.settings | {"min_results": 0} | more)
        except rl.InputError:
            return None

    def renamed(self, names):
        """Methods, prompts and topics."""
        columns = pl.col("left", "right", "prompt", "topic").cast(pl.String).replace(names)
        settings = {
            name: names.get(value, value) if name in ("claim", "references") else value
            for name, value in self.settings.items()
        }
        # Numbers under `left` and `right` would be taken for scores.
        return Arena(self.votes.with_columns(columns), settings | {"sides": ["left", "right"]})

    def unclaimed(self):
        claim = ("claim", "beats", "within")
        return replace(self, settings={k: v for k, v in self.settings.items() if k not in claim})


def draw_arena(seed):
    """From a handful of one-sided votes to a few hundred."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 7))
    size = n * int(rng.choice([3, 12, 60]))
    votes = random_votes(rng, n, size, rng.choice([0.2, 1, 3]), rng.choice([0, 0.2]))
    columns = {"voter": rng.integers(5, size=size), "times": rng.integers(1, 4, size)}
    votes = votes.with_columns(**columns, importance=rng.uniform(0.5, 2, size))
    options = {
        "clusters": [None, "none", "none", "prompt", ["prompt", "voter"]],
        "side_advantage": [None, None, False, True],
        "control": [None, None, "length"],
        "vote_weights": [None, None, "importance"],
        "counts": [None, None, "times"],
        "references": [None, "m0"],
        "equivalence": [None, None, None, 20],
        "claim": [None, None, "m1"],
        "within": [None, None, None, 2],
    }
    drawn = {name: each[rng.integers(len(each))] for name, each in options.items()}
    settings = {name: value for name, value in drawn.items() if value is not None}
    return Arena(votes if "counts" in settings else votes.drop("times"), settings)
