"""Each job beside its peer, on the same input, with the answers checked for agreement."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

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


def same_ranks(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """pymcdm gives tied tools their average rank, and ranklens their best."""
    return bool((ours == 1 + (theirs[None] < theirs[:, None]).sum(1)).all())


def same_shares(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Within five standard errors of the difference between two samples."""
    share = (ours + theirs) / 2
    return bool((np.abs(ours - theirs) <= 5 * np.sqrt(2 * share * (1 - share) / DRAWS)).all())


def same_intervals(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return bool((np.abs(ours - theirs) < 0.05 * np.diff(theirs)).all())


JOBS: list[tuple[Callable, tuple[int, ...], str, Callable, int]] = [
    (four_rules, (100, 100, 8), "pymcdm", same_ranks, 30),
    (five_rules, (100, 100, 8), "pymcdm", same_ranks, 30),
    (smaa, (50, 8), "PySensMCDA", same_shares, 50),
    (bootstrap, (6, 26, 100), "rliable", same_intervals, 10),
    (unpaired_bootstrap, (6, 26, 100), "rliable", same_intervals, 15),
]


def main(peer_python: str) -> None:
    print("| Job | Peer | Peer, s | ranklens, s | Ratio | Aim |\n|---|---|--:|--:|--:|--:|")
    for job, shape, peer, agree, aim in JOBS:
        scores = np.random.default_rng(0).uniform(0.1, 1, shape)
        with tempfile.TemporaryDirectory() as folder:
            source, target = Path(folder, "in.npy"), Path(folder, "out.npz")
            np.save(source, scores)
            script = Path(__file__).with_name("peer_jobs.py")
            subprocess.run(
                [peer_python, "-W", "ignore", script, job.__name__, source, target], check=True
            )
            theirs = dict(np.load(target))
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            answer = job(scores)
            seconds.append(time.perf_counter() - start)
        if not agree(answer, theirs["answer"]):
            raise SystemExit(f"{job.__name__}: the answers differ from {peer}'s")
        ours, peers = min(seconds), float(theirs["seconds"])
        print(
            f"| {job.__name__} | {peer} | {peers:.2f} | {ours:.3f} | {peers / ours:.0f}× | {aim}× |"
        )


if __name__ == "__main__":
    main(sys.argv[1])
