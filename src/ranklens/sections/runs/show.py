"""The aggregates, the performance profiles and the probabilities of improvement."""

from collections.abc import Iterator
from functools import partial

from ranklens.report.blocks import EVERYWHERE, Beside, Block, Figure, Sentences, TableBlock, Topic
from ranklens.results import AuditRecord
from ranklens.sections.runs.charts import aggregates_chart, profile_chart
from ranklens.sections.runs.result import RunLevel
from ranklens.sections.runs.tables import aggregates_view, improvement_view


def show(runs: RunLevel, audit: AuditRecord) -> Iterator[Block]:
    yield Beside(
        "Each method's aggregates, with their intervals",
        [Figure("run_aggregates", partial(aggregates_chart, audit, runs))],
        [Sentences(runs.said("aggregates"), "answer"), Sentences(runs.said_besides("aggregates"))],
    )
    aggregates, pairs = (partial(view, audit, runs) for view in (aggregates_view, improvement_view))
    yield TableBlock("aggregates", "The aggregates as numbers", aggregates, EVERYWHERE, "topic")
    profiles = Figure("performance_profile", partial(profile_chart, audit, runs))
    yield Topic("Performance profiles", [profiles])
    yield TableBlock(
        "improvement", "Probability of improvement", pairs, EVERYWHERE, "topic", tagged=False
    )
