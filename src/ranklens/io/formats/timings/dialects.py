"""Where hyperfine, pytest-benchmark and Google Benchmark each keep their times."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ranklens.io.formats.documents import Json

MARK = re.compile(rb'"(benchmarks|command)"\s*:')
_SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
# The numbers in a row of Google Benchmark that are no measurements.
_BOOKKEEPING = {
    "family_index",
    "per_family_instance_index",
    "repetitions",
    "repetition_index",
    "threads",
    "iterations",
}


@dataclass(frozen=True)
class Summary:
    """What a file keeps in place of the runs."""

    value: float
    sd: float | None = None
    runs: int | None = None
    median: float | None = None
    least: float | None = None


@dataclass(frozen=True)
class Timing:
    """One benchmark at one setting of its parameters. Times are in seconds, and NaN if failed."""

    name: str
    # The name without the parameters' values.
    family: str
    parameters: dict[str, str]
    metrics: dict[str, list[float] | Summary]
    traits: dict[str, str | None] = field(default_factory=dict)
    # For each run, whether the command exited with a code other than 0.
    exited_badly: Sequence[bool] = ()


@dataclass(frozen=True)
class Dialect:
    tool: str
    wrote: Callable[[Json], bool]
    timings: Callable[[Json], list[Timing]]
    # The metric that is the time on the clock, and the column of the families.
    wall_time: str = "time"
    family: str = "family"
    # Whether the families within one file are rivals, and not parts of a suite.
    compares: bool = False


def _statistics(stored: Json, runs: list[float] | Summary) -> dict[str, list[float] | Summary]:
    names = ("median", "min", "max", "user", "system", "ops")
    summaries = {name: Summary(float(stored[name])) for name in names if name in stored}
    return {"time": runs, "mean": runs, **summaries}


def _is_hyperfine(document: Json) -> bool:
    results = document.get("results")
    return isinstance(results, list) and any(
        isinstance(result, dict) and {"command", "mean", "user", "system"} <= result.keys()
        for result in results
    )


def _hyperfine(document: Json) -> list[Timing]:
    """Every setting of the parameters runs the same commands in the same order."""
    by_position: dict[int, list[Json]] = defaultdict(list)
    seen: Counter[frozenset[tuple[str, str]]] = Counter()
    for result in document["results"]:
        setting = frozenset(result.setdefault("parameters", {}).items())
        by_position[seen[setting]].append(result)
        seen[setting] += 1
    timings = []
    commands: Counter[str] = Counter()
    for results in by_position.values():
        command = _template(results)
        commands[command] += 1
        # One command may be timed twice, after different preparations.
        again = f" #{commands[command]}" if commands[command] > 1 else ""
        for result in results:
            parameters = {name: str(value) for name, value in result["parameters"].items()}
            unsaid = [f"{k}={v}" for k, v in parameters.items() if f"{{{k}}}" not in command]
            name = result["command"] + again + (f" ({', '.join(unsaid)})" if unsaid else "")
            times = [float(time) for time in result.get("times") or ()]
            metrics = _statistics(result, times or Summary(float(result["mean"])))
            bad = [code != 0 for code in result.get("exit_codes") or ()]
            timings.append(Timing(name, command + again, parameters, metrics, exited_badly=bad))
    return timings


def _template(results: list[Json]) -> str:
    """The command as it was typed, with `{name}` where hyperfine wrote a parameter's value."""
    values = {
        name: [str(result["parameters"][name]) for result in results]
        for name in results[0]["parameters"]
    }
    varying = {name: texts for name, texts in values.items() if len({*texts}) > 1}
    template, rests = "", [result["command"] for result in results]
    while any(rests):
        fitting = [name for name in varying if all(map(str.startswith, rests, varying[name]))]
        if fitting:
            name = max(fitting, key=lambda name: sum(map(len, varying[name])))
            template += f"{{{name}}}"
            rests = list(map(str.removeprefix, rests, varying[name]))
        elif len({rest[:1] for rest in rests}) == 1:
            template += rests[0][0]
            rests = [rest[1:] for rest in rests]
        else:
            # Each setting was given a name of its own.
            return " / ".join(dict.fromkeys(result["command"] for result in results))
    return template


def _pytest_benchmark(document: Json) -> list[Timing]:
    timings = []
    for entry in document["benchmarks"]:
        stats, name = entry["stats"], entry["fullname"]
        mean, sd = float(stats["mean"]), float(stats["stddev"])
        summary = Summary(mean, sd, int(stats["rounds"]), stats.get("median"), stats.get("min"))
        times = [float(time) for time in stats.get("data") or ()]
        family = name.removesuffix(f"[{entry.get('param')}]")
        parameters = {key: str(value) for key, value in (entry.get("params") or {}).items()}
        metrics = _statistics(stats, times or summary)
        timings.append(Timing(name, family, parameters, metrics, {"group": entry.get("group")}))
    return timings


def _is_google_benchmark(document: Json) -> bool:
    context = document.get("context")
    return "benchmarks" in document and isinstance(context, dict) and "num_cpus" in context


def _google_benchmark(document: Json) -> list[Timing]:
    """Aggregates lie among the runs, and stand in for them only where they were left out."""
    runs: dict[str, list[Json]] = defaultdict(list)
    aggregates: dict[str, dict[str, Json]] = defaultdict(dict)
    for row in document["benchmarks"]:
        if row["run_type"] == "aggregate":
            aggregates[row["run_name"]][row["aggregate_name"]] = row
        elif not row.get("skipped"):
            runs[row["run_name"]].append(row)
    timings = []
    for name in runs | aggregates:
        metrics: dict[str, list[float] | Summary]
        if name in runs:
            measured = [_measurements(row) for row in runs[name]]
            keys = dict.fromkeys(key for row in measured for key in row)
            metrics = {key: [row.get(key, math.nan) for row in measured] for key in keys}
        elif mean := aggregates[name].get("mean"):
            sds, count = _measurements(aggregates[name]["stddev"]), int(mean["iterations"])
            metrics = {k: Summary(v, sds.get(k), count) for k, v in _measurements(mean).items()}
        else:
            # A fit of the complexity, which belongs to a whole family.
            continue
        family, _, arguments = name.partition("/")
        timings.append(Timing(name, family, {"arguments": arguments} if arguments else {}, metrics))
    return timings


def _measurements(row: Json) -> dict[str, float]:
    """The two times, each in its row's own unit, and the user's counters."""
    if row.get("error_occurred"):
        return dict.fromkeys(("real_time", "cpu_time"), math.nan)
    numbers = {key: float(value) for key, value in row.items() if type(value) in (int, float)}
    counters = {key: value for key, value in numbers.items() if key not in _BOOKKEEPING}
    unit = _SECONDS[row["time_unit"]]
    return counters | {key: numbers[key] * unit for key in ("real_time", "cpu_time")}


DIALECTS = (
    Dialect("hyperfine", _is_hyperfine, _hyperfine, family="command", compares=True),
    Dialect(
        "pytest-benchmark",
        lambda document: {"machine_info", "benchmarks"} <= document.keys(),
        _pytest_benchmark,
    ),
    Dialect("Google Benchmark", _is_google_benchmark, _google_benchmark, wall_time="real_time"),
)
# Any other metric is a counter of the user's, which may point either way.
DIRECTIONS = {
    **dict.fromkeys(("time", "real_time", "cpu_time", "user", "system"), "lower"),
    **dict.fromkeys(("mean", "median", "min", "max"), "lower"),
    **dict.fromkeys(("ops", "items_per_second", "bytes_per_second"), "higher"),
}
