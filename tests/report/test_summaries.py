"""Groups, single runs and worst scenarios reach the page, Markdown and the terminal alike."""

import io
import json
import re
from dataclasses import replace
from html import unescape

import polars as pl
import pytest

import ranklens as rl
from ranklens.plan import Plan
from ranklens.report import console as blocks
from ranklens.report import exports, page, terminal, views
from ranklens.report.charts.rendering import charts_of
from ranklens.text.mentions import spelt_by

from helpers import bench
from vote_tables import votes_of


def in_the_terminal(result):
    printed = io.StringIO()
    terminal.print_to(blocks.new_console(file=printed, width=80), result, details=True)
    return printed.getvalue()


def on_the_page(result):
    return unescape(re.sub("<[^>]*>", " ", page.as_html(result).replace("<wbr>", "")))


@pytest.fixture(params=[in_the_terminal, on_the_page, exports.as_markdown])
def words_of(request, monkeypatch):
    monkeypatch.setattr(page.document, "charts_of", lambda *_: {})
    return lambda result: " ".join(re.sub(r"[|\\]", "", request.param(result)).split())


@pytest.fixture(scope="module")
def replicated():
    """A's runs are 1, 2 and 3 in one scenario and 5, 6 and 7 in the other. B's are 1 lower."""
    runs = [[[[1, 2, 3]], [[5, 6, 7]]], [[[0, 1, 2]], [[4, 5, 6]]]]
    return rl.audit(bench(runs, "higher", paired=False), only=["runs", "uncertainty"], resamples=20)


def test_single_runs_have_their_aggregates_and_improvement(replicated, words_of):
    shown = words_of(replicated)
    # The mean, median and interquartile mean. A terminal has their intervals on the next line.
    assert re.search(r"B( 3\.00( \(\S+ to \S+\))?){3}", shown)
    low, high = replicated.runs.aggregates.filter(method="B").select("low", "high").row(0)
    assert f"({low:.2f} to {high:.2f})" in shown
    # Of nine pairs of runs, A wins six and ties two.
    assert re.search(r"A B 0\.778 \(", shown)


def test_what_would_settle_it_is_said(replicated, words_of):
    assert replicated.settle.statements[0] in words_of(replicated)


def test_single_runs_have_their_figures(replicated):
    charts = charts_of(replicated)
    means = charts["run_aggregates"].spec["hconcat"][0]["layer"][1]["data"]["values"]
    assert [row["value"] for row in means] == pytest.approx([4, 3])
    curves = charts["performance_profile"].spec["layer"][0]["data"]["values"]
    above_one = {row["method"]: row["share"] for row in curves if row["threshold"] == 1}
    assert above_one == pytest.approx({0: 5 / 6, 1: 4 / 6})


def test_groups_show_their_weights_and_means(words_of):
    data = bench([[1, 3, 4], [5, 7, 2]], traits={"kind": ["x", "x", "y"]})
    assert "x 50% 2 6 y 50% 4 2" in words_of(rl.rank(data, groups="kind"))


def test_each_methods_worst_scenario_is_shown_with_the_bound(words_of):
    table = {"method": [*"AABB"], "scenario": [*"xyxy"], "size": [0.01, 0.06, 0.17, 0.02]}
    result = rl.rank(pl.DataFrame(table), metrics={"size": {"at_most": 0.05}})
    assert "A size (at most 0.05) 0.06 y B size (at most 0.05) 0.17 x" in words_of(result)


def test_trait_weights_show_each_levels_share(words_of):
    data = bench([[1, 3, 4], [5, 7, 2]], traits={"kind": ["x", "x", "y"]})
    plan = {"scenario_weights": {"own": {"traits": {"kind": {"x": 1, "y": 1}}}}}
    result = rl.rank(replace(data, plan=Plan.model_validate(plan)))
    assert re.search(r"The shares of the weight are 67% for kind.*33% for kind", words_of(result))


def test_the_scenarios_shown_are_defeats_and_not_ties():
    # All tie in 1, and A is second in 2. In 3 and 4 it wins, but does worse in 4.
    result = rl.rank(bench([[0, 2, 1, 3], [0, 1, 9, 9], [0, 9, 9, 9], [0, 9, 9, 9], [0, 9, 9, 9]]))
    assert views.shown_scenarios(result, 2) == ["2", "4"]


@pytest.mark.parametrize(("better", "ranks"), [("lower", [1, 2, 2, 1]), ("higher", [2, 1, 1, 2])])
def test_an_audit_stored_without_the_scores_of_its_groups_gets_them(tmp_path, better, ranks):
    table = pl.DataFrame({"method": [*"AAABBB"], "task": [*"pqrpqr"], "z": [1, 3, 4, 5, 7, 2]})
    groups = {"x": ["p", "q"], "y": ["r"]}
    stored = rl.audit(table, metrics={"z": better}, groups=groups, only="weights").to_dict()
    del stored["by_group"]
    (tmp_path / "a.json").write_text(json.dumps(stored))
    by_group = rl.Audit.load(tmp_path / "a.json").by_group
    assert by_group.rows() == list(zip("xxyy", "ABAB", [2, 6, 4, 2], ranks, strict=True))


def test_the_paragraph_on_votes_has_their_warnings_without_settings_or_places():
    votes = votes_of("A B 6 3 1", "B C 14 4 2", "A C 2 2", "D C 0 2", "E C 1 0", "A A 1 0")
    with spelt_by(lambda name, _: f"--{name}"):
        audit = rl.audit(votes, min_results=2)
    assert "Set aside 1 row with a method against itself. Set aside 1 method" in audit.verdict.text
    assert "The rating of D (0–2–0) is provisional." in audit.verdict.text
    assert "--" not in audit.verdict.text
    assert "--" in " ".join(each.message for each in audit.findings)
