"""The page on a phone, on paper, under other fonts, and without its script."""

import shutil
import subprocess
from pathlib import Path

import pytest
from pytest import approx

import ranklens as rl
from ranklens.text import phrases

from helpers import AWKWARD_LABELS, bench, sample

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
UNFOLD = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"
# Each text of a chart, its size on the screen, and how far it sticks out of its figure.
CHART_TEXTS = """texts => texts.filter((text) => text.textContent).map((text) => {
  const [inner, outer] = [text, text.ownerSVGElement].map((part) => part.getBoundingClientRect());
  const scale = outer.width / text.ownerSVGElement.viewBox.baseVal.width;
  const size = scale * Number.parseFloat(getComputedStyle(text).fontSize);
  return [text.textContent, size, Math.max(outer.left - inner.left, inner.right - outer.right)];
})"""


@pytest.fixture(scope="module")
def long_names():
    names = [f"family_{i}_large_patch14_448.pretrained_on_a_long_name / 448" for i in range(10)]
    data = bench(sample((10, 6)) + 80, "higher", methods=names)
    return rl.audit(data, only=["weights", "uncertainty"], resamples=20)


def test_labels_show_as_typed(reading, desktop, audit):
    with reading(desktop) as reader:
        page = reader.open(audit)
        reader.choose(*AWKWARD_LABELS[:2])
        assert (page.title(), page.locator("b").count()) == ("</title><b>", 0)
        for part in ("#leaders", "#figure-ranking svg", "#sliders", "#live-ranking", "#gaps"):
            assert all(label in page.text_content(part) for label in AWKWARD_LABELS), part


def test_right_to_left_labels_keep_their_places(reader):
    hebrew, arabic = "שיטה ב", "بيانات 2"
    data = bench([[1, 9], [5, 6]], methods=["A", hebrew], scenarios=["x", arabic])
    sentence = f"It loses in {phrases.short(arabic)} ({phrases.short(hebrew)})."
    page = reader.open(rl.rank(data).saying([], where_it_loses=sentence))
    first, second = page.locator("#where .answer bdi").all()
    assert (first.text_content(), second.text_content()) == (arabic, hebrew)
    assert first.bounding_box()["x"] < second.bounding_box()["x"]


def test_long_names_fit_a_phone_under_fallback_fonts(
    reading, chromium, long_names, tmp_path, require
):
    fonts = Path("/usr/share/fonts/truetype/dejavu")
    require(fonts.is_dir(), "the DejaVu fonts are missing; on Debian, `make tools` installs them")
    settings = tmp_path / "fonts.conf"
    settings.write_text(
        f"<fontconfig><dir>{fonts}</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    browser = chromium(FONTCONFIG_FILE=str(settings))
    with reading(browser.new_page(**PHONE)) as reader:
        page = reader.open(long_names)
        reader.choose(*reader.methods[:2])
        page.evaluate(UNFOLD)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("#leaders").bounding_box()["width"] <= 390
        texts = page.locator("figure svg text").evaluate_all(CHART_TEXTS)
        assert min(size for _, size, _ in texts) >= 9
        assert [text for text, _, outside in texts if outside > 1] == []
    browser.close()


def test_a_swipe_over_the_sliders_scrolls_and_a_drag_moves_one(
    reading, browser, long_names, without_charts
):
    with reading(browser.new_page(**PHONE)) as reader:
        page = reader.open(long_names)
        slider, touch = reader.control("Scenarios: 3"), page.context.new_cdp_session(page)

        def swipe(start, right, down):
            slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
            box, before = slider.bounding_box(), page.evaluate("scrollY")
            x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
            for kind, part in [("touchStart", 0), *(("touchMove", step / 4) for step in (1, 2, 4))]:
                finger = {"x": x + part * right, "y": y + part * down}
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            return before

        swipe(1 / 6, 100, 0)
        page.wait_for_function("location.hash.includes('weight=')")
        dragged, scores = float(slider.input_value()), reader.scores
        assert dragged > 0.4
        page.wait_for_function("before => scrollY > before + 50", arg=swipe(0.76, 0, -160))
        assert (float(slider.input_value()), reader.scores) == (approx(dragged), scores)


def test_paper_has_every_column_and_every_topic(reader, long_names, require):
    require(shutil.which("pdftotext"), "Poppler is missing; on Debian, `make tools` installs it")
    page = reader.open(long_names)
    page.click("#table-scenarios summary")
    page.pdf(path=reader.folder / "page.pdf", format="A4")
    printed = subprocess.check_output(["pdftotext", reader.folder / "page.pdf", "-"], text=True)
    cells = page.locator("#table-scenarios td.number").all_text_contents()
    assert len(cells) == 60
    assert [cell for cell in cells if cell not in printed] == []
    assert long_names.findings[0].message[:30] in printed
    assert "Explore the ranking" not in printed


def test_the_page_reads_without_its_script(browser, long_names, tmp_path, without_charts):
    page = browser.new_page(java_script_enabled=False)
    page.goto(long_names.save(tmp_path / "report.html")[0].as_uri())
    assert long_names.winners[0] in page.inner_text("#leaders")
    assert page.locator("input:visible, button:visible, select:visible").count() == 0
    page.click("nav [href='#noise']")
    assert page.locator("#noise").bounding_box()["y"] < 720


def test_paper_has_the_explorer_only_if_it_departs_from_the_declared_ranking(reader, long_names):
    page = reader.open(long_names, "#explore&weight=0.5@scenario:2")
    page.emulate_media(media="print")
    printed = page.inner_text("main")
    page.emulate_media(media="null")
    assert "Weight of scenario 2: 50% (declared: 16.67%)" in printed
