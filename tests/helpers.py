"""Small benchmarks, and the command line run in this process."""

import json
import string
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pytest import approx

import ranklens as rl
from ranklens.cli import main

NAN = float("nan")
CASES = Path(__file__).parent / "cases"
POOLS = (
    "mean",
    "median",
    "geometric_mean",
    "trimmed_mean",
    "worst_case",
    "mean_rank",
    "win_rate",
    "copeland",
)
RULES = ("weighted_sum", "topsis", "vikor", "promethee_ii", "comet")
WEIGHTINGS = ("equal", "entropy", "std", "critic")
HIGHER, LOWER = "higher_is_better", "lower_is_better"

TWO = "method,scenario,loss\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n"
CLEAR = "dataset,A,B,C\n" + "".join(f"d{i},{i + 1},{2 * i + 5},{3 * i + 9}\n" for i in range(8))
PLAN = """
title = "Two scenarios"
[data]
files = ["two.csv"]
[metrics.loss]
better = "lower"
[scenario_weights.mostly_second]
values = { s1 = 1, s2 = 2 }
"""


def bench(values, better="lower", **settings):
    """Methods A, B, ... by scenarios 1, 2, ... by metrics m1, m2, ... by replicates."""
    shape = (*np.shape(values), 1)
    settings.setdefault("methods", list(string.ascii_uppercase[: shape[0]]))
    settings.setdefault("scenarios", [str(index + 1) for index in range(shape[1])])
    settings.setdefault("metrics", [f"m{index + 1}" for index in range(shape[2])])
    return rl.Benchmark.from_array(values, better=better, **settings)


def without_blanks(values, **settings):
    """NaN is no run at all, not a failed one."""
    data = bench(values, **settings)
    return replace(data, recorded=~np.isnan(data.runs))


def by_metrics(values, better="higher", **settings):
    """One scenario, given as methods by metrics."""
    return bench(np.array(values, dtype=float)[:, None, :], better, **settings)


def error_and_runtime(unit=1):
    anchors = {"error": (0.10, 0.20), "runtime": (0, 100 * unit)}
    values = [[0.10, 20 * unit], [0.12, 10 * unit]]
    return by_metrics(values, "lower", metrics=["error", "runtime"], anchors=anchors)


def interleaved_groups():
    """In order of mean rank A, B, C and D, of which only A-C and B-D cannot be told apart."""
    kinds = [[26, 25, 29, 14], [13, 21, 21, 16], [11, 17, 18, 25], [12, 21, 1, 28]]
    return bench(np.repeat(kinds, [28, 14, 36, 42], axis=0).T)


def sample(shape, seed=0, step=0.3):
    """Normal noise, with each method `step` worse than the one before."""
    values = np.random.default_rng(seed).normal(size=shape)
    return values + step * np.arange(shape[0]).reshape(-1, *[1] * (len(shape) - 1))


def exactly(value):
    return approx(value, abs=1e-9)


def column(result, name):
    """A column of the ranking, in the order of the methods' labels."""
    return result.ranking.sort("method")[name].to_list()


def rows_by(frame, key):
    return {row[key]: row for row in frame.to_dicts()}


def statuses(audit):
    return dict(audit.verdict.checks.select("id", "status").iter_rows())


def outcomes(audit):
    return dict(audit.verdict.checks.select("id", "outcome").iter_rows())


def codes(result):
    return {finding.code for finding in result.findings}


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self.out, parse_constant=refuse)

    @property
    def words(self):
        return " ".join(self.out.split())


def run_cli(capsys, *arguments):
    code = main([str(argument) for argument in arguments])
    return Run(code, *capsys.readouterr())


AWKWARD_LABELS = ("</script><b>", "a.b", "=1+1", "50%_x", "[red]*x*|", r"{{7}}\&#$~^", "@`x` \"q'")


def awkward_audit():
    """Every chart applies, and every label is also markup in some output."""
    values = np.random.default_rng(1).uniform(1, 2, (7, 7, 2))
    data = bench(
        values,
        methods=AWKWARD_LABELS,
        scenarios=AWKWARD_LABELS,
        metrics=AWKWARD_LABELS[:2],
        traits={"=<b>": ["</script>"] * 3 + ["+x"] * 4},
    )
    few = {"combine": ["topsis"], "metric_weights": []}
    return rl.audit(data, title="</title><b>", rationale="<b>why", alternatives=few, resamples=50)
