"""Use the report's page as its reader does."""

from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page

_CELLS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
_RANKING = """rows => rows.map(row => [
  row.querySelector(".method bdi").textContent,
  Number.parseFloat(row.querySelector("data").value),
  Number(row.cells[0].textContent),
])"""


@dataclass
class Reader:
    page: Page
    folder: Path

    def open(self, result, fragment=""):
        (path,) = result.save(self.folder / "report.html")
        return self.visit(path.as_uri() + fragment)

    def visit(self, address):
        self.page.goto("about:blank")
        self.page.goto(address)
        return self.ready()

    def ready(self):
        self.page.wait_for_selector("#explorer:not([aria-busy])")
        return self.page

    def control(self, name):
        """A control by its label, with its set unfolded."""
        found = self.page.get_by_label(name, exact=True)
        found.evaluate("control => { control.closest('details').open = true }")
        return found

    def type_weight(self, name, percent):
        field = self.control(f"{name}, in percent")
        field.fill(str(percent))
        field.press("Enter")

    def leave_out(self, name):
        self.control(f"Include {name}").uncheck()

    def choose(self, *methods):
        for method in methods:
            self.page.locator("#live-ranking").get_by_label(method, exact=True).check()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def rows(self, table):
        return self.page.locator(f"{table} tbody tr").evaluate_all(_CELLS)

    @property
    def ranking(self):
        """The explorer's rows as (method, score, rank)."""
        rows = self.page.locator("#live-ranking tbody tr").evaluate_all(_RANKING)
        return [tuple(row) for row in rows]

    @property
    def methods(self):
        return [method for method, _, _ in self.ranking]

    @property
    def scores(self):
        return {method: score for method, score, _ in self.ranking}

    @property
    def status(self):
        return self.page.text_content("#live-winner")
