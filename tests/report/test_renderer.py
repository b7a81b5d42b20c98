"""Figures repeat exactly, and a machine without the renderer loses only the charts."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ranklens as rl
from ranklens.api.analysis import watched_by
from ranklens.report.charts import renderer, vega
from ranklens.report.charts.fonts import as_measured
from ranklens.report.charts.rendering import charts_of, drawing_ahead
from ranklens.report.naming import for_people

from helpers import bench
from laws.arenas import draw_arena
from laws.boards import SEEDS, draw_board, refused

OUTPUTS = ["--out", "a.html", "--out", "a.json", "--tables", "t", "--figures", "f"]
LIMIT = "import resource; resource.setrlimit(resource.RLIMIT_AS, ({0}, {0}))"


def audit_after(setup):
    code = f"import sys\n{setup}\nfrom ranklens.cli import main\nsys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", code, "audit", "two.csv", "--better", "lower", *OUTPUTS]
    # Each thread reserves addresses too.
    few_threads = os.environ | {"POLARS_MAX_THREADS": "2"}
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=few_threads
    ).stderr


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        (LIMIT.format(8_000_000 * 1024), "ulimit -v"),
        ("sys.modules['vl_convert'] = None", "install"),
    ],
)
def test_all_but_the_charts_is_written(example_files, setup, cause):
    told = audit_after(setup)
    assert "a.html has no charts. No figures were written to f." in told
    assert cause in told
    assert "Wrote f" not in told
    page = Path("a.html").read_text()
    assert ("This page has no charts" in page, "<figure id" in page) == (True, False)
    assert json.loads(Path("a.json").read_text())["winners"] == ["A"]
    assert (Path("t/ranking.csv").exists(), Path("f").exists()) == (True, False)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_limit_that_leaves_room_for_the_renderer_costs_no_chart(example_files):
    assert "Warning" not in audit_after(LIMIT.format(76 * 10**9))
    assert Path("f/ranking.pdf").exists()


@pytest.mark.slow
def test_figures_are_the_same_in_every_run(tmp_path, require):
    audit = rl.audit(bench([[1, 9, 2], [5, 6, 3], [4, 4, 9]], methods=["α", "Bé", "C"]))
    runs = [audit.save(figures=tmp_path / name) for name in "abc"]
    for copies in zip(*runs, strict=True):
        assert len({path.read_bytes() for path in copies}) == 1, copies[0].name
    require(shutil.which("pdftotext"), "poppler is missing")
    read = subprocess.run(["pdftotext", tmp_path / "a/ranking.pdf", "-"], capture_output=True)
    assert ("Bé" in read.stdout.decode(), read.stderr) == (True, b"")


@pytest.mark.parametrize("draw", [draw_board, draw_arena])
@pytest.mark.parametrize("seed", SEEDS[:5])
def test_every_chart_is_begun_while_the_audit_runs(draw, seed):
    begun = []
    with watched_by(drawing_ahead(begun.append)):
        audit = draw(seed).run()
    if audit is None or refused(audit):
        pytest.skip("the board is refused")
    with for_people(audit) as shown:
        assert {as_measured(chart) for chart in charts_of(shown).values()} <= {*begun}


@pytest.mark.slow
def test_charts_are_drawn_here_only_once_the_other_process_has_failed(monkeypatch):
    early, late, broken = '{"mark": "point", "title": "Bé\\nC"}', '{"mark": "bar"}', "{"
    after = '{"mark": "line"}'
    expected = [vega.drawn(early), vega.drawn(late), f"<{broken}>", f"<{after}>"]
    monkeypatch.setattr(vega, "drawn", lambda spec: f"<{spec}>")
    with renderer.in_the_background() as begin:
        begin(early)
        assert [renderer.to_svg(spec) for spec in (early, late, broken, after)] == expected
    assert renderer.to_svg(early) == f"<{early}>"
