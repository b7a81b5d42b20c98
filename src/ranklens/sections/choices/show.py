"""Every recipe at a glance, and each method's ranks over them."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ranklens.report import views
from ranklens.report.blocks import Beside, Block, Figure, Sentences, TableBlock
from ranklens.report.views import METHOD, View
from ranklens.results import AuditRecord, Choices
from ranklens.sections.choices.charts import specification_chart


def show(choices: Choices, audit: AuditRecord) -> Iterator[Block]:
    yield Beside(
        "Every recipe at a glance",
        [Figure("specification_curve", partial(specification_chart, choices, audit))],
        [
            Sentences(choices.said("single_changes"), "answer"),
            Sentences(choices.said_besides("single_changes")),
        ],
    )
    yield TableBlock(
        "recipe_ranges", "Each method's ranks over all recipes", partial(_ranges, choices)
    )


def _ranges(choices: Choices, most: int) -> View:
    notable = choices.methods.filter(
        (pl.int_range(pl.len()) < 10) | pl.col("fewest_changes").is_not_null()
    )
    rows = [
        (
            method,
            views.span(best, worst),
            "no recipe" if changes is None else ", ".join(changes) or "the declared recipe",
        )
        for method, best, worst, changes in views.rows_of(
            notable, most, "method best_rank worst_rank changes"
        )
    ]
    note = views.showing(len(rows), len(choices.methods), "methods", "the most notable")
    return View((METHOD, "Ranks", "Fewest changes that make it first"), rows, (0, 2), note)
