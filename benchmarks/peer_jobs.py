"""The peers' side of each job. It runs in their environment: peer_jobs.py JOB INPUT OUTPUT."""

import sys
import time

import numpy as np
from pymcdm import methods, normalizations, weights
from pymcdm.methods.comet_tools import MethodExpert
from threadpoolctl import threadpool_limits

DRAWS = 10_000


def unchanged(values: np.ndarray, cost: bool = False) -> np.ndarray:
    return values


def factorial(scores: np.ndarray, with_comet: bool) -> np.ndarray:
    """Ranks (tool, weighting, rule, dataset), by one pymcdm call for each combination."""
    n_tools, n_datasets, n_metrics = scores.shape
    benefit = np.ones(n_metrics)
    weightings = (
        weights.equal_weights,
        weights.entropy_weights,
        weights.standard_deviation_weights,
        weights.critic_weights,
    )
    rules = [
        methods.WSM(unchanged),
        methods.TOPSIS(unchanged),
        methods.VIKOR(),
        methods.PROMETHEE_II("usual"),
    ]
    ranks = np.empty((n_tools, len(weightings), len(rules) + with_comet, n_datasets))
    for dataset in range(n_datasets):
        z = np.apply_along_axis(normalizations.minmax_normalization, 0, scores[:, dataset])
        for row, weighting in enumerate(weightings):
            # pymcdm gives a column with a zero no entropy, where the limit of p ln p is meant.
            w = weighting(np.maximum(z, 1e-300))
            for column, rule in enumerate(rules):
                preference = rule(z, w, benefit, validation=False)
                ranks[:, row, column, dataset] = rule.rank(preference.round(12))
            if with_comet:
                expert = MethodExpert(methods.WSM(unchanged), w, benefit)
                comet = methods.COMET([[0, 1]] * n_metrics, expert)
                ranks[:, row, -1, dataset] = comet.rank(comet(z, validation=False).round(12))
    return ranks


def smaa(scores: np.ndarray) -> np.ndarray:
    from pysensmcda.smaa import simulate

    benefit = np.ones(scores.shape[1])
    drawn = simulate(
        methods.TOPSIS(), scores, benefit, num_samples=DRAWS, store="accumulate", seed=0
    )
    return drawn.rank_acceptability()


def bootstrap(scores: np.ndarray, measure: str = "aggregate_mean") -> np.ndarray:
    from rliable import library, metrics

    by_method = {str(index): runs.T for index, runs in enumerate(scores)}
    _, intervals = library.get_interval_estimates(
        by_method, lambda runs: np.array([getattr(metrics, measure)(runs)]), reps=DRAWS
    )
    return np.array([interval[:, 0] for interval in intervals.values()])


def run_level(scores: np.ndarray) -> np.ndarray:
    from rliable import metrics

    names = ("mean", "median", "iqm", "optimality_gap")
    runs = [(2 * each.T).round(1) for each in scores]
    values = [getattr(metrics, f"aggregate_{name}")(each) for name in names for each in runs]
    return np.array([*values, metrics.probability_of_improvement(runs[0], runs[1])])


def elo(scores: np.ndarray) -> np.ndarray:
    import pandas as pd
    from bencheval.evaluator import BenchmarkEvaluator

    method, task = np.indices(scores.shape).reshape(2, -1).astype(str)
    table = pd.DataFrame({"method": method, "task": task, "metric_error": scores.ravel()})
    found = BenchmarkEvaluator().compute_elo(table, BOOTSTRAP_ROUNDS=1000, round_decimals=None)
    found = found.loc[method[:: scores.shape[1]]]
    return np.column_stack([found["elo"] - found["elo-"], found["elo"] + found["elo+"]])


JOBS = {
    "four_rules": lambda scores: factorial(scores, with_comet=False),
    "five_rules": lambda scores: factorial(scores, with_comet=True),
    "smaa": smaa,
    "bootstrap": bootstrap,
    "unpaired_bootstrap": bootstrap,
    "iqm": lambda scores: bootstrap(scores, "aggregate_iqm"),
    "run_level": run_level,
    "elo": elo,
}

if __name__ == "__main__":
    import bencheval.evaluator  # noqa: F401 (imports are not timed)
    import pysensmcda.smaa  # noqa: F401
    import rliable.library  # noqa: F401

    threadpool_limits(1)
    job, source, target = sys.argv[1:]
    given, seconds = np.load(source), []
    while len(seconds) < 3 and sum(seconds) < 10:
        start = time.process_time()
        answer = JOBS[job](given)
        seconds.append(time.process_time() - start)
    np.savez(target, answer=answer, seconds=min(seconds))
