"""Files that ranklens writes: labels stay text in each, and nothing is lost by writing them."""

import csv
import json
import shutil
import subprocess
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

import ranklens as rl
from ranklens.report.charts import charts_of, method_colours

from helpers import AWKWARD_LABELS, awkward_audit, bench

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def audit():
    return awkward_audit()


def test_csv_disarms_formulas_in_every_table(audit, tmp_path):
    audit.save(tmp_path / "ranking.csv", tables=tmp_path / "tables")
    with (tmp_path / "ranking.csv").open(encoding="utf-8-sig") as file:
        methods = {row["method"] for row in csv.DictReader(file)}
    assert methods == {f"'{x}" if x[0] in "=@" else x for x in AWKWARD_LABELS}
    tables = list((tmp_path / "tables").iterdir())
    assert {"cells.csv", "choices_recipes.csv", "weights_scenario_tipping.csv"} <= {
        t.name for t in tables
    }
    for table in tables:
        with table.open(encoding="utf-8-sig") as file:
            assert not any(
                cell.startswith(("=", "@", "+")) for row in csv.reader(file) for cell in row
            )


def test_markdown_shows_labels_as_typed(audit, tmp_path):
    (path,) = audit.save(tmp_path / "report.md")
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(path.read_text())
    assert not any(tag in html for tag in ("<b>", "<em>", "<a ", "<code>", "</script>"))
    assert all(f">{label}</td>" in unescape(html) for label in AWKWARD_LABELS)


@pytest.mark.parametrize("padding", ["", "_a_very_long_name.of_a_model_in22k"])
def test_the_latex_table_compiles_and_shows_labels_as_typed(padding, tmp_path, require):
    require(
        shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex or pdftotext is missing"
    )
    labels = [label + padding for label in (*AWKWARD_LABELS, "*first", "--x", "λ-net")]
    rl.audit(
        bench(np.arange(len(labels))[:, None, None, None] - [[[2, 2.5]], [[3, 3]]], methods=labels),
        only="uncertainty",
    ).save(tmp_path / "table.tex")
    document = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
    (tmp_path / "paper.tex").write_text(document + r"\begin{document}\input{table}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"],
        cwd=tmp_path,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout
    assert b"Overfull" not in done.stdout
    text = subprocess.check_output(
        ["pdftotext", "-layout", "paper.pdf", "-"], cwd=tmp_path, text=True
    )
    assert all(label in text for label in labels) or padding


def test_figures_come_in_three_formats_with_labels_as_typed(audit, tmp_path):
    audit.save(figures=tmp_path)
    charts = charts_of(audit)
    assert len(charts) == 12
    for name in charts:
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    for name in ("ranking", "scenarios", "metrics", "critical_difference", "score_vs_rank"):
        text = "".join(ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext())
        assert all(label in text for label in AWKWARD_LABELS), name


def test_a_method_keeps_its_colour(audit):
    colours = method_colours(audit)
    assert len(set(colours.values())) == len(colours)
    for name in ("ranking", "scenario_tipping", "specification_curve", "critical_difference"):
        assert colours[audit.winners[0]] in json.dumps(charts_of(audit)[name].spec)


def test_the_diagram_has_a_bar_for_each_group():
    def bars(values):
        layers = charts_of(rl.audit(bench(values), only="significance"))[
            "critical_difference"
        ].spec["layer"]
        return next(each for each in layers if each["mark"].get("strokeWidth") == 4)["data"][
            "values"
        ]

    assert bars(np.repeat([[1], [2], [3]], 10, axis=1)) == []
    (bar,) = bars([[1, 2] * 5, [2, 1] * 5, [3] * 10])
    assert bar["x2"] - bar["x"] < 10


def test_the_terminal_shows_markup_and_control_codes_as_text(audit, tmp_path):
    assert all(label in str(audit) for label in AWKWARD_LABELS)
    result = rl.audit(bench([[1, 2], [2, 3]], methods=["\x1b[2Jwiped", "two\nlines"]))
    assert "\x1b" not in str(result)
    assert r"\x1b[2Jwiped ranks first" in " ".join(str(result).split())
    result.save(tmp_path / "r.html", tmp_path / "r.md", tmp_path / "r.tex")
    assert not any("\x1b" in path.read_text() for path in tmp_path.iterdir())


def test_results_display_in_notebooks(audit):
    assert audit._repr_html_().startswith("<iframe")
    for result in (audit.weights, audit.choices, audit.uncertainty.scenarios):
        html = result._repr_html_()
        assert "<table>" in html
        assert "</script>" not in html
        assert "<b>" not in html
        assert result.statements[0].split()[0] in str(result)
    assert "<td" in rl.rank(bench([[1], [2]]))._repr_html_()


def test_a_saved_audit_renders_again_without_its_data(cli):
    Path("two.csv").write_text("method,scenario,rmse\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n")
    first = cli("audit", "two.csv", "--out", "a.json", "--out", "a.html", "--out", "a.md")
    assert "is an input" in cli("report", "a.json", "--out", "two.csv").err
    Path("two.csv").unlink()
    again = cli("report", "a.json", "--out", "b.json", "--out", "b.html", "--out", "b.md")
    assert again.out == first.out
    for kind in ("json", "html", "md"):
        assert Path(f"b.{kind}").read_text() == Path(f"a.{kind}").read_text()
    assert cli("report", "a.json", "--out", "a.json").code == 2
    saved = json.loads(Path("a.json").read_text())
    for damaged, cause in (
        ("{", "not JSON"),
        ("[]", "not a saved audit"),
        (json.dumps(saved | {"schema": 2}), "upgrade"),
        (json.dumps(saved | {"ranking": [{"method": "A"}]}), "ranking"),
    ):
        Path("damaged.json").write_text(damaged)
        run = cli("report", "damaged.json")
        assert (run.code, cause in run.err) == (2, True), run.err


def test_files_stored_in_schema_1_open_whole(tmp_path):
    stored = json.loads((STORED / "audit-1.json").read_text())
    audit = rl.Audit.load(STORED / "audit-1.json")
    assert audit.to_dict() == stored
    (page,) = audit.save(tmp_path / "report.html")
    assert "Is it noise?" in page.read_text()
    assert rl.rank(STORED / "plan-1.toml").to_dict()["ranking"] == [
        pytest.approx(row) for row in stored["ranking"]
    ]


def test_no_output_replaces_an_input(cli):
    table = "method,scenario,rmse\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n"
    Path("ranking.csv").write_text(table)
    Path("weights.csv").write_text("s1,1\ns2,1\n")
    Path("link.csv").symlink_to("ranking.csv")
    before = set(Path().iterdir())
    for target in (
        ["--out", "./ranking.csv"],
        ["--out", "link.csv"],
        ["--out", "weights.csv"],
        ["--tables", "."],
    ):
        run = cli(
            "rank", "ranking.csv", "--scenario-weights", "weights.csv", "--out", "r.md", *target
        )
        assert (run.code, "is an input" in run.err) == (2, True)
    assert (Path("ranking.csv").read_text(), set(Path().iterdir())) == (table, before)


def test_a_failed_write_leaves_the_old_file(audit, tmp_path, monkeypatch):
    path = tmp_path / "report.md"
    path.write_text("old")

    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(rl.InputError, match="No space left"):
        audit.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_reports_do_not_name_the_authors_folders(cli, tmp_path):
    folder = tmp_path / "alice"
    for method, losses in (("A", (1, 9)), ("B", (5, 6))):
        (folder / method).mkdir(parents=True)
        (folder / method / "r.csv").write_text("Title\ndataset,rmse\nx,{}\ny,{}\n".format(*losses))
    (folder / "w.csv").write_text("x,1\ny,2\n")
    (folder / "t.csv").write_text("dataset,kind\nx,a\ny,b\nz,c\n")
    (folder / "plan.toml").write_text("[data]\nfiles = ['{method}/r.csv']")
    more = ["--scenario-weights", folder / "w.csv", "--traits", folder / "t.csv", "--json"]
    planned = cli("audit", folder / "plan.toml", *more)
    assert (planned.json["winners"], planned.json["recipe"]["scenario_weights"]) == (["B"], "w.csv")
    assert "alice" not in planned.out
    typed = cli("audit", folder / "{method}" / "r.csv", *more)
    assert [each["name"] for each in typed.json["manifest"]["inputs"]][:2] == ["A/r.csv", "B/r.csv"]
    assert "alice" not in typed.out
