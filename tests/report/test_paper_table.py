"""The table of methods by scenarios."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import polars as pl
import pytest

import ranklens as rl

from helpers import AWKWARD_LABELS, NAN, bench, sample

# B is within the noise of A in the first scenario, and C fails wholly in the second.
RUNS = [
    [[[0.90, 0.92, 0.94]], [[0.50, 0.51, 0.52]]],
    [[[0.93, 0.89, 0.91]], [[0.80, 0.82, 0.81]]],
    [[[0.41, 0.42, 0.43]], [[NAN, NAN, NAN]]],
]


def table(result, tmp_path, kind="md"):
    (path,) = result.save(paper_table=tmp_path / f"table.{kind}")
    return path.read_text("utf-8-sig")


@pytest.fixture(scope="module")
def ranking():
    return rl.rank(bench(RUNS, "higher", metrics=["acc"]), missing="worst")


def test_the_best_is_bold_and_those_level_with_it_are_marked(ranking, tmp_path):
    assert table(ranking, tmp_path).splitlines()[:5] == [
        "| Method | 1 | 2 | Overall | Results |",
        "| :-- | --: | --: | --: | --: |",
        "| B | *0.910* ± 0.020 | **0.810** ± 0.010 | **0.8600** | all |",
        "| A | **0.920** ± 0.020 | 0.510 ± 0.010 | 0.7150 | all |",
        "| C | 0.420 ± 0.010 | failed | 0.4650 | 1 of 2 |",
    ]
    tex = table(ranking, tmp_path, "tex")
    assert r"B & \underline{0.910}\,{\scriptsize $\pm$0.020} & \textbf{0.810}" in tex
    for words in ("SD over the replicates", "best is in bold", "not separable from it are underl"):
        assert words in tex


@pytest.mark.parametrize("dependence", [None, "independent"])
def test_the_caption_says_when_its_tests_allow_for_folds_that_nobody_stated(dependence, tmp_path):
    rows = [
        {"method": method, "scenario": f"s{at}", "rep": rep, "acc": value}
        for method, cells in zip("AB", RUNS, strict=False)
        for at, (runs,) in enumerate(cells)
        for rep, value in enumerate(runs)
    ]
    stated = {"dependence": dependence} if dependence else {}
    ranked = rl.rank(pl.DataFrame(rows), replicate="rep", **stated)
    assert ("may be overlapping folds" in table(ranked, tmp_path)) == (dependence is None)


def test_the_csv_holds_numbers_and_names_the_best(ranking, tmp_path):
    first, second, overall = csv.DictReader(table(ranking, tmp_path, "csv").splitlines())
    assert (float(first["A"]), float(first["A error"])) == pytest.approx((0.92, 0.02))
    assert (first["error"], first["best"], first["not_separable"]) == ("SD", "A", "B")
    assert (second["C"], second["incomplete"], overall["best"]) == ("", "C", "B")


def test_the_csv_disarms_labels_in_its_header_too(audit, tmp_path):
    cells = [cell for row in csv.reader(table(audit, tmp_path, "csv").splitlines()) for cell in row]
    assert "'=1+1" in cells[:12]
    assert not any(cell.startswith(("=", "@")) for cell in cells)


def test_without_noise_nothing_is_marked_and_the_caption_says_so(tmp_path):
    text = table(rl.rank(bench([[0.94, 0.9], [0.96, 0.99]], 0.95)), tmp_path)
    assert "| 1 | **0.9600** | **0.9400** |" in text
    assert "| 2 | **0.9900** | 0.9000 |" in text
    assert "were not tested" in text


def test_all_that_keep_within_a_bound_are_best(tmp_path):
    data = pl.DataFrame({"method": [*"ABC"], "scenario": "x", "size": [0.01, 0.04, 0.07]})
    text = table(rl.rank(data, metrics={"size": {"at_most": 0.05}}), tmp_path)
    assert [row.split(" | ")[1] for row in text.splitlines()[2:5]] == [
        "**0.01000**",
        "**0.04000**",
        "0.07000",
    ]
    assert "size (at most 0.05)" in text


def test_groups_take_the_place_of_their_scenarios(tmp_path):
    traits = {"area": ["x", "x", "x", "y"], "kind": ["p", "p", "q", "r"]}
    data = bench([[1, 3, 8, 4], [2, NAN, 4, 7], [9, 9, 9, 9]], traits=traits)
    result = rl.rank(data, groups=["area", "kind"], missing="skip", pool="mean")
    # In x, A has ((1 + 3) / 2 + 8) / 2, and B has (2 + 4) / 2.
    assert table(result, tmp_path).splitlines()[:4:2] == [
        "| Method | x | y | Overall | Results |",
        "| A | 5.000 | **4.000** | **4.500** | all |",
    ]
    assert "| B | **3.000**† | 7.000 | 5.000 | 3 of 4 |" in table(result, tmp_path)
    assert "\nx,group mean of m1,lower,5.0,3.0,9.0," in table(result, tmp_path, "csv")


def test_a_simulation_shows_the_published_estimates_and_errors(cli, data):
    Path("plan.toml").write_text(
        f"""
        data = {{ files = '{data / "rsimsum" / "MIsim.csv"}', replicate = "dataset" }}
        simulation = {{ estimate = "b", se = "se", truth = 0.5 }}
        metrics = {{ bias = {{}}, coverage = {{}} }}
        """
    )
    assert cli("rank", "plan.toml", "--paper-table", "t.md").code == 0
    text = Path("t.md").read_text("utf-8").replace("*", "")
    assert "| CC | 0.0168 (0.0048) | 0.9430 (0.0073) |" in text
    assert "Monte Carlo standard error" in text


def test_an_audit_of_the_first_release_has_a_table(tmp_path):
    audit = rl.Audit.load(Path(__file__).parents[1] / "stored" / "audit-1.json")
    assert all(method in table(audit, tmp_path) for method in audit.ranking["method"])


def test_a_wrong_extension_or_a_name_given_twice_is_refused(ranking, tmp_path):
    with pytest.raises(rl.InputError, match=r"\.tex, \.md, \.csv"):
        ranking.save(paper_table=tmp_path / "table.html")
    with pytest.raises(rl.InputError, match="named twice"):
        ranking.save(tmp_path / "t.md", paper_table=tmp_path / "t.md")


@pytest.mark.parametrize("shape", [(10, 70, 1, 3), (70, 8, 1, 3), (10, 10, 4, 3), (70, 70, 9, 1)])
def test_it_compiles_and_fits_one_page(shape, tmp_path, require):
    require(
        shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex or pdftotext is missing"
    )
    awkward = [*AWKWARD_LABELS, "模型 🚀 שלום", "e\u0301_" * 40]
    labels = [*awkward, *map(str, range(70))]
    values = sample(shape, step=1) + 50
    values[0, 0, 0, 0] = NAN
    data = bench(values, methods=labels[: shape[0]], scenarios=labels[: shape[1]])
    table(rl.rank(data, missing="worst"), tmp_path, "tex")
    document = (
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,graphicx}"
    )
    (tmp_path / "paper.tex").write_text(document + r"\begin{document}\input{table}\end{document}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert b"(1 page" in done.stdout, done.stdout
    assert not re.search(rb"Overfull|too large", done.stdout)
    text = subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert "</script><b>" in text


def test_the_caption_says_what_was_filled_in_and_assumed(tmp_path):
    rows = [
        ("A", 1, 1),
        ("A", 2, 1.1),
        ("A", 3, ""),
        ("B", 1, 2),
        ("B", 2, 2.1),
        ("B", 3, 8),
        ("C", 1, 3),
    ]
    (tmp_path / "r.csv").write_text(
        "method,seed,rmse\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)
    )
    (path,) = rl.rank(tmp_path / "r.csv", missing="worst").save(paper_table=tmp_path / "t.md")
    table = path.read_text("utf-8")
    assert "In the entries, a failed run counts as the worst result" in table
    assert "as noisy as the noisiest" in table


@pytest.mark.parametrize(
    ("runs", "better"),
    [([[0.94999] * 2, [0.95001] * 2], 0.95), ([[1e6 + 0.1, -1e6], [0.05, 0.05]], "lower")],
)
def test_the_entries_that_tie_are_those_that_the_ranking_ties(runs, better, tmp_path):
    result = rl.rank(bench([[[own]] for own in runs], better))
    row, overall = csv.DictReader(table(result, tmp_path, "csv").splitlines())
    assert row["best"] == overall["best"] == "A; B"
