"""The ratings with their intervals, and the record of each pair of leaders."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import Beside, Block, Chapter, Figure, Sentences, TableBlock
from ranklens.report.charts.standings import ranking_chart
from ranklens.report.selection import methods_note, shown_methods
from ranklens.report.views import METHOD, Remarked, View
from ranklens.results import RankingRecord
from ranklens.text import phrases
from ranklens.wording.votes import record

CHAPTER = Chapter("votes", "Votes", "Who beat whom?")
_MOST_IN_GRID = 10


def show(result: RankingRecord) -> Iterator[Block]:
    yield Sentences([result.where_it_loses] if result.where_it_loses else [], "answer")
    yield Sentences(result.said("control"))
    yield TableBlock(
        "records", "The record of each pair of leaders", partial(_grid, result), fold="open"
    )
    if not views.rank_sets(result):
        yield Beside("Ratings", [Figure("ranking", partial(ranking_chart, result))], [])


def _grid(result: RankingRecord, _: int) -> View:
    methods = shown_methods(result, _MOST_IN_GRID)
    places = {method: at for at, method in enumerate(result.ranking["method"], 1)}
    cells = {}
    for row in result.of_votes("pair_records").iter_rows(named=True):
        if row["method"] in methods and row["rival"] in methods:
            n_votes = phrases.count(row["wins"] + row["losses"] + row["ties"], "vote")
            turned = row | {"wins": row["losses"], "losses": row["wins"]}
            cells[row["method"], row["rival"]] = Remarked(record(row), n_votes)
            cells[row["rival"], row["method"]] = Remarked(record(turned), n_votes)
    rows = [
        [one, f"#{places[one]}", *(cells.get((one, x), "" if x == one else "–") for x in methods)]
        for one in methods
    ]
    note = (
        "The wins, losses and ties of the row's method against the column's. A dash means that "
        f"they never met. {methods_note(result, methods)}"
    )
    return View([METHOD, "", *(f"#{places[x]}" for x in methods)], rows, (0,), note.strip())
