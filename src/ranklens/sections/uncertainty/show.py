"""What the checks of noise found, beside the ranges of ranks."""

from collections.abc import Iterator
from functools import partial

from ranklens.report.blocks import Beside, Block, Figure, Sentences
from ranklens.report.charts.standings import ranking_chart
from ranklens.results import AuditRecord
from ranklens.sections.uncertainty.result import Uncertainty

_TWO_QUESTIONS = (
    "These answer different questions, so they can disagree. The noise checks ask only about the "
    "claim. Rank sets must hold for every pair of methods at once, so they are wider and may "
    "overlap although those checks hold."
)


def show(noise: Uncertainty, audit: AuditRecord) -> Iterator[Block]:
    of_checks = audit.verdict.noise if audit.verdict else ()
    if not noise.statements:
        of_checks = ("Without a second scenario or replicate, noise cannot be judged.",)
    yield Beside(
        "Scores and ranks, with their ranges",
        [Figure("ranking", partial(ranking_chart, audit))],
        [
            Sentences(of_checks, "answer"),
            Sentences(noise.statements),
            Sentences([_TWO_QUESTIONS] if noise.statements and audit.verdict else [], "note"),
        ],
    )
