"""Labels stay text in CSV, Markdown and LaTeX."""

import csv
import re
import shutil
import subprocess
import tomllib
from html import unescape

import numpy as np
import pytest
from markdown_it import MarkdownIt

import ranklens as rl

from helpers import AWKWARD_LABELS, NAN, bench


def test_csv_disarms_formulas_in_every_table(audit, tmp_path):
    audit.save(tmp_path / "ranking.csv", tables=tmp_path / "tables")
    with (tmp_path / "ranking.csv").open(encoding="utf-8-sig") as file:
        methods = {row["method"] for row in csv.DictReader(file)}
    assert methods == {f"'{x}" if x[0] in "=@" else x for x in AWKWARD_LABELS}
    tables = list((tmp_path / "tables").glob("*.csv"))
    assert {"cells.csv", "choices_recipes.csv", "weights_scenario_tipping.csv"} <= {
        t.name for t in tables
    }
    for table in tables:
        with table.open(encoding="utf-8-sig") as file:
            assert not any(
                cell.startswith(("=", "@", "+")) for row in csv.reader(file) for cell in row
            )


def test_a_negative_number_is_no_formula(tmp_path):
    labels = ["-0.5", "-1e-3", "-1+1", "-0.5 / 2"]
    (path,) = rl.rank(bench([[1], [2], [3], [4]], methods=labels)).save(tmp_path / "r.csv")
    written = [line.split(",")[0] for line in path.read_text().splitlines()[1:]]
    assert written == ["-0.5", "-1e-3", "'-1+1", "'-0.5 / 2"]


def test_every_ranking_table_marks_an_incomplete_method(tmp_path):
    result = rl.rank(bench([[1, 2], [5, NAN], [6, 7]]), missing="worst")
    result.save(*(tmp_path / f"r.{kind}" for kind in ("csv", "md", "tex")), tables=tmp_path)
    for name in ("r.csv", "ranking.csv"):
        assert "B,6.0,2.0,1,2,0" in (tmp_path / name).read_text()
    assert all("1 of 2" in (tmp_path / name).read_text() for name in ("r.md", "r.tex"))


def test_markdown_has_the_headline_the_standing_and_what_was_not_tested(tmp_path):
    audit = rl.audit(bench([[0.9001], [0.9]], "higher", methods=["שלום", "مرحبا"]))
    text = audit.save(tmp_path / "r.md")[0].read_text("utf-8")
    assert f"**{audit.verdict.headline}**" in text.replace("\\", "").replace("\u200e", "")
    assert "| Replicate noise | untested |" in text
    assert "| leads | \u200eمرحبا\u200e | 0.0001 |" in text


def test_markdown_shows_labels_as_typed(audit, tmp_path):
    (path,) = audit.save(tmp_path / "report.md")
    html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(path.read_text())
    assert not any(tag in html for tag in ("<b>", "<em>", "<a ", "<code>", "</script>"))
    plan = re.search(r'<code class="language-toml">(.*)</code>', html, re.DOTALL)[1]
    assert tomllib.loads(unescape(plan))["title"] == "</title><b>"
    assert all(f">{label}</td>" in unescape(html) for label in AWKWARD_LABELS)


def test_the_latex_table_says_what_it_is_and_keeps_a_rank_by_its_name(tmp_path):
    methods = ["LogisticRegression " * 3 + "tuned", "B"]
    text = rl.rank(bench([[1, 2], [3, 4]], methods=methods)).save(tmp_path / "r.tex")[0].read_text()
    assert r"\caption{The ranking of 2 methods over 2 scenarios. " in text
    assert r"\label{tab:ranking}" in text
    assert r"1 & \begin{tabular}[t]{@{}l@{}}LogisticRegression LogisticRegression\\Logistic" in text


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
    text = subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=tmp_path, text=True)
    for label in labels:
        # A long name wraps, at a space or between any two characters.
        wrapped = r"\n?".join(r"\s" if each == " " else re.escape(each) for each in label)
        assert re.search(wrapped, text), (label, text)
