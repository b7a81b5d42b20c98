"""Redraw the README's picture: the demo's first screen, and its explorer under other weights."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import ranklens

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
WIDTH = 1280
# The folds and notes between the two parts would only make the picture taller.
CLOSE_UP = "#answer > :is(aside, details), #explore > .note, #rerun { display: none }"

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    (report,) = ranklens.audit(ranklens.demo_plan()).save(Path(folder, "report.html"))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": WIDTH, "height": 1400})
    page.goto(f"{report.as_uri()}#answer&weight=0.45@metric:runtime_ms")
    page.add_style_tag(content=CLOSE_UP)
    last = page.locator("#sliders details").first
    last.wait_for()
    box = last.bounding_box()
    page.screenshot(
        path=PICTURE, clip={"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"]}
    )
