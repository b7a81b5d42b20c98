"""Votes among 100 methods, beside arena-rank and evalica, with the ratings checked for agreement.

Everything is timed by CPU time: votes.py PEER_PYTHON [VOTES [PEER...]]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

import ranklens

N_METHODS = 100
AIMS = {"arena-rank": 20, "evalica": 100}


def arena(n_votes: int) -> pl.DataFrame:
    """A tenth are ties, and each voter has ten votes on average."""
    rng = np.random.default_rng(0)
    strength, names = (
        rng.normal(0, 0.7, N_METHODS),
        pl.Series([f"m{at}" for at in range(N_METHODS)]),
    )
    first = rng.integers(N_METHODS, size=n_votes)
    second = (first + rng.integers(1, N_METHODS, size=n_votes)) % N_METHODS
    lost = strength[first] - strength[second] < rng.logistic(size=n_votes)
    outcome = np.where(rng.random(n_votes) < 0.1, 2, lost)
    return pl.DataFrame(
        {
            "model_a": names.gather(first),
            "model_b": names.gather(second),
            "winner": pl.Series(["model_a", "model_b", "tie"]).gather(outcome),
            "voter": rng.integers(n_votes // 10, size=n_votes),
        }
    )


def by_peer(python: str, peer: str, path: Path) -> dict:
    script = Path(__file__).with_name("vote_peers.py")
    command = [python, "-W", "ignore", script, peer, path]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def whole_audit(path: Path) -> tuple[float, float]:
    """The seconds and the gigabytes of the command, from its start to the page."""
    flags = ["--clusters", "voter", "--out", path.with_suffix(".html")]
    command = [sys.executable, "-m", "ranklens", "audit", path, *flags]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The audit failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def rating_time(votes: pl.DataFrame) -> float:
    return min(
        timeit.repeat(lambda: ranklens.rank(votes), timer=time.process_time, number=1, repeat=3)
    )


def main(peer_python: str, n_votes: int, peers: list[str], folder: Path) -> None:
    path, tenth = folder / "votes.csv", folder / "tenth.csv"
    arena(n_votes).write_csv(path)
    arena(n_votes // 10).write_csv(tenth)
    (audit, memory), (small_audit, _) = whole_audit(path), whole_audit(tenth)
    votes = arena(n_votes).drop("voter")
    ours, small = rating_time(votes), rating_time(votes.head(n_votes // 10))
    ratings = ranklens.rank(votes).ratings
    print("| Job | Peer | Peer, s | ranklens, s | Ratio | Aim |\n|---|---|--:|--:|--:|--:|")

    def row(job: str, peer: str, theirs: float, own: float, aim: int) -> None:
        print(
            f"| {job} | {peer} | {theirs:.2f} | {own:.3f} | {theirs / own:.1f}× | {aim}× |",
            flush=True,
        )

    for peer in peers or AIMS:
        aim, found = AIMS[peer], by_peer(peer_python, peer, path)
        theirs = np.array([found["ratings"][method] for method in ratings["method"]])
        if np.ptp(theirs - ratings["rating"].to_numpy()) > 0.5:
            raise SystemExit(f"The ratings differ from {peer}'s")
        row("Ratings with intervals", peer, found["seconds"][0], ours, aim)
        if found["seconds"][1:]:
            row("The same, once the peer has compiled", peer, min(found["seconds"]), ours, aim)
            row("The whole audit, beside its ratings", peer, found["seconds"][0], audit, 1)
    print(f"\nThe whole audit of {n_votes:,} votes took {memory:.2f} GB.")
    growth = f"{ours / small:.1f}× to rate, and {audit / small_audit:.1f}× to audit"
    print(f"Ten times the votes cost {growth}.")


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as name:
        main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1_000_000, sys.argv[3:], Path(name))
