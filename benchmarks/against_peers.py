"""Each job beside its peer, on the same input, with the answers checked for agreement.

Both sides get one thread, and are timed by CPU time: against_peers.py PEER_PYTHON [JOB...]
"""

import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import ranklens
from ranklens import mcda
from ranklens.core.chunks import chunked_map
from ranklens.core.stats.resampling import CellBootstrap
from ranklens.engine import Baseline

DRAWS = 10_000
HIGHER = ["higher_is_better"] * 8


def four_rules(scores: np.ndarray) -> np.ndarray:
    rules = ["saw", "topsis", "vikor", "promethee_ii"]
    return mcda.rank_sensitivity(scores, HIGHER, methods=rules).ranks


def five_rules(scores: np.ndarray) -> np.ndarray:
    return mcda.rank_sensitivity(scores, HIGHER).ranks


def smaa(scores: np.ndarray) -> np.ndarray:
    return mcda.smaa(scores, HIGHER, DRAWS, "topsis", seed=0).rank_acceptability_index


def bootstrap(scores: np.ndarray, paired: bool = True) -> np.ndarray:
    """The engine's resampling. `uncertainty` would use a jackknife, which is no fair match."""
    pipeline = Baseline(ranklens.Benchmark.from_array(scores[:, :, None], better="lower")).pipeline
    runs = pipeline.runs
    cells = CellBootstrap(runs.succeeded[:, 0, : 1 if paired else None])

    def means(chunk: slice, rng: np.random.Generator) -> np.ndarray:
        counts = cells.counts(rng, chunk.stop - chunk.start)
        return pipeline.given(replicate_counts=counts).scores.value

    resampled = np.vstack(list(chunked_map("Bootstrap", means, DRAWS, runs.resampling_cost)))
    return np.percentile(resampled, [2.5, 97.5], axis=0).T


def unpaired_bootstrap(scores: np.ndarray) -> np.ndarray:
    """Each method drawn separately, as rliable always does."""
    return bootstrap(scores, paired=False)


def intervals(scores: np.ndarray, over: str, **settings: object) -> np.ndarray:
    methods = [f"{index:03}" for index in range(len(scores))]
    bench = ranklens.Benchmark.from_array(scores, better="lower", methods=methods, paired=False)
    found = ranklens.uncertainty(bench, over=over, jobs=1, **settings)
    return found.intervals.sort("method").select("low", "high").to_numpy()


def iqm(scores: np.ndarray) -> np.ndarray:
    """These intervals come from a formula, so the gain is in needing no draws."""
    return intervals(scores[:, :, None], "replicates", pool="iqm")


def elo(scores: np.ndarray) -> np.ndarray:
    return intervals(scores, "scenarios", pool="elo", resamples=1000, full=True)


def run_level(scores: np.ndarray) -> np.ndarray:
    """The four aggregates of each method, and one probability of improvement, with many ties."""
    runs = {str(index): (2 * each.T).round(1) for index, each in enumerate(scores)}
    found = ranklens.audit(runs, better="higher", scale="none", only="runs", jobs=1).runs
    by_measure = found.aggregates.partition_by("measure", maintain_order=True)
    values = [value for rows in by_measure for value in rows.sort("method")["value"]]
    pairs = {(a, b): p for a, b, p, *_ in found.improvement.iter_rows()}
    return np.array([*values, pairs.get(("0", "1")) or 1 - pairs["1", "0"]])


def same_ranks(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """pymcdm gives tied tools their average rank, and ranklens their best."""
    return bool((ours == 1 + (theirs[None] < theirs[:, None]).sum(1)).all())


def same_shares(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Within five standard errors of the difference between two samples."""
    share = (ours + theirs) / 2
    return bool((np.abs(ours - theirs) <= 5 * np.sqrt(2 * share * (1 - share) / DRAWS)).all())


def same_intervals(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return bool((np.abs(ours - theirs) < 0.05 * np.diff(theirs)).all())


def similar_intervals(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Ours are t intervals, and theirs percentiles, which are narrower with few units."""
    return bool((np.abs(ours - theirs) < 0.25 * np.diff(theirs)).all())


JOBS: list[tuple[Callable, tuple[int, ...], str, Callable, int]] = [
    (four_rules, (100, 100, 8), "pymcdm", same_ranks, 50),
    (five_rules, (100, 100, 8), "pymcdm", same_ranks, 30),
    (smaa, (50, 8), "PySensMCDA", same_shares, 50),
    (bootstrap, (6, 26, 100), "rliable", same_intervals, 10),
    (unpaired_bootstrap, (6, 26, 100), "rliable", same_intervals, 15),
    (iqm, (6, 26, 5), "rliable", similar_intervals, 100),
    (iqm, (6, 26, 100), "rliable", similar_intervals, 8),
    (elo, (80, 50), "bencheval", similar_intervals, 3),
]


def by_peer(python: str, job: Callable, scores: np.ndarray) -> tuple[np.ndarray, float]:
    """The peer's answer, and its time."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npy"), Path(folder, "out.npz")
        np.save(source, scores)
        script = Path(__file__).with_name("peer_jobs.py")
        subprocess.run([python, "-W", "ignore", script, job.__name__, source, target], check=True)
        with np.load(target) as theirs:
            return theirs["answer"], float(theirs["seconds"])


def main(peer_python: str, names: list[str]) -> None:
    rng = np.random.default_rng(0)
    scores = rng.uniform(0.1, 1, (4, 11, 7))
    if not np.allclose(run_level(scores), by_peer(peer_python, run_level, scores)[0], rtol=1e-12):
        raise SystemExit("The run-level measures differ from rliable's")
    print("| Job | Peer | Peer, s | ranklens, s | Ratio | Aim |\n|---|---|--:|--:|--:|--:|")
    for job, shape, peer, agree, aim in JOBS:
        if names and job.__name__ not in names:
            continue
        scores = np.random.default_rng(0).uniform(0.1, 1, shape)
        theirs, peers = by_peer(peer_python, job, scores)
        if not agree(job(scores), theirs):
            raise SystemExit(f"{job.__name__}: the answers differ from {peer}'s")
        ours = min(timeit.repeat(partial(job, scores), timer=time.process_time, number=1, repeat=3))
        name = f"{job.__name__}, {' × '.join(map(str, shape))}"
        print(f"| {name} | {peer} | {peers:.2f} | {ours:.3f} | {peers / ours:.1f}× | {aim}× |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(sys.argv[1], sys.argv[2:])
