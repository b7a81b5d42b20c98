"""What the page says before its script runs."""

import re
from html import unescape

import numpy as np
import pytest

import ranklens as rl
from ranklens.report import page
from ranklens.report.blocks import tables_for
from ranklens.report.charts.rendering import charts_of
from ranklens.report.contents import parts_of
from ranklens.report.page import overview
from ranklens.results import Result
from ranklens.sections.measurements import show as measurements
from ranklens.sections.ranking.show import where_it_loses
from ranklens.text.parts import plain

from helpers import NAN, bench, sample

pytestmark = pytest.mark.usefixtures("without_charts")


def shown_rows(view):
    return [tuple(map(plain, row)) for row in view.rows]


def views_of(result, name):
    blocks = [*where_it_loses(result), *(x for part in parts_of(result) for x in part.blocks)]
    (table,) = (each for each in tables_for("page", blocks) if each.name == name)
    return table.views(30)


def words_of(result):
    html = page.as_html(result)
    body = html[html.index("<main>") : html.index("</main>")]
    return " ".join(unescape(re.sub("<[^>]*>", "", body)).split())


def test_every_sentence_and_finding_is_on_the_page(messy):
    few = {"combine": ["topsis"], "metric_weights": [], "scale": []}
    anchors = {"m1": (1, 2), "m2": (1, 2)}
    data = bench(messy.values, anchors=anchors, traits={"n": [1, 1, 2, 2, 2]})
    audit = rl.audit(data, missing="worst", alternatives=few, resamples=20)
    said = [text for _, part in audit if isinstance(part, Result) for text in part.statements]
    said += [
        audit.verdict.headline,
        audit.verdict.text,
        *audit.verdict.checks["text"],
        *audit.statements,
    ]
    said += [finding.message for finding in audit.findings]
    shown = words_of(audit)
    assert [text for text in said if text not in shown] == []


@pytest.mark.slow
def test_every_chart_is_on_the_page_once(audit, monkeypatch):
    data = bench(sample((3, 4, 1, 3)), traits={"kind": [*"xxyy"]})
    grouped = rl.audit(data, groups="kind", only=["weights", "runs"], resamples=20)
    assert {"groups", "group_acceptability", "performance_profile"} <= set(charts_of(grouped))
    monkeypatch.setattr(page.document, "charts_of", charts_of)
    monkeypatch.setattr(page.document, "as_svg", lambda chart: "<svg></svg>")
    for each in (audit, grouped):
        placed = re.findall('id="figure-(.*?)"', page.as_html(each))
        assert sorted(placed) == sorted(charts_of(each))


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ((-0.04321, 0.01234, 0), "-0.043 (0.012)"),
        ((-0.00001, 0.01234, 0), "0.000 (0.012)"),
        ((12345.6, 321.0, 1), "12,346† (321)"),
        ((2e-9, 3e-10, 0), "2e-09 (3e-10)"),
        ((0.9822, 5e-17, 0), "0.9822"),
        ((85.574667, None, 0), "85.575"),
        ((None, None, 3), "failed"),
        ((None, None, 0), "–"),
    ],
)
def test_a_measurement_is_rounded_to_its_error(cell, text):
    assert " ".join(measurements.cell_parts(*cell)).rstrip() == text


def test_a_simulation_shows_its_published_bias_and_coverage(data):
    result = rl.rank(
        data / "rsimsum" / "MIsim.csv",
        method="method",
        replicate="dataset",
        simulation={"estimate": "b", "se": "se", "truth": 0.5},
        metrics=["bias", "coverage"],
    )
    # Complete cases, in MIsim_summary.txt: 0.0168 (0.0048) and 0.9430 (0.0073).
    assert "CC0.0168 (0.0048)0.9430 (0.0073)" in words_of(result)


def test_biases_of_opposite_signs_do_not_hide_in_their_mean():
    values = np.array([[-2, 2], [5, 3]])
    (alone,) = measurements.measurements(rl.rank(bench(values, 0))).summary
    assert alone.rows == [("A", "0", "-2", "2"), ("B", "4", "3", "5")]
    assert [cell.remark for cell in alone.rows[1][2:]] == ["2", "1"]
    (several,) = measurements.measurements(rl.rank(bench(np.dstack([values] * 2), 0))).summary
    assert [(row[1], row[1].remark) for row in several.rows] == [("0", "-2 to 2"), ("4", "3 to 5")]


def test_who_failed_where_names_the_metric_and_puts_the_worst_first():
    values = sample((3, 2, 2, 4))
    values[0, 0, :, 0] = values[1, 1, 1] = values[2, 1] = NAN
    (view,) = views_of(rl.rank(bench(values), missing="worst"), "failure_counts")
    assert shown_rows(view) == [
        ("C", "2", "all", "4 of 4"),
        ("B", "2", "m2", "4 of 4"),
        ("A", "1", "all", "1 of 4"),
    ]


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        ({"pool": "median"}, "scenarios have no sliders, because the median is not linear"),
        (
            {"combine": "topsis"},
            "metrics have no sliders, because distance from .* .TOPSIS. is not",
        ),
        ({"pool": "mean_rank"}, "metrics have no sliders, because the mean rank over scenarios"),
        ({"metric_weights": "std"}, "metrics have no sliders, because their weights are derived"),
    ],
)
def test_the_page_says_why_sliders_are_absent(recipe, reason):
    audit = rl.audit(bench(sample((3, 3, 2))), only="weights", resamples=20, **recipe)
    assert re.search(reason, words_of(audit))


@pytest.mark.slow
def test_timms_page_is_under_three_megabytes(data, monkeypatch):
    monkeypatch.setattr(page.document, "charts_of", charts_of)
    files, method = data / "timm/results-{scenario}.csv", ["model", "img_size"]
    audit = rl.audit(files, method=method, metrics="top1", resamples=20, top=5)
    assert len(audit.sliders.methods) == 1557
    assert len(page.as_html(audit).encode()) < 3e6


def test_the_first_screen_marks_gaps_and_does_not_pass_an_untested_check():
    audit = rl.audit(bench([[[1, 2]], [[3, NAN]]]), missing="worst", resamples=20)
    assert "B 1 of 2" in words_of(audit)
    words = {check.title: word for check, word in overview.checks(audit)}
    assert (words["Replicate noise"], words["Removing a rival"]) == ("Not tested", "Does not apply")


def test_a_fixed_design_has_no_ranges_over_scenarios_beside_its_ranking():
    data = bench(sample((3, 6, 1, 3)))
    for unit in ("scenarios", "replicates"):
        audit = rl.audit(data, resample=unit, only="uncertainty", resamples=20)
        assert overview.board(audit).ranges["noise"].title == f"Rank set ({unit})"


def test_heavy_scenarios_and_groups_keep_their_place_in_the_tables():
    # A loses all 70 small tasks by 1, and wins the one large task by 3.
    values = np.array([[2.0] * 70 + [1], [1] * 70 + [4]])
    small = [str(n) for n in range(1, 71)]
    audit = rl.audit(bench(values), groups={"small": small, "large": ["71"]}, only="influence")
    (blocks,) = measurements.measurements(audit).by_scenario.values()
    assert "71" in {cell for view in blocks for line in (view.header, *view.rows) for cell in line}
    assert "the 1 with most weight" in blocks[-1].note
    assert shown_rows(views_of(audit, "shares")[0])[:2] == [
        ("group large", "50%", "1.5 times"),
        ("group small", "50%", "−50%"),
    ]


def test_every_failure_is_listed():
    values = np.array([[1.0] * 50, [2] + [NAN] * 49, [3] * 50])
    (view,) = views_of(rl.rank(bench(values), missing="worst"), "failure_counts")
    assert len(view.rows) == 49
