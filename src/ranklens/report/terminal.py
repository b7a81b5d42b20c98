"""The terminal view: the answer first, and about one screen unless details are asked for."""

from collections.abc import Callable, Iterator
from functools import partial

from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ranklens.records.base import DETAIL, Statement
from ranklens.report import groups, summaries, views
from ranklens.report.blocks import tables_for
from ranklens.report.checks import STATES, check_rows, gate_in_words
from ranklens.report.console import (
    bullets,
    labelled,
    n_lines,
    noted,
    print_blocks,
    table,
    text,
    title_width,
)
from ranklens.report.contents import parts_of, results_in
from ranklens.report.naming import for_people
from ranklens.report.views import View
from ranklens.results import AuditRecord, RankingRecord, Verdict
from ranklens.text import phrases

# An audit's view drops its least telling statements until it fits.
_SCREEN_LINES = 40
_MOST_STATEMENTS, _MOST_PAIRS = 5, 15
FLAGS_FOR_MORE = "--details prints all{more}; --out report.html draws it."
# The conditions of any ranking, which are shown together as one paragraph.
_ASSUMPTIONS = (
    "direction",
    "trait_shares",
    "vote_clusters",
    "comparable",
    "equal_weights",
    "scenario_set",
    "tie_rule",
)


def print_to(
    console: Console, result: RankingRecord, *, details: bool = False, hint: str = FLAGS_FOR_MORE
) -> None:
    with for_people(result) as shown:
        if isinstance(shown, AuditRecord) and shown.verdict and not details:
            print_blocks(console, _one_screen(console, shown, shown.verdict, hint))
        else:
            print_blocks(console, _whole(shown, details, console.width, hint))


def print_checks(console: Console, audit: AuditRecord) -> None:
    with for_people(audit) as shown:
        verdict = shown.verdict
        assert verdict is not None
        gate = Text(gate_in_words(shown, verdict), "green" if verdict.passed else "bold red")
        notes = _notes(shown, FLAGS_FOR_MORE)
        print_blocks(console, [_headline(verdict), _checks(verdict), gate, notes])


def _one_screen(
    console: Console, audit: AuditRecord, verdict: Verdict, hint: str
) -> list[RenderableType]:
    ranking = _ranking(audit, summaries.ranking_view(audit, 8, n_sets=1))
    above, notes = [_headline(verdict), _tally(verdict), ranking], _notes(audit, hint)
    room = _SCREEN_LINES - n_lines(console, [*above, notes]) - 1
    for n_statements in range(_MOST_STATEMENTS, 0, -1):
        said = bullets("What holds, and what it would take", _key_statements(audit, n_statements))
        if n_lines(console, [said]) <= room:
            break
    return [*above, said, notes]


def _whole(result: RankingRecord, details: bool, width: int, hint: str) -> Iterator[RenderableType]:
    """A ranking, the sections that were asked for, or an audit with all its details."""
    if verdict := views.verdict_of(result):
        if verdict.headline:
            yield _headline(verdict)
        yield from (text(verdict.text), _checks(verdict))
    else:
        yield text(" ".join(result.said("ranking")), "bold")
    is_audit, shape = isinstance(result, AuditRecord), result.shape
    n_methods = shape.methods if details else 8 if is_audit else 20
    yield _ranking(result, summaries.ranking_view(result, n_methods, n_sets=2 if details else 1))
    n_rows = shape.scenarios if details else 3 if is_audit else 15
    if by_group := groups.are_several(result):
        yield table(_fitting(result, partial(summaries.group_view, result, n_rows), width))
    if shape.scenarios > 1 and (details or not by_group):
        yield table(_fitting(result, partial(views.scenario_view, result, n_rows), width))
    yield bullets("Controls", result.said("control"))
    yield bullets("Worst cases", result.said("worst_scenario"))
    if details and (worst := summaries.worst_view(result, n_methods)).rows:
        yield table(worst)
    for part in parts_of(result):
        yield bullets(part.title, part.result.statements)
        for block in tables_for("terminal", part.blocks):
            yield from map(table, block.views(max(n_methods, _MOST_PAIRS)))
    yield _all_notes(result) if details else _notes(result, hint)


def _headline(verdict: Verdict) -> Text:
    # An audit that was stored without a headline still has its paragraph.
    return text(verdict.headline, "bold") if verdict.headline else text(verdict.text)


def _ranking(result: RankingRecord, view: View) -> RenderableType:
    """Labels that were taken from column names come first, where a wrong one will be seen."""
    from_columns = (
        text(each.message) for each in result.findings if each.code == "from_column_names"
    )
    return Group(*from_columns, table(view))


def _key_statements(audit: AuditRecord, most: int) -> list[str]:
    """The most telling of what the headline has not said, in the order of the sections."""
    by_id: dict[str, list[Statement]] = {}
    for part in (*results_in(audit).values(), audit):
        for each in part.sentences:
            if each.priority < DETAIL and each.id != "ranking":
                by_id.setdefault(each.id, []).append(each)
    chosen = sorted(by_id, key=lambda name: by_id[name][0].priority)[:most]
    return [" ".join(each.text for each in by_id[name]) for name in by_id if name in chosen]


def _fitting(result: RankingRecord, view_of: Callable[[int], View], width: int) -> View:
    """A view whose last columns are methods, with as many of the leaders as fit.

    Long names give way to their places in the ranking.
    """
    n_methods = min(result.shape.methods, 8)
    places = {method: place for place, method in enumerate(result.ranking["method"], 1)}
    while True:
        view = view_of(n_methods)
        others, methods = view.header[:-n_methods], view.header[-n_methods:]
        if max(map(cell_len, methods)) > 24:
            header = [*others, *(f"#{places[method]}" for method in methods)]
            view = View(header, view.rows, note=f"{view.note} #1 is the first row of the ranking.")
        _, *rows = view.shown()
        columns = [max(cell_len(x[0]) for x in column) for column in zip(*rows, strict=True)]
        titles = list(map(title_width, view.header))
        needed = min(columns[0], 32) + sum(map(max, columns[1:], titles[1:])) + 2 * len(titles) - 1
        if needed <= width or n_methods == 2:
            return view
        n_methods -= 1


def _tally(verdict: Verdict) -> RenderableType:
    checks = check_rows(verdict)
    return labelled(
        (Text(state.tally, state.style), ", ".join(c.id for c in checks if c.state == name))
        for name, state in STATES.items()
        if state.tally
    )


def _checks(verdict: Verdict) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    for no_wrap in (True, True, False):
        grid.add_column(no_wrap=no_wrap, overflow="fold")
    for check in check_rows(verdict):
        state = STATES[check.state]
        grid.add_row(Text(state.mark, state.style), check.id, text(check.text))
    return grid


def _notes(result: RankingRecord, hint: str) -> RenderableType:
    notes = [each for each in result.findings if each.severity == "info"]
    # An audit's paragraph states the recipe, so its screen keeps only the first three.
    is_brief = views.verdict_of(result) is not None
    shown = _ASSUMPTIONS[:3] if is_brief else _ASSUMPTIONS
    n_more = sum(note.code not in (*shown, "from_column_names") for note in notes)
    more = f" and {phrases.count(n_more, 'more note')}" if n_more else ""
    return noted(
        ("Table", " ".join(result.reading)),
        ("Recipe", "" if is_brief else " ".join(result.recipe_words)),
        ("Assumed", " ".join(note.message for note in notes if note.code in shown)),
        *(("Warning", message) for message in result.warnings),
        ("More", hint.format(more=more)),
    )


def _all_notes(result: RankingRecord) -> RenderableType:
    return noted(
        ("Table", " ".join(result.reading)),
        ("Recipe", " ".join(result.recipe_words)),
        *(("Warning", message) for message in result.warnings),
        *(("Note", each.message) for each in result.findings if each.severity == "info"),
    )
