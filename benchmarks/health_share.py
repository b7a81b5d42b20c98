"""The CPU time that the section `health` adds to an audit, without reading or saving."""

import time
from collections.abc import Iterator

import numpy as np
from whole_audits import DATA, simulated

import ranklens
from ranklens import Benchmark
from ranklens.api.analysis import Analysis
from ranklens.cli.console import working


def right_or_wrong(n_methods: int, n_items: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    skill = 0.5 * rng.normal(size=(n_methods, 1, 1)) + rng.normal(size=(n_items, 1))
    return (skill > rng.logistic(size=skill.shape)).astype(int)


def with_every_finding(values: np.ndarray) -> Benchmark:
    """Twenty families, three traits, and a split that takes the whole test to confirm."""
    n, rng = values.shape[1], np.random.default_rng(0)
    kind = np.arange(n) % 20
    values = values.copy()
    values[0, kind == 0] = values[1, kind != 0] = values.max()
    values[1, kind == 0] = values.min()
    traits = {"kind": [f"k{x}" for x in kind], "size": rng.permutation(n), "level": kind // 7}
    names = [f"k{x}-s{index}" for index, x in enumerate(kind)]
    return Benchmark.from_array(values, better="higher", scenarios=names, traits=traits)


def tables() -> Iterator[tuple[str, Benchmark]]:
    yield "The demo", ranklens.read(ranklens.demo_plan())
    if DATA.is_dir():
        keys = {"method": ["model", "img_size"], "metrics": "top1"}
        yield "timm", ranklens.read(DATA / "timm" / "results-{scenario}.csv", **keys)
    yield "30 × 100, every finding", with_every_finding(simulated((30, 100, 1, 1)))
    items = right_or_wrong(50, 14_000)
    yield "50 × 14,000, binary", Benchmark.from_array(items, better="higher")
    yield "50 × 14,000, every finding", with_every_finding(items)


def seconds(bench: Benchmark) -> tuple[float, float]:
    """Of the rest of the audit, and of the section."""
    with working():
        start = time.process_time()
        analysis = Analysis(bench)
        ranked = time.process_time()
        analysis.result("health")
        section = time.process_time() - ranked
        analysis.audit()
        return time.process_time() - start - section, section


if __name__ == "__main__":
    # Modules that load on first use are no part of either.
    seconds(with_every_finding(simulated((6, 60, 1, 1))))
    print("| Input | The rest, s | `health`, s | Ratio |\n|---|--:|--:|--:|")
    for name, bench in tables():
        rest, section = np.min([seconds(bench) for _ in range(2)], axis=0)
        print(f"| {name} | {rest:.2f} | {section:.3f} | {section / rest:.2f} |", flush=True)
