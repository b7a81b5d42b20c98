"""The critical difference diagram, and the tests of pairs."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ranklens.report import views
from ranklens.report.blocks import Block, Figure, Sentences, TableBlock, Topic
from ranklens.report.views import AGAINST, METHOD, View
from ranklens.results import AuditRecord, Significance
from ranklens.sections.significance.charts import critical_difference_chart

_UNWEIGHTED = (
    "These tests and their mean ranks are unweighted: every scenario counts alike. The mean ranks "
    "elsewhere on this page follow the scenario weights."
)


def show(tests: Significance, audit: AuditRecord) -> Iterator[Block]:
    diagram = Figure("critical_difference", partial(critical_difference_chart, tests, audit))
    pairs = TableBlock(
        "pairs", "Pairs of leaders", partial(_pairs, tests), fold="open", tagged=False
    )
    said = [Sentences(tests.statements), Sentences([_UNWEIGHTED], "note")]
    yield Topic("Friedman and Wilcoxon tests", [*said, diagram, pairs])


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def _pairs(tests: Significance, _: int) -> View:
    leaders = tests.mean_ranks["method"].head(8 if len(tests.mean_ranks) <= 8 else 6).to_list()
    shown = tests.pairs.filter(pl.col("a").is_in(leaders), pl.col("b").is_in(leaders))
    rows = [
        (a, b, f"{wins}–{ties}–{losses}", _p(holm) + (" *" if significant else ""))
        for a, b, wins, ties, losses, holm, significant in views.rows_of(
            shown, None, "a b wins ties losses p_holm significant"
        )
    ]
    margin = f" Differences up to {tests.equivalence:g} count as ties." if tests.equivalence else ""
    note = (
        f"Scenarios won, tied and lost by the first method.{margin} The p-value is Wilcoxon's "
        f"after Holm's correction for testing every pair; * marks p ≤ {1 - tests.level:.3g}. "
        + views.showing(len(rows), len(tests.pairs), "pairs tested", "those of the leaders")
    )
    return View((METHOD, AGAINST, "Won–tied–lost", "p"), rows, (0, 1), note)
