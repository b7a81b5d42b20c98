"""The findings beside the curve of reliability, and the tables behind them."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import Beside, Block, Figure, Sentences, TableBlock
from ranklens.report.views import View
from ranklens.results import AuditRecord, Health
from ranklens.sections.health.charts import reliability_chart
from ranklens.sections.health.words import correlation
from ranklens.text import phrases


def show(health: Health, audit: AuditRecord) -> Iterator[Block]:
    curve = Figure("reliability", partial(reliability_chart, health, audit.shape.methods))
    yield Beside("Reliability", [curve], [Sentences(health.statements)])
    for name, title, view in (
        ("families", "Families of scenarios", _families),
        ("saturated", "Saturated scenarios", _saturated),
        ("agreement", "Each scenario's agreement with the rest", _agreement),
        ("metric-pairs", "Agreement between metrics", _metric_pairs),
    ):
        yield TableBlock(name, title, partial(view, health), tagged=False)


def _families(health: Health, most: int) -> View:
    families = views.rows_of(health.families, most, "prefix scenarios weight")
    rows = [
        (prefix, phrases.listing(names), f"{len(names):,}", phrases.percent(weight))
        for prefix, names, weight in families
    ]
    note = views.showing(len(rows), len(health.families), "families", "the heaviest")
    return View(("Family", "Members", "Scenarios", "Weight"), rows, (0, 1), note)


def _saturated(health: Health, most: int) -> View:
    rows = [(scenario,) for scenario in health.saturated[:most]]
    note = views.showing(len(rows), len(health.saturated), "scenarios", "the first")
    return View(("Saturated scenario",), rows, note=note)


def _agreement(health: Health, most: int) -> View:
    rows = [
        (scenario, correlation(rho), "yes" if against else "no")
        for scenario, rho, against in views.rows_of(health.agreement, most, "scenario rho against")
    ]
    note = "Spearman's rho is between a scenario's order and that from all the others. "
    note += views.showing(len(rows), len(health.agreement), "scenarios", "the lowest")
    return View(("Scenario", "Rho", "Against the rest"), rows, (0, 2), note)


def _metric_pairs(health: Health, most: int) -> View:
    pairs = views.rows_of(health.metrics, most, "a b rho")
    rows = [(a, b, correlation(rho, 3)) for a, b, rho in pairs]
    note = "The correlation is between the methods' ranks within scenarios. "
    note += views.showing(len(rows), len(health.metrics), "pairs", "the highest")
    return View(("Metric", "Other metric", "Correlation"), rows, (0, 1), note)
