"""Text, lists and tables for a terminal. Users' text is never read as markup."""

import io
from collections.abc import Callable, Iterable
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ranklens.report.views import View
from ranklens.text import phrases

_SCREEN, _SHORT_LABEL = 80, 16


def new_console(**options: Any) -> Console:
    console = Console(markup=False, highlight=False, emoji=False, **options)
    console.width = min(console.width, 120)
    return console


def printed(print_to: Callable[[Console], None]) -> str:
    page = io.StringIO()
    print_to(new_console(file=page, width=_SCREEN, force_jupyter=False, color_system=None))
    return page.getvalue().rstrip()


def text(words: str, style: str = "") -> Text:
    return Text(phrases.printable(words), style, overflow="fold")


def n_lines(console: Console, blocks: Iterable[RenderableType]) -> int:
    """With the blank lines between them."""
    return sum(len(console.render_lines(block)) + 1 for block in blocks) - 1


def print_blocks(console: Console, blocks: Iterable[RenderableType]) -> None:
    first = True
    for block in blocks:
        lines = console.render_lines(block, pad=False)
        # A table without rows still renders one empty line.
        if not any(lines):
            continue
        if not first:
            console.print()
        for line in lines:
            printed = Text.assemble(*((segment.text, segment.style or "") for segment in line))
            printed.rstrip()
            console.print(printed, no_wrap=True)
        first = False


def bullets(title: str, statements: Iterable[str]) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.title, grid.title_justify = Text(title, "bold") if title else None, "left"
    grid.add_column()
    grid.add_column(overflow="fold", min_width=len(title))
    for statement in statements:
        grid.add_row("-", text(statement))
    return grid if grid.row_count else Table.grid()


def labelled(rows: Iterable[tuple[Text, str]]) -> RenderableType:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, words in rows:
        if words:
            grid.add_row(label, text(words))
    return grid


def noted(*notes: tuple[str, str]) -> RenderableType:
    """Each is a label and its words."""
    return labelled(
        (Text(label, "yellow" if label == "Warning" else "bold"), words) for label, words in notes
    )


def table(view: View) -> RenderableType:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    header, *rows = ([list(map(text, cell)) for cell in row] for row in view.shown())
    titles = [title for title, *_ in header]
    widest = [
        max((x.cell_len for row in rows for x in row[index]), default=0)
        for index in range(len(titles))
    ]
    widths = [max(cell, title_width(x.plain)) for cell, x in zip(widest, titles, strict=True)]
    if sum(min(width, _SHORT_LABEL) + 2 for width in widths) - 2 > _SCREEN:
        # Titles wrap at every word before a short label is split.
        widths = [
            max(cell, title_width(x.plain, 0)) for cell, x in zip(widest, titles, strict=True)
        ]
    for index, title in enumerate(titles):
        words = index in view.text
        grid.add_column(
            title,
            justify="left" if words else "right",
            overflow="fold",
            width=None if words else widths[index],
        )
    for row in rows:
        grid.add_row(*map(Text("\n").join, row))
    return Group(grid, *([text(view.note, "dim")] if view.note else []))


def title_width(title: str, unwrapped: int = 9) -> int:
    """A long title wraps, but only between words."""
    return max([min(cell_len(title), unwrapped), *map(cell_len, title.split())])
