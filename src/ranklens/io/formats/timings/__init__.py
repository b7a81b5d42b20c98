"""The output of timing tools, as tables with one run in each row."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ranklens.errors import InputError
from ranklens.findings import Finding, info, warning
from ranklens.io.formats.documents import as_written_by, marked_document, on_other_files
from ranklens.io.formats.files import File, traced_to
from ranklens.io.formats.timings.dialects import (
    DIALECTS,
    DIRECTIONS,
    MARK,
    Dialect,
    Summary,
    Timing,
)
from ranklens.io.formats.timings.sittings import median_and_scatter
from ranklens.io.names import find_name, unused_name, usual_role
from ranklens.io.table import Implied, Sheet, Table
from ranklens.plan import Plan, check_patterns, matching
from ranklens.text.mentions import setting

# Every cell gets room for the longest list of runs, and a quick function is run 100,000 times.
_MOST_RUNS = 1_000_000
_COLUMNS = ("file", "suite", "name", "family", "command", "group", "status", "value", "sd", "runs")
# A column that leaves the table again for `Sheet.sittings`.
_SITTING = " sitting"
# Names by which a plan reads these files as plain records.
_NESTED = ("stats.", "params.", "parameters.")
Suites = list[tuple[File, list[Timing]]]


def read_timings(files: Sequence[File], plan: Plan) -> Table | None:
    """None if no file holds timings, or if the plan reads them as plain JSON."""
    data = plan.data
    named = (*plan.metrics, *data.method, *data.scenario)
    if data.split or any(name.startswith(_NESTED) for name in named):
        return None
    if not (found := _suites(files, plan)):
        return None
    if len(found) > 1:
        tools = [f"{suites[0][0].name} is from {each.tool}" for each, suites in found.items()]
        raise InputError(f"{' and '.join(tools)}. Give the files of one tool.")
    ((dialect, suites),) = found.items()
    suites = _with_every_parameter(suites)
    timings = [timing for _, suite in suites for timing in suite]
    metrics = _chosen_metrics(timings, dialect, plan)
    findings = on_other_files(files, {file.name for file, _ in suites}, dialect.tool)
    findings += _on_exit_codes(timings)
    labelled = bool(data.replicate) or "replicate" in map(usual_role, suites[0][0].fields)
    # The runs of one sitting vary less than sittings do, so each sitting counts once.
    by_file = labelled or _has_repeats(suites)
    summarised = by_file or _must_summarise(timings, metrics, plan, findings)
    tables = [_table(file, suite, dialect, metrics, summarised) for file, suite in suites]
    implied = _keys(suites, dialect, plan) | {"metric_column": "metric", "value_column": "value"}
    implied["metrics"] = dialect.wall_time
    if by_file or not summarised:
        implied["replicate_rows"] = not labelled
    elif any(cells["sd"].is_not_null().any() for cells in tables):
        implied |= {"se": "sd", "spread": "sd", "runs": "runs"}
    if by_file:
        tables = [cells.drop("sd", "runs") for cells in tables]
        findings.append(info("runs_summarised", "Each file counts as one run, with its mean."))
    sheets = []
    for (file, _), cells in zip(suites, tables, strict=True):
        rows = pl.int_range(1, len(cells) + 1, eager=True)
        sittings = cells.drop_in_place(_SITTING).struct.unnest()
        sheet = Sheet(file.name, cells, rows, "run", sittings=sittings)
        sheets.append(traced_to(file, file.content(), sheet))
    return Table.of(sheets, Implied(implied, DIRECTIONS, findings))


def _suites(files: Sequence[File], plan: Plan) -> dict[Dialect, Suites]:
    found: dict[Dialect, Suites] = {}
    for file in files:
        document = marked_document(file, MARK, plan.data) or {}
        if dialect := next((each for each in DIALECTS if each.wrote(document)), None):
            with as_written_by(dialect.tool, file):
                found.setdefault(dialect, []).append((file, dialect.timings(document)))
    return found


def _with_every_parameter(suites: Suites) -> Suites:
    """A key cannot be blank, so a benchmark that lacks a parameter has `none` for it."""
    unset = {name: "none" for _, suite in suites for each in suite for name in each.parameters}
    return [
        (file, [replace(each, parameters=unset | each.parameters) for each in suite])
        for file, suite in suites
    ]


def _chosen_metrics(timings: list[Timing], dialect: Dialect, plan: Plan) -> list[str]:
    offered = dict.fromkeys([dialect.wall_time, *(key for each in timings for key in each.metrics)])
    patterns = list(plan.metrics) or [dialect.wall_time]
    check_patterns(patterns, offered, f"{setting('metrics')}: {dialect.tool} measured no")
    return matching(patterns, offered)


def _has_repeats(suites: Suites) -> bool:
    """Whether files whose names have the same fields time the same benchmark."""
    keys = [(*file.fields.values(), t.name) for file, suite in suites if file.fields for t in suite]
    return len({*keys}) < len(keys)


def _are_sittings(suites: Suites) -> bool:
    """Whether a field such as `{run}` tells all the files apart."""
    runs = [name for name in suites[0][0].fields if usual_role(name) == "replicate"]
    return len({tuple(file.fields.get(name) for name in runs) for file, _ in suites}) == len(suites)


def _must_summarise(
    timings: list[Timing], metrics: list[str], plan: Plan, findings: list[Finding]
) -> bool:
    """Runs are compared with runs, so one result without them turns all into means."""
    results = [each.metrics[name] for each in timings for name in metrics if name in each.metrics]
    counts = [len(result) for result in results if isinstance(result, list)]
    needs_runs = plan.recipe.summary not in (None, "mean")
    if len(counts) == len(results):
        if needs_runs or max(counts, default=0) * len(counts) <= _MOST_RUNS:
            return False
        reason = f"A benchmark has {max(counts):,} runs"
    elif needs_runs:
        raise InputError(
            f"{setting('summary', plan.recipe.summary)} needs the time of every run, which these "
            f"files do not all keep. Remove it, or pick a stored figure with {setting('metrics')}."
        )
    else:
        reason = "Some results come without their runs"
    if counts:
        message = f"{reason}, so each result is read as a mean with its standard deviation."
        findings.append(info("runs_summarised", message))
    return True


def _summary(result: list[float] | Summary) -> Summary:
    if isinstance(result, list):
        sd = float(np.std(result, ddof=1)) if len(result) > 1 else None
        result = Summary(float(np.mean(result)), sd, len(result))
    has_spread = (result.runs or 0) > 1 and math.isfinite(result.value)
    return result if has_spread else Summary(result.value)


def _column(parameter: str) -> str:
    """A parameter keeps its name, unless that means something else to the reader."""
    is_taken = parameter.casefold() in _COLUMNS or usual_role(parameter) in ("replicate", "metric")
    return unused_name(parameter, [parameter] * is_taken, "parameter")


def _table(
    file: File, suite: list[Timing], dialect: Dialect, metrics: list[str], summarised: bool
) -> pl.DataFrame:
    parts = []
    for timing in suite:
        labels = {"suite": dialect.tool, "name": timing.name, dialect.family: timing.family}
        labels |= {_column(name): value for name, value in timing.parameters.items()}
        labels |= {name: value for name, value in timing.traits.items() if value}
        for metric in filter(timing.metrics.__contains__, metrics):
            result, bad = timing.metrics[metric], timing.exited_badly
            numbers: dict[str, Any] = {"value": result}
            if summarised:
                summary = _summary(result)
                numbers = {"value": [summary.value], "sd": [summary.sd], "runs": [summary.runs]}
                bad = [any(bad)] if bad else []
            part = pl.DataFrame(numbers, schema=dict.fromkeys(numbers, pl.Float64))
            if len(bad) == len(part):
                part = part.with_columns(status=pl.Series(["failed" if x else "ok" for x in bad]))
            sitting = median_and_scatter(timing, metric, dialect)
            fields = (pl.lit(x, pl.Float64).alias(name) for name, x in sitting.items())
            part = part.with_columns(pl.struct(fields).alias(_SITTING))
            texts = (pl.lit(text).alias(name) for name, text in labels.items())
            parts.append(part.select(*texts, pl.lit(metric).alias("metric"), pl.all()))
    if not parts:
        raise InputError(f"{file.name} holds no {metrics[0]!r}. Write it again, or leave it out.")
    return pl.concat(parts, how="diagonal")


def _keys(suites: Suites, dialect: Dialect, plan: Plan) -> dict[str, Any]:
    """The method, and as the scenario whatever else tells two timings apart."""
    timings = [timing for _, suite in suites for timing in suite]
    names_recur = len({timing.name for timing in timings}) < len(timings)
    field = suites[0][0].method_field
    files_may_be_methods = len(suites) > 1 and not _are_sittings(suites)
    if plan.data.method or field:
        method = plan.data.method or (str(field),)
    elif dialect.compares and not (names_recur and files_may_be_methods):
        method = (dialect.family,)
    else:
        # A suite on its own has the same name in every run, so that two runs can be lined up.
        method = ("file" if files_may_be_methods else "suite",)
    labels = {dialect.family: {each.family for each in timings}}
    for name in timings[0].parameters:
        labels[_column(name)] = {each.parameters[name] for each in timings}
    fields = [name for name in suites[0][0].fields if not find_name(name, method)]
    scenario = [name for name in fields if usual_role(name) == "scenario"]
    if not any(find_name(name, method) for name in (*labels, "name")):
        return {"method": method, "scenario": (*scenario, "name")}
    if not find_name("name", method):
        scenario += [n for n in labels if len(labels[n]) > 1 and not find_name(n, method)]
    if names_recur and len(suites) > 1 and not (suites[0][0].fields or find_name("file", method)):
        scenario.append("file")
    return {"method": method, "scenario": tuple(scenario)}


def _on_exit_codes(timings: list[Timing]) -> list[Finding]:
    """Where only some runs exit badly, the reader asks about their `status`."""
    if not timings or not all(each.exited_badly and all(each.exited_badly) for each in timings):
        return []
    return [warning("exit_codes", "Every run exited with an error. Their times are read as usual.")]
