"""How often the noise tests are wrong, and how often they find a real lead.

It prints the tables of docs/calibration.md:
calibrate.py [SIMULATIONS [winners|ranks|claims|runs|votes|releases|health]]
"""

import sys
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import simulated_health
import simulated_runs
import simulated_votes
from joblib import Parallel, delayed
from simulated_claims import CLAIMS, UNEQUAL_SEEDS, asks_about_gaps
from simulated_designs import DESIGNS, FALLING_SHORT, Design, claim_tests
from simulated_releases import RELEASES, TIMINGS, Releases, Timings

from ranklens import Benchmark
from ranklens.core.stats.inference import could_be_first, of_rivals, own_ranks, rank_sets
from ranklens.engine import Baseline
from ranklens.inference.table import pair_tests

CONFIDENCE = 0.95
SIZES = ((3, 6), (10, 12), (30, 12))
FIXED_SCENARIOS = 3
WINNERS = ["False winner", "Power", "Power if stated", "Plain: false winner", "Plain: power"]
RANKINGS = [
    ("scenarios", "normal", {"pool": "mean"}),
    ("scenarios", "normal", {"pool": "mean_rank"}),
    ("scenarios", "normal", {"pool": "median"}),
    ("scenarios", "normal", {"pool": "copeland"}),
    ("scenarios", "normal", {"pool": "worst_case"}),
    ("scenarios", "t(3)", {"pool": "mean"}),
    ("scenarios", "skewed", {"pool": "mean"}),
    ("replicates", "normal", {"pool": "mean"}),
    ("replicates", "normal", {"pool": "mean_rank"}),
    ("replicates", "t(3)", {"pool": "mean"}),
    ("replicates", "skewed", {"pool": "mean"}),
    ("replicates", "uneven", {"scale": "min_max"}),
    ("scenarios", "opposite skews", {"pool": "mean"}),
    ("replicates", "opposite skews", {"pool": "mean"}),
]


def seeded(*names: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def certified(design: Design, losses: np.ndarray, **stated: Any) -> np.ndarray:
    """1 if the first method is certified and -1 if the second is: outright, and on a condition."""
    tests = claim_tests(design.benchmark(losses, **stated)).over(design.over)
    pair = tests.row_of(0), 1
    return np.array(
        [np.sign(x.gaps[pair]) * (x.p[pair] <= 1 - CONFIDENCE) for x in (tests, tests.under())]
    )


def winners_row(design: Design, runs: int) -> list[str]:
    rng = seeded(design.name)
    null = [design.losses(rng) for _ in range(runs)]
    gaps = [np.diff(np.nanmean(losses, axis=-1).mean(axis=(1, 2)))[0] for losses in null]
    lead = np.reshape([0, design.lead or 3 * np.std(gaps)], (2, 1, 1, 1))
    real = [design.losses(rng) + lead for _ in range(runs // 4)]
    wrong = np.mean([certified(design, losses) != 0 for losses in null], axis=0)
    found = np.mean([certified(design, losses) == 1 for losses in real], axis=0)
    if_stated = np.mean([certified(design, losses, **design.known)[0] == 1 for losses in real])
    return [design.name, *as_shares(wrong, found, if_stated)]


def votes_row(design: simulated_votes.VoteDesign, runs: int) -> list[str]:
    rng, judged = seeded(design.name), simulated_votes.certified
    wrong = np.mean([judged(design.votes(rng, 0)) != 0 for _ in range(runs)], axis=0)
    real = [design.votes(rng, design.lead) for _ in range(runs // 4)]
    found = np.mean([judged(votes) == 1 for votes in real], axis=0)
    if_stated = np.mean([judged(votes, design.known)[0] == 1 for votes in real])
    return [design.name, *as_shares(wrong, found, if_stated)]


def as_shares(wrong: np.ndarray, found: np.ndarray, if_stated: float) -> tuple[str, ...]:
    """The columns of `WINNERS`."""
    return (
        f"{wrong[0]:.1%}",
        f"{found[0]:.0%}",
        f"{if_stated:.0%}",
        f"{wrong[1]:.1%}",
        f"{found[1]:.0%}",
    )


def noise(rng: np.random.Generator, kind: str, shape: tuple[int, ...]) -> np.ndarray:
    """With mean zero."""
    if kind == "normal":
        return rng.normal(size=shape)
    if kind == "uneven":
        return (rng.normal(size=shape).T * np.geomspace(1, 10, shape[0])).T
    if kind == "t(3)":
        return rng.standard_t(3, size=shape)
    values = rng.lognormal(size=shape) - np.exp(0.5)
    if kind == "opposite skews":
        values[1::2] *= -1
    return values


def simulated_ranges(
    over: str, kind: str, recipe: dict[str, str], size: tuple[int, int], step: float, runs: int
) -> Iterator[tuple[np.ndarray, np.ndarray, bool]]:
    """Rank sets and own ranges (2, method), and whether the true best could be first."""
    rng, (n_methods, n_units) = seeded(over, kind, size, step), size
    shape = (n_units, 1, 1) if over == "scenarios" else (FIXED_SCENARIOS, 1, n_units)
    rows = np.arange(n_methods)
    for _ in range(runs):
        losses = noise(rng, kind, (n_methods, *shape)) + step * rows[:, None, None, None]
        bench = Benchmark.from_array(losses, better="lower", resamples=200, **recipe)
        tests = pair_tests(Baseline(bench), over, rows)
        ahead, behind = of_rivals(tests.p_beyond(), rows), of_rivals(tests.p_behind(), rows)
        yield (
            np.array(rank_sets(tests.gaps, tests.p, rows, CONFIDENCE)),
            np.array(own_ranks(ahead, behind, CONFIDENCE)),
            could_be_first(behind, CONFIDENCE)[0],
        )


def ranks_row(over: str, kind: str, recipe: dict[str, str], runs: int) -> list[str]:
    cells, own_coverage, best_kept = [], [], []
    for size in SIZES:
        truth = np.arange(1, size[0] + 1)
        nearly_tied = simulated_ranges(over, kind, recipe, size, 0.001, runs)
        sets, own, best = map(np.array, zip(*nearly_tied, strict=True))
        covered = ((sets[:, 0] <= truth) & (truth <= sets[:, 1])).all(1).mean()
        own_coverage.append(((own[:, 0] <= truth) & (truth <= own[:, 1])).mean(0).min())
        best_kept.append(best.mean())
        apart = [each[0] for each in simulated_ranges(over, kind, recipe, size, 1, runs // 10)]
        separated = 1 - np.mean(np.diff(apart, axis=1)) / (size[0] - 1)
        cells.append(f"{covered:.1%} ({separated:.0%})")
    lowest = (f"{min(own_coverage):.1%}", f"{min(best_kept):.1%}")
    return [over, kind, ", ".join(recipe.values()), *cells, *lowest]


def single_ranks(pool: str, runs: int) -> float:
    """The share of sets that are one rank, for 10 methods two noise SDs apart in 20 scenarios."""
    found = simulated_ranges("scenarios", "normal", {"pool": pool}, (10, 20), 2, runs)
    return float(np.mean([sets[0] == sets[1] for sets, _, _ in found]))


def claims_row(name: str, runs: int) -> list[str]:
    (certifies, if_false, if_true), rng = CLAIMS[name], seeded(name)

    def share(true_losses: list[float], n: int) -> float:
        tables = (rng.normal(np.c_[true_losses], size=(len(true_losses), 12)) for _ in range(n))
        return float(np.mean([certifies(losses) for losses in tables]))

    return [name, f"{share(if_false, runs):.1%}", f"{share(if_true, runs // 4):.0%}"]


def asked_row(n_scenarios: int, seeds: tuple[int, ...], runs: int) -> list[str]:
    rng = seeded(n_scenarios, seeds)
    share = np.mean([asks_about_gaps(rng, n_scenarios, seeds) for _ in range(runs)])
    return [str(n_scenarios), ", ".join(map(str, seeds)), f"{share:.1%}"]


def runs_row(noise: str, n_runs: int, runs: int) -> list[str]:
    rng = seeded(noise, n_runs)
    truth = simulated_runs.true_values(rng, noise)
    found = [
        simulated_runs.intervals(simulated_runs.scores(rng, noise, n_runs)) for _ in range(runs)
    ]
    low, high = np.transpose(found, (2, 0, 1))
    return [noise, str(n_runs), *(f"{x:.1%}" for x in ((low <= truth) & (truth <= high)).mean(0))]


def releases_row(releases: Releases, runs: int) -> list[str]:
    rng = seeded(releases.name)
    alarms = np.mean([releases.fails(rng) for _ in range(runs)])
    drops = ({"one": 20}, {"one": 5}, {"every": 1})
    power = (np.mean([releases.fails(rng, **x) for _ in range(runs // 4)]) for x in drops)
    return [releases.name, f"{alarms:.1%}", *(f"{x:.0%}" for x in power)]


def timings_row(timings: Timings, runs: int) -> list[str]:
    name = f"{timings.n_runs}, {timings.delay:.0%}, {timings.drift:.1%}"
    rng = seeded("timings", name)
    alarms = np.mean([timings.fails(rng) for _ in range(runs)])
    plain = np.mean([timings.fails(rng, dependence="independent") for _ in range(runs // 4)])
    power = (np.mean([timings.fails(rng, x) for _ in range(runs // 4)]) for x in (1.5, 2))
    return [name, f"{alarms:.1%}", *(f"{x:.0%}" for x in (plain, *power))]


def agreement_row(board: tuple[int, int, bool], runs: int) -> list[str]:
    rng, (n_methods, n_scenarios, binary) = seeded("agreement", board), board
    named = partial(simulated_health.against_the_rest, rng, board)
    false = np.mean([bool(named(0)) for _ in range(runs)])
    found = np.mean(["scenario_1" in named(3, reverse=True) for _ in range(runs // 4)])
    name = f"{n_methods} × {n_scenarios}{', right or wrong' if binary else ''}"
    return [name, f"{false:.1%}", f"{found:.0%}"]


def split_row(board: simulated_health.SplitBoard, runs: int) -> list[str]:
    rng = seeded("split", board.name)
    false = np.mean([board.split(rng) is not None for _ in range(runs)])
    found = np.mean([board.split(rng, lead=1.5) is not None for _ in range(runs // 4)])
    return [board.name, f"{false:.1%}", f"{found:.0%}"]


def sure_splits(board: simulated_health.SplitBoard, runs: int) -> float:
    """The share of boards with a split of which neither lead is said to be in doubt."""
    rng = seeded("split", board.name)
    splits = (board.split(rng) for _ in range(runs))
    return float(np.mean([split is not None and not split.unsure for split in splits]))


def print_table(labels: list[str], numbers: list[str], jobs: Iterable) -> None:
    print(f"| {' | '.join(labels + numbers)} |\n|{'---|' * len(labels)}{'--:|' * len(numbers)}")
    for row in Parallel(-1, return_as="generator")(jobs):
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def main(runs: int, part: str | None) -> None:
    if part in (None, "winners"):
        for designs in (DESIGNS, FALLING_SHORT):
            print_table(["Design"], WINNERS, (delayed(winners_row)(x, runs) for x in designs))
    if part in (None, "ranks"):
        columns = [*(f"{m} × {n}" for m, n in SIZES), "Own range", "Best kept"]
        rows = (delayed(ranks_row)(*each, runs) for each in RANKINGS)
        print_table(["Over", "Noise", "Recipe"], columns, rows)
        for pool in ("mean", "mean_rank"):
            print(f"Single ranks under {pool}: {single_ranks(pool, runs):.1%}")
    if part in (None, "claims"):
        rows = (delayed(claims_row)(name, runs) for name in CLAIMS)
        print_table(["What is certified"], ["When false", "Power"], rows)
        rows = (delayed(asked_row)(*each, runs) for each in UNEQUAL_SEEDS)
        print_table(["Scenarios", "Seeds of each method"], ["Asked"], rows)
    if part in (None, "runs"):
        studies = product(simulated_runs.NOISES, (3, 5, 10))
        rows = (delayed(runs_row)(*each, runs) for each in studies)
        print_table(["Noise", "Runs"], [f"`{name}`" for name in simulated_runs.MEASURES], rows)
    if part in (None, "votes"):
        rows = (delayed(votes_row)(each, runs) for each in simulated_votes.VOTE_DESIGNS)
        print_table(["Votes"], WINNERS, rows)
    if part in (None, "releases"):
        columns = ["False alarm", "One task by 20", "One task by 5", "Every task by 1"]
        print_table(["Releases"], columns, (delayed(releases_row)(x, runs) for x in RELEASES))
        columns = ["False alarm", "If `independent`", "One by 1.5×", "One by 2×"]
        rows = (delayed(timings_row)(x, runs) for x in TIMINGS)
        print_table(["Runs, delay, drift"], columns, rows)
    if part in (None, "health"):
        rows = (delayed(agreement_row)(x, runs) for x in simulated_health.AGREEMENT_BOARDS)
        print_table(["Methods × scenarios"], ["False finding", "Power"], rows)
        rows = (delayed(split_row)(x, runs) for x in simulated_health.SPLIT_BOARDS)
        print_table(["Board"], ["False finding", "Power"], rows)
        share = sure_splits(simulated_health.ONE_SIDED, runs)
        print(f"{simulated_health.ONE_SIDED.name}, with no lead in doubt: {share:.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2] if sys.argv[2:] else None)
