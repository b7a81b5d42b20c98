"""The default audit with its HTML: time and memory of the command, and growth with each axis."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import ranklens
from ranklens.cli.console import working

TIMM = Path(__file__).resolve().parents[2] / "shared" / "data" / "timm"


def simulated(shape: tuple[int, ...]) -> np.ndarray:
    """Skill with noise twice as large: (method, scenario, metric, replicate)."""
    rng = np.random.default_rng(0)
    return 10 + 0.5 * rng.normal(size=(shape[0], 1, 1, 1)) + rng.normal(size=shape)


def write_board(path: Path, shape: tuple[int, int, int]) -> None:
    values = simulated((*shape, 1)).reshape(-1, shape[2])
    method, scenario = np.indices(shape[:2]).reshape(2, -1)
    keys = {"method": [f"m{index}" for index in method], "scenario": scenario}
    pl.DataFrame(keys | {f"k{k}": column for k, column in enumerate(values.T)}).write_csv(path)


def command(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak memory in GB."""
    start = time.perf_counter()
    words = [sys.executable, "-m", "ranklens", *map(str, arguments)]
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(words)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def commands(folder: Path) -> None:
    board, page = folder / "board.csv", folder / "report.html"
    write_board(board, (1000, 100, 8))
    keys = ["--method", "model", "--method", "img_size", "--scenario", "set", "--metric", "top1"]
    jobs = {
        "demo": (["demo"], "about 5"),
        "timm": (["audit", TIMM / "results-{set}.csv", *keys], "20"),
        "1,000 × 100 × 8": (["audit", board, "--metric", "k*=lower"], "60"),
    }
    print("| Command | Seconds | Aim | Peak GB | Page, MB |\n|---|--:|--:|--:|--:|")
    for words in (["--help"], ["audit", "--help"]):
        print(f"| {' '.join(words)} | {min(command(*words)[0] for _ in range(5)):.2f} | 0.3 | | |")
    for name, (arguments, aim) in jobs.items():
        if name == "timm" and not TIMM.is_dir():
            print("| timm | skipped: ../shared/data is absent | | | |")
            continue
        seconds, memory = min(command(*arguments, "--out", page) for _ in range(3))
        print(
            f"| {name} | {seconds:.1f} | {aim} | {memory:.2f} | {page.stat().st_size / 1e6:.1f} |"
        )


def growth() -> None:
    def seconds(shape: tuple[int, ...]) -> float:
        bench = ranklens.Benchmark.from_array(simulated(shape), better="lower")
        start = time.perf_counter()
        with working():
            ranklens.audit(bench)
        return time.perf_counter() - start

    seconds((5, 5, 3, 3))
    base = (50, 50, 3, 10)
    before = seconds(base)
    print(f"\n| Ten times the | Seconds, from {before:.1f} at {base} | Ratio |\n|---|--:|--:|")
    for axis, name in ((0, "methods"), (1, "scenarios"), (3, "replicates")):
        after = seconds(tuple(n * 10 if index == axis else n for index, n in enumerate(base)))
        print(f"| {name} | {after:.1f} | {after / before:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        commands(Path(scratch))
    growth()
