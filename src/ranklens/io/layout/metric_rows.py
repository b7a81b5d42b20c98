"""Where a key names the metrics: the rows to rank, and those that report their errors."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from ranklens.errors import Answer, Question, asking
from ranklens.findings import info, warning
from ranklens.io.layout.keys import Layout
from ranklens.io.layout.policy import Doubt, set_aside
from ranklens.io.layout.reported import errors_among, read_spreads, statistic_columns
from ranklens.io.layout.selection import Selection
from ranklens.io.names import find_name, listed
from ranklens.io.table import STACKED_ERROR
from ranklens.plan import Plan, check_patterns, matching
from ranklens.text import phrases
from ranklens.text.mentions import setting


def select_metrics(rows: Selection, layout: Layout, plan: Plan) -> None:
    axis = rows.axes["metric"]
    refusal = f"{rows.table.name}, {setting('metrics')}: no metric matches"
    check_patterns(plan.metrics, axis.labels, refusal)
    wanted = matching(plan.metrics or ["*"], axis.labels)
    # A statistic such as acc_stderr is a metric only if it is named in full.
    named = {find_name(name, axis.labels) for name in (*plan.metrics, *plan.data.keep)}
    statistics = statistic_columns(axis.labels, plan.data)
    statistics = {label: entry for label, entry in statistics.items() if label not in named}
    errors = {} if layout.errors else errors_among(statistics, wanted, plan.data)
    if errors:
        _attach_errors(rows, layout, errors)
    aside = {
        label: Doubt("aside", f"describes {owner!r}", owner=owner)
        for label, (owner, _) in statistics.items()
        if label in wanted and label not in errors.values()
    }
    rows.findings += set_aside(aside, "metric")
    # A blank label stays, to be refused with its place.
    kept = {"", *wanted} - statistics.keys()
    before = rows.axes["scenario"].labels
    rows.drop(axis.rows_where([label not in kept for label in axis.labels]))
    if lost := sorted({*before} - {*rows.axes["scenario"].labels}):
        how_many = phrases.count(len(lost), "scenario")
        names = phrases.listing(lost)
        message = f"The analysis leaves out {how_many} without {listed(wanted)}: {names}."
        rows.findings.append(warning("scenarios_left_out", message))
    # A harness reports every metric that it knows.
    axis = rows.axes["metric"]
    if rows.table.implied.settings and not plan.metrics and len(axis) > 1:
        usual = [axis.labels[at] for at in np.argsort(-np.bincount(axis.codes), kind="stable")]
        answers = [Answer({"metrics": {name: None}}, f"a ranking by {name}") for name in usual[:3]]
        raise asking([Question(f"{rows.table.name}: which of {listed(usual)} counts?", answers)])


def _attach_errors(rows: Selection, layout: Layout, errors: Mapping[str, str]) -> None:
    """Give each result the error in the row with the same keys. `errors` pairs their metrics."""
    table, (value,), code = rows.table, layout.values, rows.axes["metric"].labels.index
    owners = {code(error): code(metric) for metric, error in errors.items()}
    keys = pl.DataFrame({role: axis.codes.astype(np.int64) for role, axis in rows.axes.items()})
    reporting = keys["metric"].is_in(list(owners))
    reports = table.take(reporting.arg_true().to_numpy())
    # Runs with the same keys are matched in their order.
    keys = keys.with_columns(repeat=pl.int_range(pl.len()).over(keys.columns))
    reported = keys.filter(reporting).with_columns(pl.col("metric").replace(owners))
    has_result = reported.to_struct().is_in(keys.to_struct().implode())
    again = (~has_result & (reported["repeat"] > 0)).to_numpy()
    reports.refuse(again, value, "is a second error for the same result. Keep one.")
    reported = reported.with_columns(error=read_spreads(reports, value))
    beside = keys.join(reported, on=keys.columns, how="left", maintain_order="left")["error"]
    rows.table = table.with_columns([beside.alias(STACKED_ERROR)])
    layout.errors = {value: STACKED_ERROR}
    message = f"The values of {listed(errors.values())} are read as reported errors."
    rows.findings.append(info("errors_in_rows", message))
