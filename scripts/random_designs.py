"""Designs drawn at random, in each of which no method is truly better than another.

Every method's runs come from one distribution. What differs is how many each has, and what is lost.
"""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from ranklens import Benchmark
from ranklens.benchmark.precision import Reported
from ranklens.core.stages.pooling import POOLS

NOISES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy-tailed": lambda rng, shape: rng.standard_t(3, size=shape) / 3**0.5,
    "skewed": lambda rng, shape: (rng.lognormal(size=shape) - np.exp(0.5)) / 2,
    "two-humped": lambda rng, shape: 3 * (rng.random(shape) < 0.15) + rng.normal(0, 0.2, shape),
}
# From a draw of the noise to a positive loss.
SCORES = {
    "continuous": lambda x: np.maximum(20 + x, 1),
    "exponentiated": lambda x: np.exp(np.clip(x, -9, 9)),
    "rounded": lambda x: np.maximum(20 + np.round(x), 1),
    "right or wrong": lambda x: 1.0 + (x > 0.5),
    "saturated": lambda x: 1 + np.maximum(x - 0.5, 0),
}


@dataclass(frozen=True)
class RandomDesign:
    methods: int = 2
    scenarios: int = 12
    metrics: int = 1
    runs: int = 1
    noise: str = "normal"
    scores: str = "continuous"
    # Whether scenarios differ in their spread, up to tenfold.
    uneven_spread: bool = False
    # The spread of a method's own luck with a scenario, and with a replicate's label.
    scenario_luck: float = 0
    label_luck: float = 0
    paired: bool = True
    # The runs of the first method, if it has fewer.
    fewer_runs: int | None = None
    gaps: float = 0
    groups: tuple[int, ...] = ()
    cluster_size: int = 1
    copies: int = 1
    # Scores are shares of so many items, the first method's and the others'.
    items: tuple[int, int] | None = None
    pool: str = "mean"
    scale: str = "declared"
    summary: str = "mean"
    missing: str | None = None
    resample: str = "scenarios"
    claim: str = "winner"

    @classmethod
    def drawn(cls, rng: Generator) -> "RandomDesign":
        def one_of(*options: Any) -> Any:
            return options[rng.integers(len(options))]

        scenarios, runs = one_of(1, 2, 3, 5, 6, 7, 8, 12, 20, 50), one_of(1, 1, 1, 2, 3, 5, 10, 30)
        runs = max(runs, 3) if scenarios == 1 else runs
        design = cls(
            methods=one_of(2, 2, 2, 3, 8),
            scenarios=scenarios,
            metrics=one_of(1, 1, 1, 3),
            runs=runs,
            noise=one_of(*NOISES),
            scores=one_of("continuous", *SCORES),
            uneven_spread=one_of(False, False, True),
            pool=one_of("mean", "mean", "mean", *(x for x in POOLS if not POOLS[x].shifted)),
            scale=one_of(*["declared"] * 5, "min_max", "zscore", "rank"),
        )
        if design.methods > 2:
            design = replace(design, claim=one_of("winner", "beats", "named", "within", "rank"))
        if runs > 1:
            design = replace(
                design,
                paired=one_of(True, False),
                fewer_runs=one_of(None, None, 1, 2, 3) if runs > 3 else None,
                summary=one_of("mean", "mean", "median"),
                resample=one_of("scenarios", "replicates"),
            )
            if design.paired:
                design = replace(design, label_luck=one_of(0, 0, 1))
            if design.resample == "scenarios" and scenarios > 1:
                design = replace(design, scenario_luck=one_of(0, 1, 3))
        elif design.metrics == 1 and rng.random() < 0.25:
            items = one_of((10, 10), (20, 500), (50, 50), (500, 500))
            fixed = one_of("scenarios", "replicates")
            design = replace(design, items=items, resample=fixed, scores="continuous")
        # In a fixed design, a gap would be a true fault of its method.
        if scenarios > 2 and design.resample == "scenarios" and rng.random() < 0.25:
            design = replace(design, gaps=0.15, missing=one_of(None, "skip", "worst"))
        if scenarios < 6 or design.resample != "scenarios" or design.items:
            return design
        rest = scenarios - 4
        return one_of(
            *[design] * 3,
            replace(design, groups=one_of((rest + 3, 1), (rest, 2, 2), (rest, 1, 1, 1, 1))),
            replace(design, cluster_size=2),
            replace(design, copies=one_of(2, 3)),
        )

    def __str__(self) -> str:
        plain = RandomDesign()
        sizes = f"{self.methods} × {self.scenarios} × {self.metrics} × {self.runs}"
        departures = (
            f"{x.name.replace('_', ' ')} {getattr(self, x.name)}"
            for x in fields(self)[4:]
            if getattr(self, x.name) != getattr(plain, x.name)
        )
        return ", ".join([sizes, *departures])

    def benchmark(self, rng: Generator) -> Benchmark:
        losses, settings = self._losses(rng), self._settings()
        if self.items:
            n = np.reshape([self.items[0], *[self.items[1]] * (self.methods - 1)], (-1, 1, 1, 1))
            rate = expit(np.linspace(-3, 0, self.scenarios)).reshape(-1, 1, 1)
            losses = rng.binomial(n, rate, losses.shape) / n
        recorded = np.ones(losses.shape, dtype=bool)
        recorded[0, ..., self.fewer_runs or self.runs :] = False
        recorded &= rng.random((self.methods, self.scenarios, 1, 1)) >= self.gaps
        losses, recorded = (np.repeat(x, self.copies, axis=1) for x in (losses, recorded))
        bench = Benchmark.from_array(np.where(recorded, losses, np.nan), **settings)
        if self.items:
            # An array takes no number of items for each method, which a reader does.
            reported = Reported(items=np.broadcast_to(n, losses.shape).astype(float))
            labels = bench.methods, [f"s{s}" for s in range(losses.shape[1])], bench.metrics
            runs = np.where(recorded, losses, np.nan)
            bench = Benchmark.build(runs, recorded, *labels, bench.plan, reported=reported)
        return replace(bench, recorded=~np.isnan(bench.runs))

    def _losses(self, rng: Generator) -> np.ndarray:
        m, s, draw = self.methods, self.scenarios, NOISES[self.noise]
        noise = draw(rng, (m, s, 1, self.runs)) + draw(rng, (m, s, self.metrics, self.runs)) / 2
        noise += self.scenario_luck * draw(rng, (m, s, 1, 1))
        noise += self.label_luck * draw(rng, (m, 1, 1, self.runs))
        if self.cluster_size > 1:
            noise += draw(rng, (m, s, 1, 1))[:, np.arange(s) // self.cluster_size]
        if self.uneven_spread:
            noise *= np.geomspace(0.3, 3, s).reshape(-1, 1, 1)
        return SCORES[self.scores](noise)

    def _settings(self) -> dict[str, Any]:
        recipe = {x: getattr(self, x) for x in ("pool", "scale", "summary", "missing", "resample")}
        settings = recipe | {"better": "lower", "resamples": 200, "paired": self.paired}
        if self.groups:
            part = np.repeat(np.arange(len(self.groups)), self.groups)
            settings |= {"traits": {"part": part.tolist()}, "groups": "part"}
        if self.cluster_size > 1:
            part = np.arange(self.scenarios) // self.cluster_size
            settings |= {"traits": {"part": part.tolist()}, "clusters": "part"}
        claims = {
            "winner": {},
            "beats": {"beats": "method_1"},
            "named": {"claim": "method_1", "beats": "method_2"},
            "within": {"within": self.methods - 1},
            "rank": {"claim": "method_1"},
        }
        return settings | claims[self.claim]
