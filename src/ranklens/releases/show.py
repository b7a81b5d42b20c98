"""A diff as a document of blocks."""

from collections.abc import Iterator
from functools import partial

from ranklens.releases import charts, views
from ranklens.releases.result import DiffRecord
from ranklens.report.blocks import (
    EVERYWHERE,
    Beside,
    Block,
    Chapter,
    Figure,
    Sentences,
    TableBlock,
    Topic,
)
from ranklens.report.documents import Document
from ranklens.text.display_names import DisplayNames

_MOVES = Chapter("moves", "Moves", "What changed?")
_STEPS = Chapter("steps", "Steps", "What moved the lead?")
_WORSE = Chapter("worse", "Worse", "Who got worse?")
_REVISED = Chapter("revised", "Revisions", "What was revised?")
_DONE = Chapter("done", "What was done", "What exactly was compared?")
_P_VALUES = "Each p-value is one-sided, and corrected for the number of tests of its kind."


def document(diff: DiffRecord) -> Document:
    diff = diff.with_marks()
    scenarios = [*diff.revised["scenario"].unique(), *diff.parts["scenario"].unique()]
    scenarios += [*diff.scenarios.came, *diff.scenarios.left]
    chapters = {
        _MOVES: list(_moves(diff)),
        _STEPS: list(_steps(diff)),
        _WORSE: list(_worse(diff)),
        _REVISED: list(_revised(diff)),
        _DONE: list(_done(diff)),
    }
    if "worse" in diff.failed_on:
        # The short forms drop their last pieces, and must keep the reason for a failure.
        chapters = {_WORSE: chapters[_WORSE]} | chapters
    return Document(
        title=diff.title or "Two releases compared",
        size=f"from {diff.old.size} to {diff.new.size}",
        headline=diff.headline,
        gate=next(iter(diff.said("gate")), ""),
        passed=diff.passed,
        chapters={chapter: blocks for chapter, blocks in chapters.items() if blocks},
        findings=diff.findings,
        names=DisplayNames([*diff.moves["method"], *diff.revised["metric"].unique()], scenarios),
        colours=charts.colours_of(diff),
    )


def _moves(diff: DiffRecord) -> Iterator[Block]:
    if said := diff.said("turnover", "revised", "failed", "recipe", "moves"):
        yield Sentences(said)
    if diff.has_ranks:
        view = partial(views.moves_view, diff)
        table = TableBlock("moves", "The ranks", view, EVERYWHERE, "open")
        yield Beside("The ranks", [Figure("ranks", partial(charts.ranks_chart, diff))], [table])


def _steps(diff: DiffRecord) -> Iterator[Block]:
    if not diff.said("lead"):
        return
    # In the short forms, the sentences tell a lead that moves in one step, and the table any other.
    in_several = bool(diff.said("order"))
    outputs = EVERYWHERE if in_several else ("markdown", "page")
    table = TableBlock("steps", "The steps", lambda _: views.steps_view(diff), outputs, "open")
    yield Sentences(diff.said("lead", "order" if in_several else "part"))
    yield Beside("The steps", [Figure("steps", partial(charts.steps_chart, diff))], [table])
    if in_several:
        yield Sentences(diff.said("part"), "note")
    yield TableBlock("parts", "The steps, scenario by scenario", partial(views.parts_view, diff))


def _worse(diff: DiffRecord) -> Iterator[Block]:
    if len(diff.worse):
        yield Sentences(diff.said("worse"))
        view = partial(views.worse_view, diff)
        yield TableBlock("worse", "The evidence", view, EVERYWHERE, "open")
    if diff.worse["p_value"].count():
        yield Sentences([_P_VALUES], "note")


def _revised(diff: DiffRecord) -> Iterator[Block]:
    # Without ranks there is nothing else to show.
    outputs = ("markdown", "page") if diff.has_ranks or len(diff.worse) else EVERYWHERE
    if len(diff.revised):
        view = partial(views.results_view, diff, diff.revised)
        yield TableBlock("revised", "The results", view, outputs, "open")
    if len(
        failing := diff.failed_runs.join(diff.revised, views.CELL, "semi", maintain_order="left")
    ):
        yield TableBlock(
            "failed_runs", "The failed runs", partial(views.failed_view, diff, failing)
        )
    if len(diff.revised_votes):
        view = partial(views.revised_votes_view, diff)
        yield TableBlock("votes", "The wins", view, outputs, "open")


def _done(diff: DiffRecord) -> Iterator[Block]:
    for name, release in (("old", diff.old), ("new", diff.new)):
        yield Topic(f"The {name} release", [Sentences((*release.reading, *release.recipe_words))])
    notes = [each.message for each in diff.findings if each.severity == "info"]
    yield Topic("Findings: what was dropped, filled, assumed or approximated", [Sentences(notes)])
    yield TableBlock("inputs", "The files and their hashes", partial(views.inputs_view, diff))
