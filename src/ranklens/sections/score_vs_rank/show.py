"""The two orders, side by side."""

from collections.abc import Iterator
from functools import partial

from ranklens.report.blocks import Block, Figure, Sentences, Topic
from ranklens.results import AuditRecord
from ranklens.sections.score_vs_rank.charts import slope_chart
from ranklens.sections.score_vs_rank.result import ScoreVsRank


def show(both: ScoreVsRank, audit: AuditRecord) -> Iterator[Block]:
    figure = Figure("score_vs_rank", partial(slope_chart, audit))
    yield Topic("Mean score against mean rank", [Sentences(both.statements), figure])
