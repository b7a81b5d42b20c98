"""Marked: a value that rests on failed runs is marked wherever it is shown, and no other is."""

import json

import pytest

from laws.outputs import FEWER_SEEDS, outputs_of, paper_cells, table_with

pytestmark = pytest.mark.parametrize("seed", FEWER_SEEDS)
# The charts that draw a score or a mean rank for each method.
OF_SCORES = ("score_vs_rank", "critical_difference", "scenario_tipping", "metric_tipping")


def failed_cells(outputs):
    cells = outputs.stored["cells"]
    return {(outputs.tidied(x["scenario"]), x["method"], x["metric"]) for x in cells if x["failed"]}


def test_scores_by_scenario_mark_exactly_the_cells_with_failed_runs(seed):
    outputs = outputs_of(seed)
    failed = {cell[:2] for cell in failed_cells(outputs)}
    rows = table_with(outputs.markdown, "Scenario")
    marked = {(x["Scenario"], m) for x in rows for m in outputs.methods if "†" in x[m]}
    assert marked == failed
    if len(rows) > 1 and not outputs.stored["groups"]:
        for row in rows:
            lines = (line.strip() for line in outputs.terminal.splitlines())
            line = next(line for line in lines if line.startswith(row["Scenario"] + " "))
            assert line.split()[-2 * len(outputs.methods) :] == [
                word for method in outputs.methods for word in row[method].split()
            ]


def test_the_paper_table_marks_exactly_the_cells_with_failed_runs(seed):
    outputs = outputs_of(seed)
    scenarios = set(map(outputs.tidied, outputs.stored["scenario_weights"]))
    failed = failed_cells(outputs)
    for (heading, label, method), cell in paper_cells(outputs).items():
        if label in scenarios and cell != "–":
            metrics = [metric for *place, metric in failed if place == [label, method]]
            expected = heading.split()[0] in metrics if heading else bool(metrics)
            assert ("†" in cell or "failed" in cell) == expected, (heading, label, method)


def test_every_ranking_says_which_methods_lack_results(seed):
    outputs = outputs_of(seed)
    lacking = {
        row["method"]
        for row in outputs.stored["completeness"]
        if row["results"] < row["of"] or row["missing_runs"]
    }
    for html in (outputs.markdown, outputs.page):
        rows = zip(outputs.methods, table_with(html, "Rank", "Method", "Score"), strict=True)
        marked = {
            method
            for method, row in rows
            if row.get("Results", "all") != "all" or row["Method"].split("\n")[0].strip() != method
        }
        assert marked == lacking
    in_paper = paper_cells(outputs).items()
    assert {m for (_, row, m), cell in in_paper if row == "Results" and cell != "all"} == lacking


def test_charts_of_scores_mark_the_methods_with_failed_runs(seed):
    outputs = outputs_of(seed)
    counted = {
        outputs.tidied(name) for name, share in outputs.stored["scenario_weights"].items() if share
    }
    failing = {method for scenario, method, _ in failed_cells(outputs) if scenario in counted}
    for name in outputs.charts.keys() & set(OF_SCORES):
        chart = outputs.charts[name]
        drawn = set(outputs.methods)
        if name.endswith("_tipping"):
            drawn = set(
                getattr(outputs.audit.weights, name.removesuffix("_tipping")).curve["method"]
            )
        n_marks = json.dumps(chart.spec, ensure_ascii=False).count("†")
        # The slope chart names each method on both sides.
        assert n_marks == len(failing & drawn) * (2 if name == "score_vs_rank" else 1), name
        assert ("†" in chart.caption) == bool(failing & drawn), name
