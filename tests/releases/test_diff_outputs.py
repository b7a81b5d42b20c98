"""A diff on the terminal, in files and in a notebook, and the briefs."""

import json
from pathlib import Path

import numpy as np
import pytest

import ranklens as rl

from helpers import NAN, bench

OLD = "method,task,accuracy\nA,t1,.8\nA,t2,.7\nA,t3,.6\nB,t1,.7\nB,t2,.7\nB,t3,.6\n"
ANSWER = "B overtakes A because A's result on t3 was revised from 0.6 to 0.42."


@pytest.fixture
def releases(cli):
    Path("old.csv").write_text(OLD)
    Path("new.csv").write_text(OLD.replace("A,t3,.6", "A,t3,.42"))
    return "old.csv", "new.csv"


def test_the_gate_sets_the_exit_code(cli, releases):
    assert cli("diff", *releases).code == 0
    run = cli("diff", *releases, "--fail-on", "winner", "--fail-on", "worse")
    assert run.code == 1
    assert "The gate fails: first place changed and A got worse on t3." in run.words
    assert cli("diff", "old.csv", "old.csv", "--fail-on", "winner").code == 0


def test_a_saved_diff_renders_again_without_its_data(cli, releases):
    first = cli("diff", *releases, "--out", "diff.json", "--out", "first.md")
    stored = json.loads(Path("diff.json").read_text())
    assert (stored["kind"], stored["passed"], stored["pair"]) == ("diff", True, ["A", "B"])
    assert rl.Diff.load("diff.json") == rl.diff(*releases)
    for name in releases:
        Path(name).unlink()
    assert cli("report", "diff.json", "--out", "again.md").out == first.out
    assert Path("again.md").read_text() == Path("first.md").read_text()
    for flags in ([], ["--brief"], ["--details"]):
        assert ANSWER in cli("report", "diff.json", *flags).words


def test_no_output_replaces_either_input(cli, releases):
    for name in releases:
        assert "is an input" in cli("diff", *releases, "--out", name).err
    assert Path("old.csv").read_text() == OLD
    assert cli("diff", *releases, "--paper-table", "table.tex").code == 2
    assert cli("diff", *releases, "--brief", "--json").code == 2


@pytest.mark.slow
def test_the_page_and_the_notebook_have_both_charts_and_labels_stay_text(tmp_path):
    methods = ["<script>x</script>", "a|b*c"]
    diff = rl.diff(
        bench([[1, 2], [2, 2]], methods=methods), bench([[1, 4], [2, 2]], methods=methods)
    )
    diff.save(tmp_path / "diff.html", figures=tmp_path / "figures", tables=tmp_path / "tables")
    page = (tmp_path / "diff.html").read_text("utf-8")
    assert 'id="figure-ranks"' in page
    assert 'id="figure-steps"' in page
    assert "<script" not in page
    assert "figure-steps" in diff._repr_html_()
    assert r"a\|b\*c overtakes \<script\>" in diff.brief()
    assert {"ranks.svg", "steps.png"} <= {path.name for path in (tmp_path / "figures").iterdir()}
    assert (tmp_path / "tables" / "steps.csv").read_text().startswith("step,winners,lead")


def test_a_score_that_counts_a_filled_value_is_marked_in_its_own_release():
    diff = rl.diff(bench([[1, 1], [2, 2], [3, 3]]), bench([[1, 1], [2, 2], [3, NAN]]))
    assert "| 3 | C | 3 | 2.5† | 3.0 |" in diff.brief()


def test_much_change_and_long_names_still_fit_one_screen_and_a_brief():
    values = np.random.default_rng(0).uniform(1, 2, (2, 30, 12))
    methods = [f"the model with a long name number {at}" for at in range(35)]
    scenarios = [f"scenario {at}" for at in range(14)]
    diff = rl.diff(
        bench(values[0], methods=methods[:30], scenarios=scenarios[:12]),
        bench(values[1], methods=methods[5:], scenarios=scenarios[2:]),
        pool="mean_rank",
        fail_on="worse",
    )
    assert len(diff.headline.split()) <= 60
    assert len(str(diff).splitlines()) <= 40
    assert len(diff.brief().splitlines()) <= 40


@pytest.mark.parametrize(("command", "code"), [("audit", 0), ("check", 1)])
def test_an_audits_brief_has_its_headline_checks_and_ranking(cli, releases, command, code):
    run, verdict = cli(command, "old.csv", "--brief"), rl.audit("old.csv").verdict
    assert run.code == code
    assert f"**{verdict.headline}**" in run.out
    assert "A required check fails." in run.out
    assert "| 1 | A | 0.7000 |" in run.out
    assert len(run.out.splitlines()) <= 40
