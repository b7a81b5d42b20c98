"""The audit command with its page and JSON: beside release 0.2.0, under each pool, and as it grows.

whole_audits.py [release | steep | pools | policies | growth]
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ranklens.core.stages.failures import POLICIES
from ranklens.core.stages.pooling import POOLS

ROOT, RELEASE = Path(__file__).resolve().parents[1], "573d065"
DATA = ROOT.parent / "shared" / "data"
TIMM = [
    *("audit", DATA / "timm" / "results-{set}.csv", "--method", "model", "--method", "img_size"),
    *("--scenario", "set", "--metric", "top1"),
]
AMLB = [
    *("audit", DATA / "amlb" / "all_results.csv", "--method", "framework", "--scenario", "task"),
    *("--replicate", "fold", "--metric", "acc"),
]
# The exit code of a question, or of a recipe that cannot run.
ASKS = 2
Arguments = Sequence[object]


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float


def simulated(shape: tuple[int, ...], gaps: float = 0.0) -> np.ndarray:
    """Skill with noise twice as large on four axes, and a share of empty cells."""
    rng = np.random.default_rng(0)
    values = 10 + 0.5 * rng.normal(size=(shape[0], 1, 1, 1)) + rng.normal(size=shape)
    empty = rng.random(shape[:2]) < gaps
    empty[:, 0] = False
    values[empty] = np.nan
    return values


def generated(folder: Path, shape: tuple[int, int, int], gaps: float = 0.0) -> Arguments:
    """The arguments that audit a table (method, scenario, seed)."""
    values = simulated((*shape, 1), gaps)
    method, scenario, seed = np.indices(shape).reshape(3, -1)
    table = pl.DataFrame(
        {"method": [f"m{index}" for index in method], "scenario": scenario, "seed": seed}
    ).with_columns(loss=values.ravel())
    path = folder / f"{shape}-{gaps}.csv"
    table.drop_nans().drop([] if shape[2] > 1 else ["seed"]).write_csv(path)
    return ["audit", path, "--metric", "loss=lower"]


def command(folder: Path, *arguments: object, source: Path = ROOT / "src") -> Usage:
    outputs = ["--out", folder / "report.html", "--out", folder / "audit.json"]
    words = [sys.executable, "-m", "ranklens", *map(str, (*arguments, *outputs))]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = time.perf_counter()
    process = subprocess.Popen(words, env=os.environ | {"PYTHONPATH": str(source)}, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) == ASKS:
        return Usage(np.nan, np.nan, np.nan)
    if status:
        raise SystemExit(f"{' '.join(words)} failed")
    memory = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, memory)


def cpu_seconds(folder: Path, *arguments: object) -> float:
    return command(folder, *arguments, "--jobs", 1).cpu_seconds


def heading(first: str, *others: str) -> None:
    print(f"\n| {' | '.join([first, *others])} |\n|---|{'--:|' * len(others)}")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def beside_the_default(folder: Path, name: str, table: Arguments, *others: Arguments) -> None:
    default = cpu_seconds(folder, *table)
    ratios = (cpu_seconds(folder, *table, *flags) / default for flags in others)
    row(name, f"{default:.1f}", *("refused" if np.isnan(x) else f"{x:.1f}×" for x in ratios))


def release(folder: Path) -> None:
    """The best of five runs of each, taken in turn."""
    archive = folder / "old.tar"
    subprocess.run(["git", "archive", "-o", archive, RELEASE, "src"], cwd=ROOT, check=True)
    subprocess.run(["tar", "xf", archive], cwd=folder, check=True)
    sources = [folder / "src", ROOT / "src"]
    # As an installation does.
    for source in sources:
        compileall.compile_dir(source, quiet=1)
    heading("Input", "0.2.0, s", "Now, s", "Ratio", "Ratio of CPU time", "Now, GB")
    public = {"amlb": AMLB, "timm": TIMM} if DATA.is_dir() else {}
    for name, arguments in {"The demo": ["demo"], **public}.items():
        runs = [[command(folder, *arguments, source=each) for each in sources] for _ in range(5)]
        old, new = (Usage(*best) for best in np.min(runs, axis=0))
        ratios = new.seconds / old.seconds, new.cpu_seconds / old.cpu_seconds
        seconds = (f"{each.seconds:.1f}" for each in (old, new))
        row(name, *seconds, *(f"{number:.2f}" for number in (*ratios, new.gigabytes)))


def steep(folder: Path) -> None:
    tables = {
        "200 × 20 × 3 seeds": generated(folder, (200, 20, 3)),
        "The same with gaps": generated(folder, (200, 20, 3), gaps=0.05),
        "4,500 × 20": generated(folder, (4500, 20, 1)),
        **({"timm, which has gaps": TIMM} if DATA.is_dir() else {}),
    }
    heading("Table", "Default, s", "`elo`", "`copeland`")
    for name, table in tables.items():
        beside_the_default(folder, name, table, ["--pool", "elo"], ["--pool", "copeland"])


def pools(folder: Path) -> None:
    others = list(POOLS)[1:]
    heading("Table", "Default, s", *(f"`{name}`" for name in others))
    # While `missing` is unstated, each pair is also tested on the results that it shares.
    for shape, gaps in (((1000, 20, 1), 0.05), ((20, 3000, 1), 0.05), ((100, 100, 5), 0.01)):
        flags = (["--pool", name, "--shift", 1] for name in others)
        beside_the_default(folder, str(shape), generated(folder, shape, gaps), *flags)


def policies(folder: Path) -> None:
    # That one refuses a table with gaps.
    names = [name for name in POLICIES if name != "error"]
    heading("Table", "Default, s", *(f"`{name}`" for name in names))
    needed = ["--penalty", "loss=20", "--fallback", "m0"]
    flags = (["--missing", name, *needed] for name in names)
    beside_the_default(folder, "100 × 50 × 3", generated(folder, (100, 50, 3), 0.005), *flags)


def growth(folder: Path) -> None:
    base, axes = (200, 20, 3), ("methods", "scenarios", "seeds")
    heading("Pool", "200 × 20 × 3, s", *(f"Ten times the {axis}" for axis in axes))
    larger = [tuple(n * 10 if at == axis else n for at, n in enumerate(base)) for axis in range(3)]
    tables = [generated(folder, shape) for shape in (base, *larger)]
    for pool in ("mean", "elo", "copeland"):
        before, *after = (cpu_seconds(folder, *table, "--pool", pool) for table in tables)
        row(f"`{pool}`", f"{before:.1f}", *(f"{seconds / before:.1f}×" for seconds in after))


if __name__ == "__main__":
    tables = {table.__name__: table for table in (release, steep, pools, policies, growth)}
    with tempfile.TemporaryDirectory() as scratch:
        for wanted in sys.argv[1:] or tables:
            tables[wanted](Path(scratch))
