"""How long a 5-million-row CSV takes to load, beside a bare `polars.read_csv`."""

import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import ranklens

SHAPE = (50, 1000, 100)
REPEATS = 5


def write_results(path: Path) -> np.ndarray:
    """Write a long table of methods, datasets and seeds, and return its scores."""
    scores = np.random.default_rng(0).random(SHAPE).round(6)
    method, dataset, seed = (pl.Series(index.ravel()) for index in np.indices(SHAPE))
    columns = {
        "method": "method_" + method.cast(pl.String),
        "dataset": "dataset_" + dataset.cast(pl.String),
        "seed": seed,
        "accuracy": scores.ravel(),
    }
    pl.DataFrame(columns).write_csv(path)
    return scores


def measure() -> dict[str, np.ndarray]:
    """Each reader's best elapsed time and best CPU time, in seconds, taken in turns."""
    readers = {"ranklens": ranklens.read, "polars": pl.read_csv}
    best = {name: np.full(2, np.inf) for name in readers}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        scores = write_results(path)
        np.testing.assert_array_equal(ranklens.read(path).values[:, :, 0], scores)
        for _ in range(REPEATS):
            for name, read in readers.items():
                start = clocks()
                read(path)
                best[name] = np.minimum(best[name], clocks() - start)
    return best


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


if __name__ == "__main__":
    seconds = measure()
    for clock, ours, theirs in zip(("elapsed", "CPU"), *seconds.values(), strict=True):
        print(
            f"{np.prod(SHAPE):,} rows, {clock}: ranklens {ours:.2f} s, polars.read_csv "
            f"{theirs:.2f} s, {ours / theirs:.1f} times as long"
        )
