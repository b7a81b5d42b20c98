"""Benchmarks of two equally good methods, with the kinds of noise that can mislead a test."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from ranklens import Benchmark
from ranklens.engine import Baseline, Claim
from ranklens.inference.claims import ClaimTests
from ranklens.tables.study import TableStudy


def claim_tests(bench: Benchmark) -> ClaimTests:
    baseline = Baseline(bench)
    return TableStudy(baseline, Claim.of(baseline)).noise


@dataclass(frozen=True)
class Design:
    name: str
    # Losses (method, scenario, metric, replicate), with NaN where there is no run.
    losses: Callable[[Generator], np.ndarray]
    settings: dict[str, Any] = field(default_factory=dict)
    over: str = "replicates"
    # The columns that label the replicates, each with its number of labels.
    labels: dict[str, int] | None = None
    reported_error: float | None = None
    # What is added to the second method to measure power. By default, three times the spread of
    # the difference in means.
    lead: float | None = None
    # What an analyst who knows the design would state.
    known: dict[str, Any] = field(default_factory=lambda: {"dependence": "independent"})

    def benchmark(self, losses: np.ndarray, **stated: Any) -> Benchmark:
        errors = self.reported_error and np.full(losses.shape, self.reported_error)
        settings = {"better": "lower", "resamples": 200} | self.settings | stated
        bench = Benchmark.from_array(losses, errors=errors, **settings)
        bench = replace(bench, recorded=~np.isnan(losses))
        if self.labels is None:
            return bench
        keys = {**bench.source.keys, "replicate": tuple(self.labels)}
        labels = tuple(product(*(map(str, range(n)) for n in self.labels.values())))
        return replace(bench, replicates=labels, source=replace(bench.source, keys=keys))


def normal(scenarios: int, runs: int) -> Callable[[Generator], np.ndarray]:
    return lambda rng: rng.normal(size=(2, scenarios, 1, runs))


def shared(scenarios: int, runs: int) -> Callable[[Generator], np.ndarray]:
    """Half of the variance belongs to the method and the replicate's label."""
    return lambda rng: normal(scenarios, runs)(rng) + rng.normal(size=(2, 1, 1, runs))


def cross_validated(scenarios: int, repeats: int, folds: int) -> Callable[[Generator], np.ndarray]:
    """Error rates of two threshold classifiers on 100 cases, each with an equally good feature."""

    def losses(rng: Generator) -> np.ndarray:
        positive = np.arange(100) % 2 == 1
        feature = rng.normal(size=(2, scenarios, 1, 100)) + positive
        fold_of = rng.permuted(np.tile(np.arange(100) % folds, (scenarios, repeats, 1)), axis=-1)
        tested = (fold_of[:, :, None] == np.arange(folds)[:, None]).reshape(scenarios, -1, 100)
        classes = (~tested & positive, ~tested & ~positive)
        threshold = sum((feature * each).sum(-1) / each.sum(-1) for each in classes) / 2
        wrong = (feature > threshold[..., None]) != positive
        return ((wrong & tested).sum(-1) / tested.sum(-1))[:, :, None]

    return losses


def run_once(
    source: Callable[[Generator], np.ndarray], where: Any = 0, noisier: float = 1
) -> Callable[[Generator], np.ndarray]:
    """The cells at the index `where` keep only their first run."""

    def losses(rng: Generator) -> np.ndarray:
        values = source(rng)
        values[where][..., 1:] = np.nan
        values[where] *= noisier
        return values

    return losses


def noisy_and_precise(scenarios: int, bias: float = 0) -> Callable[[Generator], np.ndarray]:
    """Errors of two estimators with the same bias, one with SD 2 and one with SD 1."""
    return lambda rng: normal(scenarios, 100)(rng) * np.reshape([2, 1], (2, 1, 1, 1)) + bias


def mirrored_lognormal(scenarios: int, runs: int) -> Callable[[Generator], np.ndarray]:
    def losses(rng: Generator) -> np.ndarray:
        values = rng.lognormal(size=(2, scenarios, 1, runs)) - np.exp(0.5)
        return values * np.reshape([1, -1], (2, 1, 1, 1))

    return losses


def rare_disaster(cases: int) -> Callable[[Generator], np.ndarray]:
    """One method scores about 0.9, but 0 on 5% of cases. The other always scores about 0.855."""

    def losses(rng: Generator) -> np.ndarray:
        scores = rng.normal(np.reshape([0.9, 0.855], (2, 1, 1, 1)), 0.02, (2, 1, 1, cases))
        scores[0] *= rng.random(cases) > 0.05
        return 1 - scores

    return losses


def twin_metrics(rng: Generator) -> np.ndarray:
    """Three metrics with errors of 1 that are correlated by 0.8."""
    return 0.8**0.5 * rng.normal(size=(2, 5, 1, 1)) + 0.2**0.5 * rng.normal(size=(2, 5, 3, 1))


def far_apart(rng: Generator) -> np.ndarray:
    """Scenarios so different that the middle one alone gives the median."""
    return normal(9, 3)(rng) + 20 * np.arange(9).reshape(-1, 1, 1)


def clustered(rng: Generator) -> np.ndarray:
    """Ten sources of four scenarios each. Half of the variance belongs to the source."""
    return normal(40, 1)(rng) + np.repeat(normal(10, 1)(rng), 4, axis=1)


def lone_and_noisy(rng: Generator) -> np.ndarray:
    """The last of 21 scenarios has three times the spread."""
    return normal(21, 1)(rng) * np.append(np.ones(20), 3).reshape(-1, 1, 1)


def copied(rng: Generator) -> np.ndarray:
    return np.repeat(normal(10, 1)(rng), 3, axis=1)


def lognormal(scenarios: int, runs: int) -> Callable[[Generator], np.ndarray]:
    return lambda rng: rng.lognormal(size=(2, scenarios, 1, runs))


def unequal(
    source: Callable[[Generator], np.ndarray], few: int
) -> Callable[[Generator], np.ndarray]:
    """The first method keeps only so many runs."""

    def losses(rng: Generator) -> np.ndarray:
        values = source(rng)
        values[0, ..., few:] = np.nan
        return values

    return losses


def in_groups(*sizes: int, **settings: str) -> dict[str, Any]:
    """The settings that divide the scenarios, as groups unless they say otherwise."""
    traits = {"part": np.repeat(np.arange(len(sizes)), sizes).tolist()}
    return {"traits": traits} | (
        settings if "clusters" in settings else {"groups": "part"} | settings
    )


BIAS = {"better": 0.0}
UNPAIRED = {"paired": False}
SHARED, FOLDS = {"dependence": "shared"}, {"dependence": "folds"}
DESIGNS = [
    Design("Independent runs, 12 × 3", normal(12, 3)),
    Design("Independent runs, 12 × 10", normal(12, 10)),
    Design("Independent runs, 12 × 10, unpaired", normal(12, 10), {"paired": False}),
    Design("Independent scenarios, 12 × 1", normal(12, 1), over="scenarios"),
    Design("The same, `mean_rank`", normal(12, 1), {"pool": "mean_rank"}, "scenarios"),
    Design("Shared labels, 12 × 100", shared(12, 100), known=SHARED),
    Design(
        "Shared labels, 12 × 100, over scenarios", shared(12, 100), over="scenarios", known=SHARED
    ),
    Design("Shared labels, 12 × 5", shared(12, 5), known=SHARED),
    Design(
        "Shared labels, 12 × 10, `mean_rank`", shared(12, 10), {"pool": "mean_rank"}, known=SHARED
    ),
    Design("Shared labels, 12 × 10, `min_max`", shared(12, 10), {"scale": "min_max"}, known=SHARED),
    Design(
        "Shared labels, 12 × 10, median of runs",
        shared(12, 10),
        {"summary": "median"},
        known=SHARED,
    ),
    Design(
        "10 repeats of 10 folds, 1 data set",
        cross_validated(1, 10, 10),
        labels={"repeat": 10, "fold": 10},
        known=FOLDS,
    ),
    Design(
        "5 repeats of 2 folds, 1 data set",
        cross_validated(1, 5, 2),
        labels={"repeat": 5, "fold": 2},
        known=FOLDS,
    ),
    Design(
        "3 repeats of 5 folds, 8 data sets",
        cross_validated(8, 3, 5),
        labels={"repeat": 3, "fold": 5},
        known=FOLDS,
    ),
    Design(
        "The same, `mean_rank`",
        cross_validated(8, 3, 5),
        {"pool": "mean_rank"},
        labels={"repeat": 3, "fold": 5},
        known=FOLDS,
    ),
    Design("One method run once, 10 × 20", run_once(normal(10, 20))),
    Design("One method run once, 1 × 3", run_once(normal(1, 3))),
    Design("One method run once, 10 × 20, shared labels", run_once(shared(10, 20)), known=SHARED),
    Design(
        "One method run once, 10 × 20, `mean_rank`", run_once(normal(10, 20)), {"pool": "mean_rank"}
    ),
    Design("Both run once in 9 scenarios, 10 × 20", run_once(normal(10, 20), np.s_[:, 1:])),
    Design("Bias with unequal noise, 150 × 100", noisy_and_precise(150), BIAS, lead=0.25),
    Design("The same, over scenarios", noisy_and_precise(150), BIAS, "scenarios", lead=0.25),
    Design("The same, both biased by 0.2", noisy_and_precise(150, 0.2), BIAS, lead=0.1),
    Design(
        "Bias with unequal noise, 30 × 100, `geometric_mean`",
        noisy_and_precise(30),
        BIAS | {"pool": "geometric_mean"},
        lead=0.25,
    ),
    Design("Reported errors, 5 × 1", normal(5, 1), reported_error=1),
    Design(
        "Reported errors, 5 × 1, `mean_rank`", normal(5, 1), {"pool": "mean_rank"}, reported_error=1
    ),
    Design(
        "Reported errors on 3 correlated metrics",
        twin_metrics,
        {"anchors": (-9, 9)},
        reported_error=1,
        known={},
    ),
    Design(
        "Groups of 2, 4 and 12 scenarios", normal(18, 1), in_groups(2, 4, 12), "scenarios", lead=1.3
    ),
    Design(
        "The same, `median`",
        normal(18, 1),
        in_groups(2, 4, 12, pool="median"),
        "scenarios",
        lead=1.3,
    ),
    Design(
        "A group of 20 and 8 of one", normal(28, 1), in_groups(20, *[1] * 8), "scenarios", lead=1.3
    ),
    Design(
        "A group of 10 and a lone scenario", normal(11, 1), in_groups(10, 1), "scenarios", lead=2.2
    ),
    Design("10 clusters of 4", clustered, in_groups(*[4] * 10, clusters="part"), "scenarios"),
    Design("`iqm`, 12 × 3", normal(12, 3), {"pool": "iqm", "paired": False}),
    Design("`iqm`, 1 × 8", normal(1, 8), UNPAIRED | {"pool": "iqm"}),
    Design(
        "`iqm`, 2 runs against 30 in 3 scenarios",
        unequal(normal(3, 30), 2),
        UNPAIRED | {"pool": "iqm"},
    ),
    Design("`iqm`, shared labels, 12 × 10", shared(12, 10), {"pool": "iqm"}, known=SHARED),
    Design("`iqm`, over scenarios, 12 × 3", normal(12, 3), {"pool": "iqm"}, "scenarios"),
    Design("`median`, far apart, 9 × 3", far_apart, {"pool": "median", "paired": False}, lead=4),
    Design("`elo`, 12 × 1", normal(12, 1), {"pool": "elo"}, "scenarios"),
    Design("`elo`, over replicates, 12 × 5", normal(12, 5), {"pool": "elo"}),
    Design("Shared labels, 12 × 3, over scenarios", shared(12, 3), over="scenarios", known=SHARED),
    Design(
        "The same with 10 labels, `mean_rank`",
        shared(12, 10),
        {"pool": "mean_rank"},
        "scenarios",
        known=SHARED,
    ),
    Design(
        "The method run once is twice as noisy, 10 × 20",
        run_once(normal(10, 20), noisier=2),
        {"resample": "replicates"},
    ),
    Design(
        "10 × 5 folds, numbered 1 to 50 in `iter`",
        cross_validated(1, 10, 5),
        labels={"iter": 50},
        known=FOLDS | {"test_share": 0.2},
    ),
    Design(
        "The same, in `fold`",
        cross_validated(1, 10, 5),
        labels={"fold": 50},
        known=FOLDS | {"test_share": 0.2},
    ),
    Design(
        "A group of 20, and a lone scenario with three times the spread",
        lone_and_noisy,
        in_groups(20, 1),
        "scenarios",
        lead=3 * 2**0.5,
    ),
    Design("10 scenarios, each entered three times", copied, over="scenarios"),
    *(
        Design(
            f"Skewed runs, {few} against {many} in {n} scenarios, `{pool}`, over {over}",
            unequal(lognormal(n, many), few),
            UNPAIRED | {"pool": pool},
            over,
        )
        for n, few, many in ((55, 3, 30), (200, 3, 5))
        for pool in ("geometric_mean", "mean_rank")
        for over in ("scenarios", "replicates")
    ),
]
# The tests are wrong more often than they should be here.
FALLING_SHORT = [
    Design("Opposite skews, 12 × 1", mirrored_lognormal(12, 1), over="scenarios"),
    Design("Opposite skews, 50 × 1", mirrored_lognormal(50, 1), over="scenarios"),
    Design("Opposite skews, 1 × 5", mirrored_lognormal(1, 5)),
    Design("Opposite skews, 3 × 6", mirrored_lognormal(3, 6)),
    Design(
        "`iqm`, 2 runs against 30 in 2 scenarios far apart",
        unequal(lambda rng: normal(2, 30)(rng) + np.reshape([0, 10], (2, 1, 1)), 2),
        UNPAIRED | {"pool": "iqm"},
    ),
    Design("Rare disasters, 1 × 10", rare_disaster(10)),
    Design("Rare disasters, 1 × 100", rare_disaster(100)),
]
