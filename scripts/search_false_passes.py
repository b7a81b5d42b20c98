"""Look for designs on which equal methods pass the checks of noise too often.

search_false_passes.py [DESIGNS [SEED]] screens designs drawn at random, tries the worst of them
again, and prints the rates of the very worst in 1,000 fresh trials each.
"""

import sys

import numpy as np
from joblib import Parallel, delayed
from random_designs import RandomDesign
from simulated_designs import claim_tests

from ranklens import InputError

# The trials of each round, and how many designs go on to it.
SCREENING, LATER_ROUNDS = 30, ((150, 40), (1000, 8))


def passes(design: RandomDesign, rng: np.random.Generator) -> bool:
    """Whether every check of noise holds. The other checks could only lower the rate."""
    try:
        noise = claim_tests(design.benchmark(rng))
    except InputError:
        return False
    if noise.claim.tied or noise.claim.trails:
        return False
    kinds = ["scenarios", "replicates"] if design.resample == "scenarios" else ["replicates"]
    measured = list(filter(None, map(noise.over, kinds)))
    return bool(measured) and all(noise.support(tests).outcome == "holds" for tests in measured)


def rate(design: RandomDesign, trials: int, seed: list[int]) -> float:
    rng = np.random.default_rng(seed)
    return float(np.mean([passes(design, rng) for _ in range(trials)]))


def worst_first(
    designs: list[RandomDesign], trials: int, seed: int
) -> list[tuple[float, RandomDesign]]:
    jobs = (delayed(rate)(each, trials, [seed, trials, at]) for at, each in enumerate(designs))
    return sorted(zip(Parallel(-1)(jobs), designs, strict=True), key=lambda each: -each[0])


def main(n_designs: int = 600, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    found = worst_first([RandomDesign.drawn(rng) for _ in range(n_designs)], SCREENING, seed)
    print(f"Over all {n_designs} designs: {np.mean([share for share, _ in found]):.1%}\n")
    for trials, kept in LATER_ROUNDS:
        found = worst_first([design for _, design in found[:kept]], trials, seed)
    print("| Methods × scenarios × metrics × runs | False passes |\n|---|--:|")
    for share, design in found:
        print(f"| {design} | {share:.1%} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
