"""Redraw the README's picture: the demo's verdict, beside three later parts of its report."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import ranklens

PICTURE = Path(__file__).parents[1] / "docs" / "report.png"
SIDE_BY_SIDE = """() => {
  document.body.style = "max-width: none; display: grid; grid: auto / 1fr 1fr; gap: 3rem";
  const parts = ["figure-ranking", "explorer", "figure-scenario_tipping"];
  document.querySelector("main").replaceChildren(...parts.map((id) => document.getElementById(id)));
  document.getElementById("sliders").style.maxHeight = "17.4rem";
}"""

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    (report,) = ranklens.audit(ranklens.demo_plan()).save(Path(folder, "report.html"))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1600, "height": 600})
    page.goto(report.as_uri())
    page.evaluate(SIDE_BY_SIDE)
    page.screenshot(path=PICTURE, full_page=True)
