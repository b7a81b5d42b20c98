"""The audit command with its page and JSON, beside release 0.1.0 and under each pool.

whole_audits.py [release | pools | growth]
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

import ranklens
from ranklens.cli.console import working
from ranklens.core.stages.pooling import POOLS

ROOT, RELEASE = Path(__file__).resolve().parents[1], "71c1d43"
TIMM = ROOT.parent / "shared" / "data" / "timm"


def simulated(shape: tuple[int, ...]) -> np.ndarray:
    """Skill with noise twice as large: (method, scenario, metric, replicate)."""
    rng = np.random.default_rng(0)
    return 10 + 0.5 * rng.normal(size=(shape[0], 1, 1, 1)) + rng.normal(size=shape)


def written(path: Path, values: np.ndarray) -> list[object]:
    """The arguments that audit these values (method, scenario, metric)."""
    method, scenario = np.indices(values.shape[:2]).reshape(2, -1)
    keys = {"method": [f"m{index}" for index in method], "scenario": scenario}
    columns = values.reshape(len(method), -1).T
    pl.DataFrame(keys | {f"k{k}": column for k, column in enumerate(columns)}).write_csv(path)
    return ["audit", path, "--metric", "k*=higher"]


def right_or_wrong(n_methods: int, n_items: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    skill = 0.5 * rng.normal(size=(n_methods, 1, 1)) + rng.normal(size=(n_items, 1))
    return (skill > rng.logistic(size=skill.shape)).astype(int)


def command(*arguments: object, source: Path = ROOT / "src") -> tuple[float, float]:
    """Seconds, and the peak memory in GB."""
    for flag, path in pairwise(arguments):
        if flag == "--out":
            Path(str(path)).unlink(missing_ok=True)
    start = time.perf_counter()
    words = [sys.executable, "-m", "ranklens", *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(words, env=os.environ | {"PYTHONPATH": str(source)}, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(words)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def beside_the_release(folder: Path, outputs: list[object]) -> None:
    subprocess.run(
        ["git", "archive", "-o", folder / "old.tar", RELEASE, "src"], cwd=ROOT, check=True
    )
    subprocess.run(["tar", "xf", "old.tar"], cwd=folder, check=True)
    # As an installation does.
    for source in (folder / "src", ROOT / "src"):
        compileall.compile_dir(source, quiet=1)
    keys = ["--method", "model", "--method", "img_size", "--scenario", "set", "--metric", "top1"]
    jobs = {
        "The demo": (["demo"], 5),
        "timm": (["audit", TIMM / "results-{set}.csv", *keys], 3),
        "1,000 × 100 × 8": (written(folder / "board.csv", simulated((1000, 100, 8, 1))[..., 0]), 1),
        "50 × 14,000, binary": (written(folder / "items.csv", right_or_wrong(50, 14_000)), 1),
    }
    print("| Input | 0.1.0, s | Now, s | Ratio | 0.1.0, GB | Now, GB | Page, MB |")
    print(f"|---|{'--:|' * 6}")
    for name, (arguments, times) in jobs.items():
        if name == "timm" and not TIMM.is_dir():
            print("| timm | skipped: ../shared/data is absent |")
            continue
        sources = [folder / "src", ROOT / "src"] * times
        runs = [command(*arguments, *outputs, source=source) for source in sources]
        (old, old_memory), (new, memory) = min(runs[::2]), min(runs[1::2])
        page = (folder / "report.html").stat().st_size / 1e6
        print(
            f"| {name} | {old:.1f} | {new:.1f} | {new / old:.2f} | {old_memory:.2f} | {memory:.2f} "
            f"| {page:.1f} |"
        )
    for words in (["--help"], ["audit", "--help"]):
        print(f"ranklens {' '.join(words)}: {min(command(*words)[0] for _ in range(5)):.2f} s")


def pools(folder: Path, outputs: list[object]) -> None:
    print(f"| Table | `mean`, s | {' | '.join(f'`{name}`' for name in list(POOLS)[1:])} |")
    print(f"|---|{'--:|' * len(POOLS)}")
    for shape in ((4500, 6), (300, 130)):
        table = written(folder / "board.csv", simulated((*shape, 1, 1))[..., 0])
        default, *others = (
            command(*table, *outputs, "--pool", name, "--shift", 1)[0] for name in POOLS
        )
        ratios = " | ".join(f"{seconds / default:.1f}×" for seconds in others)
        print(f"| {shape[0]:,} × {shape[1]} | {default:.1f} | {ratios} |")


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
    wanted = sys.argv[1:] or ["release", "pools", "growth"]
    with tempfile.TemporaryDirectory() as scratch:
        files = ["--out", Path(scratch, "report.html"), "--out", Path(scratch, "audit.json")]
        if "release" in wanted:
            beside_the_release(Path(scratch), files)
        if "pools" in wanted:
            pools(Path(scratch), files)
    if "growth" in wanted:
        growth()
