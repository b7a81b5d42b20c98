"""How often does the search for a tilt miss a flip that brute force finds?

A miss is a table that passes the `weights` check although some weights within `min_tilt` flip its
winner. Brute force tries every corner of that range, and random points inside it.
"""

from itertools import product

import numpy as np

import ranklens
from ranklens.engine import NOBODY, Baseline, Claim
from ranklens.engine.levers import metric_lever, scenario_lever
from ranklens.tables.tilt import tilt, tilted

TABLES = 200
POINTS_INSIDE = 3000
JUST_BELOW_THE_CHECK = 1.499
# Each search: the weights that vary, the table's shape, its share of gaps, and the recipe.
SEARCHES = [
    (scenario_lever, (5, 10, 1), 0.0, {"pool": "trimmed_mean"}),
    (scenario_lever, (5, 11, 1), 0.0, {"pool": "copeland"}),
    (scenario_lever, (5, 10, 1), 0.15, {"missing": "skip"}),
    (scenario_lever, (5, 10, 1), 0.0, {"pool": "median", "within": 2}),
    (metric_lever, (5, 4, 5), 0.0, {"combine": "topsis"}),
    (metric_lever, (5, 4, 5), 0.0, {"combine": "vikor"}),
    (metric_lever, (5, 4, 4), 0.0, {"combine": "comet"}),
    (metric_lever, (5, 5, 5), 0.0, {"pool": "median"}),
    (metric_lever, (5, 5, 5), 0.0, {"pool": "mean_rank"}),
]


def main() -> None:
    print("| Weights | Recipe | Tables that pass | Misses |\n|---|---|--:|--:|")
    for seed, (lever_of, shape, gaps, recipe) in enumerate(SEARCHES):
        rng, passed, missed = np.random.default_rng(seed), 0, 0
        while passed < TABLES:
            values = rng.normal(size=shape) + 0.3 * np.arange(shape[0])[:, None, None]
            values[rng.random(shape) < gaps] = np.nan
            baseline = Baseline(ranklens.Benchmark.from_array(values, better="lower", **recipe))
            claim, lever = Claim.of(baseline), lever_of(baseline)
            assert lever is not None
            if tilt(lever, claim)[0].amount < baseline.plan.checks.min_tilt:
                continue
            n = len(lever.labels)
            raised = np.vstack([list(product((0, 1), repeat=n)), rng.random((POINTS_INSIDE, n))])
            rivals = lever.flips(claim)(tilted(lever, raised, JUST_BELOW_THE_CHECK))
            passed, missed = passed + 1, missed + bool((rivals != NOBODY).any())
        settings = ", ".join(f"`{key} = {value}`" for key, value in recipe.items())
        print(f"| {lever.axis.title()}s | {settings} | {passed} | {missed} |", flush=True)


if __name__ == "__main__":
    main()
