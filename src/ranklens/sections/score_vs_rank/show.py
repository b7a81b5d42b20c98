"""Each method's place by the mean score and by the mean rank, side by side."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ranklens.report import failures, views
from ranklens.report.blocks import Block, Figure, Sentences, Topic
from ranklens.report.charts.slopes import name_width, slopes
from ranklens.report.charts.style import Chart, method_colours
from ranklens.results import AuditRecord
from ranklens.sections.score_vs_rank.result import ScoreVsRank
from ranklens.text import phrases


def show(both: ScoreVsRank, audit: AuditRecord) -> Iterator[Block]:
    figure = Figure("score_vs_rank", partial(_slope_chart, both, audit))
    yield Topic("Mean score against mean rank", [Sentences(both.statements), figure])


def _slope_chart(both: ScoreVsRank, audit: AuditRecord) -> Chart:
    table = both.methods
    top = table.sort(pl.min_horizontal("by_score", "by_rank"), maintain_order=True).head(12)
    mean = "weighted mean" if views.is_weighted(audit) else "mean"
    orders = {
        f"By {mean} {what}": dict(top["method", f"by_{what}"].iter_rows())
        for what in ("score", "rank")
    }
    methods = top["method"].to_list()
    names, key = failures.marked_names(audit, methods, name_width(methods))
    caption = phrases.paragraph(
        f"The order by {mean} score and by {mean} rank. Where lines cross, the two disagree.",
        key,
        views.showing(len(top), len(table), "methods"),
    )
    return slopes(caption, orders, dict(zip(methods, names, strict=True)), method_colours(audit))
