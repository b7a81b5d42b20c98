"""The terminal view: the answer first, and about one screen unless details are asked for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ranklens import phrases
from ranklens.report import views
from ranklens.report.views import View
from ranklens.results import AuditRecord, RankingRecord, Verdict
from ranklens.results.base import DETAIL, Statement

_MOST_STATEMENTS = 5
_FLAGS_FOR_MORE = "--details prints all{more}; --out report.html draws it."
_STATUS_STYLES = {"holds": "green", "fails": "bold red", "not_applicable": "dim"}
_MARKS = {"holds": "holds", "fails": "FAILS", "not_applicable": "n/a"}
# The conditions of any ranking, which are shown together as one paragraph.
_ASSUMPTIONS = ("direction", "comparable", "equal_weights", "scenario_set", "tie_rule")


def new_console(**options: Any) -> Console:
    console = Console(markup=False, highlight=False, emoji=False, **options)
    console.width = min(console.width, 120)
    return console


def text(words: str, style: str = "") -> Text:
    return Text(phrases.printable(words), style, overflow="fold")


def show(result: RankingRecord, *, details: bool = False, checks_only: bool = False) -> None:
    print_to(new_console(), result, details=details, checks_only=checks_only)


def print_to(
    console: Console,
    result: RankingRecord,
    *,
    details: bool = False,
    checks_only: bool = False,
    hint: str = _FLAGS_FOR_MORE,
) -> None:
    verdict = result.verdict if isinstance(result, AuditRecord) else None
    if verdict and checks_only:
        blocks = [
            text(" ".join(result.said("ranking")), "bold"),
            _checks(verdict),
            _outcome(verdict),
        ]
        blocks += [_notes(result, False, hint)]
    else:
        blocks = list(_blocks(result, verdict, details, console.width, hint))
    print_blocks(console, blocks)


def print_blocks(console: Console, blocks: Iterable[RenderableType]) -> None:
    first = True
    for block in blocks:
        lines = console.render_lines(block, pad=False)
        if lines and not first:
            console.print()
        for line in lines:
            printed = Text.assemble(*((segment.text, segment.style or "") for segment in line))
            printed.rstrip()
            console.print(printed, no_wrap=True)
        first = first and not lines


def _blocks(
    result: RankingRecord, verdict: Verdict | None, details: bool, width: int, hint: str
) -> Iterator[RenderableType]:
    is_audit = isinstance(result, AuditRecord)
    yield _paragraph((verdict or result).sentences)
    if verdict:
        yield _checks(verdict) if details else _tally(verdict)
    yield from (text(f.message) for f in result.findings if f.code == "from_column_names")
    n_rows = result.shape.methods if details else 8 if is_audit else 20
    yield table(views.ranking_view(result, n_rows, n_sets=2 if details else 1))
    if result.shape.scenarios > 1:
        n_scenarios = result.shape.scenarios if details else 3 if is_audit else 15
        yield table(_fitting_scenarios(result, n_scenarios, width))
    parts = views.sections(result)
    # With few sections asked for, there is room for all that they say.
    if details or (is_audit and not verdict):
        for name, part in parts.items():
            yield bullets(views.SECTION_TITLES[name], part.statements)
    elif isinstance(result, AuditRecord):
        yield bullets("What it would take", _key_statements(result))
    yield _notes(result, details, hint)


def _paragraph(sentences: Sequence[Statement]) -> Text:
    parts = (text(each.text, "bold" if each.priority == 0 else "") for each in sentences)
    return Text(" ", overflow="fold").join(parts)


def _key_statements(audit: AuditRecord) -> list[str]:
    """The most telling of what the verdict has not said, in the order of the sections."""
    sections = (audit.weights, audit.scaling, audit.influence, audit.score_vs_rank, audit.variance)
    by_id: dict[str, list[Statement]] = {}
    for each in (each for part in sections if part for each in part.sentences):
        if each.priority < DETAIL:
            by_id.setdefault(each.id, []).append(each)
    chosen = sorted(by_id, key=lambda name: by_id[name][0].priority)[:_MOST_STATEMENTS]
    return [" ".join(each.text for each in by_id[name]) for name in by_id if name in chosen]


def bullets(title: str, statements: Iterable[str]) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.title, grid.title_justify = Text(title, "bold"), "left"
    grid.add_column()
    grid.add_column(overflow="fold", min_width=len(title))
    for statement in statements:
        grid.add_row("-", text(statement))
    return grid if grid.row_count else Table.grid()


def table(view: View) -> RenderableType:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(view.header):
        words = index in view.text
        widest = max((cell_len(row[index]) for row in view.rows), default=0)
        grid.add_column(
            text(title),
            justify="left" if words else "right",
            overflow="fold",
            width=None if words else max(widest, _title_width(title)),
        )
    for row in view.rows:
        grid.add_row(*map(text, row))
    return Group(grid, *([text(view.note, "dim")] if view.note else []))


def _title_width(title: str) -> int:
    """A long title wraps, but only between words."""
    return max([min(cell_len(title), 12), *map(cell_len, title.split())])


def _fitting_scenarios(result: RankingRecord, n_scenarios: int, width: int) -> View:
    """As many leading methods as fit. Long names give way to their places in the ranking."""
    n_methods = min(result.shape.methods, 8)
    while True:
        view = views.scenario_view(result, n_scenarios, n_methods)
        if max(map(cell_len, view.header[1:])) > 24:
            header = ["Scenario", *(f"#{place + 1}" for place in range(n_methods))]
            view = View(header, view.rows, note=f"{view.note} #1 is the first row of the ranking.")
        columns = [max(map(cell_len, column)) for column in zip(*view.rows, strict=True)]
        titles = list(map(_title_width, view.header))
        needed = min(columns[0], 32) + sum(map(max, columns[1:], titles[1:])) + 2 * n_methods + 1
        if needed <= width or n_methods == 2:
            return view
        n_methods -= 1


def _tally(verdict: Verdict) -> Text:
    failing = ", ".join(verdict.checks.filter(status="fails")["id"])
    if failing:
        return Text.assemble(("Checks that fail: ", _STATUS_STYLES["fails"]), failing)
    if verdict.checks.filter(status="holds").is_empty():
        return Text("Nothing could be tested.", _STATUS_STYLES["fails"])
    if untested := ", ".join(verdict.checks.filter(outcome="untested")["id"]):
        return Text.assemble(("Could not be tested: ", _STATUS_STYLES["fails"]), untested)
    return Text("No check fails.", _STATUS_STYLES["holds"])


def _checks(verdict: Verdict) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    for no_wrap in (True, True, False):
        grid.add_column(no_wrap=no_wrap, overflow="fold")
    for name, status, words, required in verdict.checks.select(
        "id", "status", "text", "required"
    ).iter_rows():
        optional = " (Not required.)" if status == "fails" and not required else ""
        grid.add_row(Text(_MARKS[status], _STATUS_STYLES[status]), name, text(words + optional))
    return grid


def _outcome(verdict: Verdict) -> Text:
    if verdict.passed:
        return Text("No required check fails.", _STATUS_STYLES["holds"])
    if verdict.checks.filter("required", status="fails").is_empty():
        return _tally(verdict)
    return Text("A required check fails.", _STATUS_STYLES["fails"])


def _notes(result: RankingRecord, details: bool, hint: str) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True, style="bold")
    grid.add_column(overflow="fold")
    recipe = result.recipe_words
    if getattr(result, "verdict", None) and not details:
        # The verdict has put the recipe in words already.
        recipe = (", ".join(f"{choice}={option}" for choice, option in result.recipe.items()),)
    for title, lines in (("Table", result.reading), ("Recipe", recipe)):
        if lines:
            grid.add_row(title, text(" ".join(lines)))
    notes = [finding for finding in result.findings if finding.severity == "info"]
    if not details:
        assumed = [note.message for note in notes if note.code in _ASSUMPTIONS]
        grid.add_row("Assumed", text(" ".join(assumed)))
        notes = [note for note in notes if note.code not in _ASSUMPTIONS]
    for finding in result.findings:
        if finding.severity == "warning":
            grid.add_row(Text("Warning", "yellow"), text(finding.message))
    if details:
        for note in notes:
            grid.add_row("Note", text(note.message))
    else:
        more = f" and {phrases.count(len(notes), 'more note')}" if notes else ""
        grid.add_row("More", hint.format(more=more))
    return grid
