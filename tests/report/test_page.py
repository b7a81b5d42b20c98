"""The report in a real Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from pytest import approx

import ranklens as rl

from helpers import AWKWARD_LABELS, awkward_audit, bench

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser(require):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require(program, "Chromium is not on PATH; on Debian, `make tools` installs it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's page. Any request or console message fails the test."""
    page, seen = browser.new_page(), []
    address = (tmp_path / "report.html").as_uri()
    page.on("request", lambda request: request.url == address or seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))
    page.on("pageerror", lambda error: seen.append(str(error)))

    def opened(result):
        result.save(tmp_path / "report.html")
        page.goto(address)
        return page

    yield opened
    page.close()
    assert seen == []


def slide(page, name, value):
    slider = page.locator(f'input[aria-label="{name}"]')
    slider.evaluate(
        "(input, x) => { input.value = x; input.dispatchEvent(new Event('input')) }", value
    )


def live_scores(page):
    rows = page.locator("#live-ranking tbody tr").all()
    return {
        row.locator(".method").text_content(): float(row.get_attribute("data-score"))
        for row in rows
    }


def test_the_winner_changes_as_the_slider_crosses_three_sevenths(show):
    page = show(rl.audit(bench([[1, 9], [5, 6]])))
    winner, slider = page.locator("#live-winner"), page.get_by_label("Scenarios: 1")
    assert winner.inner_text() == "First: A"
    for _ in range(7):
        slider.press("ArrowLeft")
    assert (float(slider.input_value()), winner.inner_text()) == (approx(0.43), "First: A")
    slider.press("ArrowLeft")
    assert winner.inner_text() == "First: B"
    slide(page, "Scenarios: 1", 3 / 7)
    assert winner.inner_text() == "Tied for first: A, B"
    slide(page, "Scenarios: 1", 1)
    slide(page, "Scenarios: 1", 0.25)
    assert live_scores(page) == approx({"A": 7, "B": 5.75})
    page.get_by_role("button", name="Reset").click()
    assert live_scores(page) == approx({"A": 5, "B": 5.5})


@pytest.mark.parametrize(
    ("n_metrics", "recipe"),
    [
        (2, {}),
        (2, {"combine": "topsis"}),
        (1, {"pool": "geometric_mean"}),
        (1, {"pool": "win_rate"}),
        (1, {"pool": "mean_rank"}),
    ],
)
def test_sliders_agree_with_the_engine(show, n_metrics, recipe):
    values = np.random.default_rng(0).uniform(1, 2, (4, 4, n_metrics))
    data = bench(values, "higher", traits={"n": [25, 25, 25, 200]})
    page = show(rl.audit(data, only="weights", resamples=20, **recipe))
    slide(page, "Trait n: 25", 0.3)
    slide(page, "Scenarios: 1", 0.55)
    weights = {"scenario_weights": {"1": 0.55, "2": 0.05, "3": 0.05, "4": 0.35}}
    assert page.get_by_label("Metrics: m1").count() == (not recipe)
    if not recipe:
        slide(page, "Metrics: m1", 0.8)
        weights["metric_weights"] = {"m1": 0.8, "m2": 0.2}
    expected = rl.rank(data, **recipe, **weights).ranking
    assert list(live_scores(page).items()) == [
        (m, approx(score)) for m, score, _ in expected.iter_rows()
    ]


def test_a_recipe_that_is_not_linear_has_no_sliders(show):
    page = show(rl.audit(bench([[1, 2, 9], [5, 4, 6]]), pool="median"))
    assert page.locator("input").count() == 0
    assert "not linear in the weights" in page.inner_text("#weights")


def test_labels_show_as_typed_and_the_page_fits_a_phone(show):
    page = show(awkward_audit())
    assert page.locator("b").count() == 0
    assert (page.title(), page.locator("h2").count()) == ("</title><b>", 7)
    for part in ("#who table", "#figure-ranking svg", "#sliders", "#live-ranking"):
        assert all(label in page.text_content(part) for label in AWKWARD_LABELS), part
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
