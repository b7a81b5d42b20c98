"""What moves the ranking, overall and in single scenarios."""

from collections.abc import Iterator
from functools import partial

from ranklens.report.blocks import Beside, Block, Figure, Sentences, Topic
from ranklens.results import AuditRecord
from ranklens.sections.variance.charts import shares_chart
from ranklens.sections.variance.result import Variance

_NARROWER = (
    "A narrower question: what moves the ranking within single scenarios, when only the metric "
    "weights and their rule vary."
)


def show(variance: Variance, _: AuditRecord) -> Iterator[Block]:
    overall = partial(shares_chart, variance.overall, "What moves the final ranking.")
    nothing = ["There is neither a choice to vary nor data to resample."]
    answer = Sentences(variance.said("variance_overall") or nothing, "answer")
    yield Beside("What moves the ranking", [Figure("variance_overall", overall)], [answer])
    by_scenario = Figure(
        "variance_by_scenario", partial(shares_chart, variance.by_scenario, _NARROWER)
    )
    others = Sentences(variance.said_besides("variance_overall"))
    yield Topic("One scenario at a time", [others, by_scenario])
