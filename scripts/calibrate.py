"""How often nominal 95% rank sets hold all true ranks together. Prints the manual's tables.

The methods are nearly tied: their true losses are a thousandth of the noise apart, so almost any
claim that one is better has an even chance of being wrong.
"""

import sys
from itertools import product

import numpy as np
from joblib import Parallel, delayed

import ranklens

METHODS, UNITS, POOLS = (3, 10, 30), (6, 12, 50), ("mean", "mean_rank")
FIXED_SCENARIOS = 3
NOISES = ("normal", "t(3)", "skewed", "skewed, mirrored", "uneven")


def noise(rng: np.random.Generator, kind: str, shape: tuple[int, ...]) -> np.ndarray:
    """With mean zero. `skewed, mirrored` skews every other method the opposite way."""
    if kind == "normal":
        return rng.normal(size=shape)
    if kind == "uneven":
        return (rng.normal(size=shape).T * np.geomspace(1, 10, shape[0])).T
    if kind == "t(3)":
        return rng.standard_t(3, size=shape)
    values = rng.lognormal(size=shape) - np.exp(0.5)
    if kind == "skewed, mirrored":
        values[1::2] *= -1
    return values


def rank_sets(values: np.ndarray, over: str, **recipe: str) -> np.ndarray:
    """(method, 2), with the methods in the order of their true ranks."""
    labels = [f"{index:02}" for index in range(len(values))]
    bench = ranklens.Benchmark.from_array(values, better="lower", methods=labels)
    sets = ranklens.uncertainty(bench, over=over, jobs=1, **recipe).rank_sets
    return sets.sort("method").select("low", "high").to_numpy()


def coverage(over: str, kind: str, n_methods: int, n_units: int, runs: int, **recipe: str) -> float:
    rng = np.random.default_rng([n_methods, n_units, NOISES.index(kind)])
    shape = (n_units, 1, 1) if over == "scenarios" else (FIXED_SCENARIOS, 1, n_units)
    truth = np.arange(1, n_methods + 1)
    covered = 0
    for _ in range(runs):
        values = noise(rng, kind, (n_methods, *shape)) + truth[:, None, None, None] / 1000
        low, high = rank_sets(values, over, **recipe).T
        covered += bool(((low <= truth) & (truth <= high)).all())
    return covered / runs


def single_ranks(pool: str, runs: int) -> float:
    """The share of sets that are one rank, for 10 methods two noise SDs apart in 20 scenarios."""
    rng = np.random.default_rng(0)
    tables = (rng.normal(size=(10, 20)) + 2 * np.arange(10)[:, None] for _ in range(runs))
    return float(
        np.mean([np.ptp(rank_sets(x, "scenarios", pool=pool), axis=1) == 0 for x in tables])
    )


def table(rows: list[tuple[str, str, dict[str, str]]], runs: int) -> None:
    sizes = list(product(METHODS, UNITS))
    print("| Over | Noise | Recipe | " + " | ".join(f"{m} × {n}" for m, n in sizes) + " |")
    print("|---|---|---|" + "--:|" * len(sizes))
    for over, kind, recipe in rows:
        found = Parallel(-1)(delayed(coverage)(over, kind, *size, runs, **recipe) for size in sizes)
        cells = " | ".join(f"{100 * share:.1f}" for share in found)
        print(f"| {over} | {kind} | {', '.join(recipe.values())} | {cells} |", flush=True)
    print()


def main(runs: int = 1000) -> None:
    overs = ("scenarios", "replicates")
    table([(o, k, {"pool": p}) for k in NOISES[:2] for o in overs for p in POOLS], runs)
    skewed = [(o, "skewed", {"pool": p}) for o in overs for p in POOLS]
    # Mirrored skew changes the true mean ranks, so only the mean has a known truth there.
    table(skewed + [(o, "skewed, mirrored", {"pool": "mean"}) for o in overs], runs)
    others = [
        ("scenarios", "normal", {"pool": pool}) for pool in ("median", "copeland", "worst_case")
    ]
    table([*others, *(("replicates", k, {"scale": "min_max"}) for k in ("normal", "uneven"))], runs)
    for pool in POOLS:
        print(f"Single ranks under {pool}: {single_ranks(pool, runs):.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
