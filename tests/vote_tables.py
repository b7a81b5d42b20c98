"""Small tables of votes."""

import numpy as np
import polars as pl


def votes_of(*records, **columns):
    """Each record is `A B 6 3 1`: two methods, then the first one's wins, losses and ties."""
    rows = []
    for record in records:
        first, second, *counts = record.split()
        for winner, count in zip(("model_a", "model_b", "tie"), counts, strict=False):
            rows += [(first, second, winner)] * int(count)
    frame = pl.DataFrame(rows, schema=["model_a", "model_b", "winner"], orient="row")
    return frame.with_columns(pl.Series(name, values) for name, values in columns.items())


def random_votes(rng, n_methods, n_votes, spread=1.0, ties=0.2):
    """With a `share` for the outcome, a `prompt`, a `length` that helps, and `topic`s."""
    strength = spread * rng.normal(size=n_methods)
    first = rng.integers(n_methods, size=n_votes)
    second = (first + rng.integers(1, n_methods, size=n_votes)) % n_methods
    length = rng.normal(size=n_votes)
    chance = 1 / (1 + np.exp(strength[second] - strength[first] - 0.3 * length))
    share = np.where(rng.random(n_votes) < ties, 0.5, rng.random(n_votes) < chance)
    return pl.DataFrame(
        {
            "left": [f"m{at}" for at in first],
            "right": [f"m{at}" for at in second],
            "share": share,
            "prompt": rng.integers(12, size=n_votes),
            "length": length,
            "topic": rng.choice(["code", "prose"], n_votes),
        }
    )


def ratings_in(result, methods=None):
    """In alphabetical order, or that of these methods."""
    rating = dict(result.ratings.select("method", "rating").iter_rows())
    return [rating[method] for method in methods or sorted(rating)]
