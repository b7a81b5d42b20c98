"""The charts, and the files that they are saved as."""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import vl_convert
from playwright.sync_api import sync_playwright

import ranklens as rl
from ranklens.errors import OutputWarning
from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.rendering import charts_of
from ranklens.report.charts.style import method_colours
from ranklens.report.lettering import wrapped

from helpers import AWKWARD_LABELS, NAN, bench, interleaved_groups, sample


def test_figures_come_in_three_formats_with_labels_as_typed(audit, tmp_path):
    audit.save(figures=tmp_path)
    charts = charts_of(audit)
    assert len(charts) == 14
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


def marks(chart, **style):
    """The rows of each layer that is drawn in this style."""
    layers = (chart.spec.get("hconcat") or [chart.spec])[0]["layer"]
    return [each["data"]["values"] for each in layers if style.items() <= each["mark"].items()]


def texts(chart):
    return list(ElementTree.fromstring(as_svg(chart)).itertext())


def diagram(data):
    return charts_of(rl.audit(data, only="significance"))["critical_difference"]


def test_the_diagram_has_a_bar_for_each_group():
    assert marks(diagram(bench(np.repeat([[1], [2], [3]], 10, axis=1))), strokeWidth=4) == [[]]
    ((bar,),) = marks(diagram(bench([[1, 2] * 5, [2, 1] * 5, [3] * 10])), strokeWidth=4)
    assert bar["x2"] - bar["x"] < 10


def test_no_bar_crosses_a_method_that_differs():
    chart = diagram(interleaved_groups())
    assert marks(chart, strokeWidth=4) == []
    assert marks(chart, strokeWidth=2) == [[]]
    name_at = {row["y"]: row["text"][0][0] for row in marks(chart, type="text")[0]}
    columns = {}
    for dot in marks(chart, type="circle", size=50)[0]:
        columns.setdefault(dot["x"], []).append(name_at[dot["y"]])
    assert list(columns.values()) == [["A", "C"], ["B", "D"]]


def test_the_two_mean_ranks_are_labelled_where_they_differ():
    values = [[1, 9, 3], [5, 6, 4]]
    charts = charts_of(rl.audit(bench(values), scenario_weights={"1": 1, "2": 2, "3": 1}))
    assert "Unweighted mean rank (lower is better)" in texts(charts["critical_difference"])
    assert "By weighted mean rank" in texts(charts["score_vs_rank"])
    assert "Mean rank (lower is better)" in texts(diagram(bench(values)))


def test_an_interval_from_two_scenarios_does_not_dwarf_the_scores():
    chart = charts_of(rl.audit(bench([[1, 9], [5, 6]]), only="uncertainty"))["ranking"]
    (intervals,), (arrows,) = marks(chart, type="rule"), marks(chart, type="point")
    assert all(0 < row["start"] < 1 and 9 < row["end"] < 10 for row in intervals)
    assert len(arrows) == 4
    assert "runs off the chart" in chart.caption


def test_the_ranking_marks_an_incomplete_method():
    chart = charts_of(rl.rank(bench([[1, 2], [5, NAN], [6, 7]]), missing="worst"))["ranking"]
    assert {"A", "B (1 of 2)", "C"} <= set(texts(chart))


def test_the_summary_shows_each_metric_in_its_own_units_and_direction():
    values = [[[0.9, 20], [0.7, 40]], [[0.6, 10], [0.4, 12]]]
    data = bench(values, ["higher", "lower"], metrics=["accuracy", "seconds"])
    shown = texts(charts_of(rl.rank(data, pool="win_rate"))["metrics"])
    assert "0.800 0.500 30.0 11.0 higher higher lower" in " ".join(shown)


def test_the_nested_loop_plot_steps_through_the_design_in_order():
    traits = {"n": [200, 200, 50, 50], "kind": ["a", "b", "a", "b"]}
    chart = charts_of(rl.rank(bench([[1, 2, 3, 4], [5, 6, 7, 8]], traits=traits)))["nested_loop"]
    points = chart.spec["vconcat"][0]["layer"][-1]["data"]["values"]
    assert [each["value"] for each in points if each["method"] == 0] == [3, 4, 1, 2, 2]
    assert {"n: 50, 200", "kind: a, b"} <= set(texts(chart))
    assert "nested_loop" not in charts_of(rl.rank(bench([[1, 2, 3, 4], [5, 6, 7, 8]])))


def test_estimates_have_monte_carlo_intervals_where_the_design_is_fixed():
    data = bench([[[[1, 3]]], [[[4, 8]]]])
    assert "estimates" not in charts_of(rl.rank(data))
    chart = charts_of(rl.rank(data, resample="replicates"))["estimates"]
    ((first, second),) = marks(chart, type="rule")
    assert (first["low"], second["high"]) == pytest.approx((2 - 1.96, 6 + 2 * 1.96), abs=1e-3)
    assert {"A", "B", "m1"} <= set(texts(chart))


def test_charts_follow_a_subject_that_is_no_leader():
    values = 10 + sample((24, 8), step=3)
    audit = rl.audit(bench(values), claim="W", top=5, resamples=30, alternatives={"scale": []})
    charts = charts_of(audit)
    assert "W" in audit.significance.mean_ranks["method"]
    assert audit.significance.said("wilcoxon")[0].startswith("W cannot be told apart from A")
    assert {"W", "Rank and own range"} <= set(texts(charts["ranking"]))
    assert any(text.startswith("W (") for text in texts(charts["critical_difference"]))
    dots = charts["specification_curve"].spec["vconcat"][0]["layer"][-1]["data"]["values"]
    assert {dot["rank"] for dot in dots} == {23}


def test_the_ranking_draws_a_line_between_tiers():
    close = np.tile([[1, 1.2], [1.2, 1.01]], 6)
    values = np.vstack([close, 3 + sample((1, 12)) / 10])
    chart = charts_of(rl.audit(bench(values)))["ranking"]
    assert marks(chart, strokeDash=[2, 2]) == [[{"y": 2 * 21}]]


def test_long_labels_that_differ_in_the_middle_are_told_apart():
    labels = ["x" * at + "!" + "x" * (300 - at) for at in (100, 130, 131, 200)]
    shown = wrapped(labels)
    assert len(set(map(tuple, shown))) == 4
    assert max(map(len, shown)) < 10


def test_labels_that_repeat_a_line_are_told_apart():
    shorter, longer = wrapped(["very " * 100, "very " * 105])
    assert shorter != longer


def test_a_line_ends_between_words_and_never_before_a_vowel_sign():
    assert wrapped(["LogisticRegression", "tuned LogisticRegression_v1.5"], 12) == [
        ["LogisticRegression"],
        ["tuned", "LogisticRegression_", "v1.5"],
    ]
    assert wrapped(["HistogramGradientBoostingClassifier"], 18) == [
        ["HistogramGradient", "BoostingClassifier"]
    ]
    assert wrapped(["ที่" * 40], 20) == [["ที่" * 20] * 2]


def test_values_that_rest_on_failed_runs_are_marked():
    values = [[[1, 10], [2, 20]], [[3, 30], [NAN, 40]]]
    data = bench(values, anchors={"*": (0, 50)})
    charts = charts_of(rl.rank(data, missing="worst", groups={"x": ["1"], "y": ["2"]}))
    # B's m1 is the mean of 3 and the 2 that is filled in from A.
    assert {"1.50", "2.50†", "15.0", "35.0"} <= set(texts(charts["metrics"]))
    # In group y, B has the mean of 2/50 and 40/50.
    assert [text for text in texts(charts["groups"]) if "†" in text] == ["0.420†"]
    runs = bench([[[[1, 2]]], [[[3, NAN]]]])
    charts |= charts_of(rl.audit(runs, missing="worst", resample="replicates", only="runs"))
    for name in ("run_aggregates", "performance_profile", "estimates"):
        assert {"A", "B†"} <= set(texts(charts[name])), name
        assert "† marks failed runs" in charts[name].caption


@pytest.mark.filterwarnings("ignore::ranklens.errors.OutputWarning")
def test_scripts_that_may_have_no_font_are_never_drawn_as_empty_boxes(tmp_path, require):
    require(shutil.which("pdftotext"), "pdftotext is missing")
    labels = ["แบบจำลอง", "हिन्दी", "கொடு", "ሞዴል"]
    rl.rank(bench([[1], [2], [3], [4]], methods=labels)).save(figures=tmp_path)
    assert all(label in (tmp_path / "ranking.svg").read_text("utf-8") for label in labels)
    printed = subprocess.check_output(["pdftotext", tmp_path / "ranking.pdf", "-"], text=True)
    for label in labels:
        # Fonts come by script, so a label is drawn whole or spelt out whole.
        spelt = [f"[{ord(character):04X}]" in printed for character in label]
        assert all(spelt) or (not any(spelt) and set(label) & set(printed)), label


def test_right_to_left_labels_keep_their_place():
    data = bench([[1, 9], [5, 6]], methods=["שלום", "B"], scenarios=["مهمة", "x"])
    charts = charts_of(rl.audit(data))
    assert "\u200eمهمة\u200e takes" in charts["scenario_tipping"].caption
    assert any("שלום\u200e (1.50)" in text for text in texts(charts["critical_difference"]))


def test_a_character_that_no_font_has_is_spelt_out_with_a_warning(tmp_path, require):
    require(shutil.which("pdftotext"), "pdftotext is missing")
    labels = ["a\U0010fffc", "b\U0010fffd", "🚀 模型"]
    with pytest.warns(OutputWarning, match="No outline font") as caught:
        rl.rank(bench([[1], [2], [3]], methods=labels)).save(figures=tmp_path)
    assert caught[0].filename == __file__
    assert all(label in (tmp_path / "ranking.svg").read_text("utf-8") for label in labels)
    printed = subprocess.check_output(["pdftotext", tmp_path / "ranking.pdf", "-"], text=True)
    assert "a[10FFFC]" in printed
    assert "b[10FFFD]" in printed


def test_a_font_that_pdf_cannot_embed_does_not_stop_the_figures(tmp_path, monkeypatch):
    def without_bitmaps(svg, convert=vl_convert.svg_to_pdf):
        if "☂" in svg:
            raise RuntimeError("An error occurred while subsetting a font.")
        return convert(svg)

    monkeypatch.setattr(vl_convert, "svg_to_pdf", without_bitmaps)
    with pytest.warns(OutputWarning, match="☂"):
        rl.rank(bench([[1], [2]], methods=["☂", "B"])).save(figures=tmp_path)
    assert (tmp_path / "ranking.pdf").read_bytes().startswith(b"%PDF")


CUT_LABELS = """() => [...document.querySelectorAll("text")].filter((text) => {
  const [own, all] = [text, text.ownerSVGElement].map((each) => each.getBoundingClientRect());
  return own.width && (own.left < all.left || own.right > all.right || own.top < all.top);
}).map((text) => text.textContent)"""


@pytest.mark.slow
def test_labels_are_whole_in_a_wider_font(require):
    require(shutil.which("chromium"), "chromium is missing")
    methods = ["Multiple imputation (iterative)", "WWW filter 25 / strong", "little trellis"]
    values = np.random.default_rng(0).uniform(1, 2, (3, 3, 2))
    audit = rl.audit(bench(values, methods=methods, scenarios=methods), resamples=30)
    page_text = "".join(map(as_svg, charts_of(audit).values()))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content("<style>text { font-family: 'DejaVu Sans' }</style>" + page_text)
        assert page.evaluate(CUT_LABELS) == []


def test_a_caption_keeps_the_spaces_of_a_label_and_has_no_gaps_of_its_own():
    data = bench([[1, 9], [5, 6]], scenarios=["No.  1", "No.  2"])
    captions = {name: chart.caption for name, chart in charts_of(rl.audit(data)).items()}
    assert "scenario No.  " in captions.pop("scenario_tipping")
    assert all(caption == " ".join(caption.split()) for caption in captions.values())
