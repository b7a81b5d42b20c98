"""An answer with chapters of blocks: on a terminal, as Markdown, and as a brief."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from rich.console import Console, RenderableType

from ranklens.findings import Finding
from ranklens.report import console as layout
from ranklens.report.blocks import Block, Chapter, Output, Sentences, TableBlock, Topic, flattened
from ranklens.report.exports import PAGE_OF_ROWS, markdown_list, markdown_table, markdown_text
from ranklens.report.views import View
from ranklens.text import phrases
from ranklens.text.display_names import DisplayNames
from ranklens.text.parts import named_by

Drawn = TypeVar("Drawn")
# Statements, or a table.
Piece = list[str] | View
_SHORT_LINES = 40
_ROWS_TO_TRY = (8, 6, 5, 4, 3)
_MOST_WARNINGS = 3
_EVERY_ROW = 10**9


@dataclass(frozen=True)
class Document:
    """The short forms have its lists of points, and the tables that are tagged for the terminal."""

    title: str
    size: str
    headline: str
    # What a gate made of it, or nothing if there is none.
    gate: str
    passed: bool
    chapters: Mapping[Chapter, Sequence[Block]]
    findings: Sequence[Finding]
    names: DisplayNames
    colours: Mapping[str, str] = field(default_factory=dict)

    @property
    def blocks(self) -> list[Block]:
        return [block for blocks in self.chapters.values() for block in blocks]

    @property
    def warnings(self) -> list[str]:
        return [each.message for each in self.findings if each.severity == "warning"]


def _pieces(blocks: Sequence[Block], output: Output, most: int) -> Iterator[Piece]:
    for block in flattened(blocks):
        if isinstance(block, Sentences) and block.texts:
            if output != "terminal" or block.style == "points":
                yield list(block.texts)
        elif isinstance(block, TableBlock) and output in block.outputs:
            yield from block.views(most)


def _with_lists_joined(pieces: Iterable[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, list) and joined and isinstance(joined[-1], list):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _fitting(
    document: Document,
    draw: Callable[[list[Piece], list[str]], Drawn],
    n_lines: Callable[[Drawn], int],
) -> Drawn:
    """Tables lose rows until it fits, and then the last pieces go. `draw` also takes warnings."""
    blocks = [block for block in document.blocks if not isinstance(block, Topic)]
    warnings, others = document.warnings[:_MOST_WARNINGS], document.warnings[_MOST_WARNINGS:]
    if others:
        warnings[-1] += f" The full report has {phrases.count(len(others), 'more warning')}."
    for most in _ROWS_TO_TRY:
        pieces = _with_lists_joined(_pieces(blocks, "terminal", most))
        if n_lines(drawn := draw(pieces, warnings)) <= _SHORT_LINES:
            return drawn
    while pieces and n_lines(drawn) > _SHORT_LINES:
        pieces.pop()
        drawn = draw(pieces, warnings)
    return drawn


def print_to(console: Console, document: Document, *, details: bool = False, hint: str) -> None:
    hint = hint.format(more="")

    def draw(piece: Piece) -> RenderableType:
        return layout.table(piece) if isinstance(piece, View) else layout.bullets("", piece)

    def screen(
        blocks: list[RenderableType], warnings: list[str], more: str = ""
    ) -> list[RenderableType]:
        gate = layout.text(document.gate, "green" if document.passed else "bold red")
        notes = layout.noted(*(("Warning", text) for text in warnings), ("More", more))
        answer = [layout.text(document.headline, "bold"), *[gate] * bool(document.gate)]
        return [*answer, *blocks, notes]

    with named_by(document.names):
        if details:
            blocks: list[RenderableType] = []
            for chapter, contents in document.chapters.items():
                blocks.append(layout.text(chapter.question, "bold"))
                blocks += map(draw, _pieces(contents, "markdown", _EVERY_ROW))
            blocks = screen(blocks, document.warnings)
        else:
            blocks = _fitting(
                document,
                lambda pieces, warnings: screen(list(map(draw, pieces)), warnings, hint),
                partial(layout.n_lines, console),
            )
        layout.print_blocks(console, blocks)


def _as_markdown(piece: Piece) -> str:
    return markdown_table(piece) if isinstance(piece, View) else markdown_list(piece)


def _markdown(document: Document, heading: str, body: list[str], warnings: list[str]) -> str:
    paragraphs = [
        f"{heading} {markdown_text(document.title)}",
        f"**{markdown_text(document.headline.strip())}**",
        markdown_text(document.gate),
        *body,
        "\n>\n".join(f"> **Warning.** {markdown_text(text)}" for text in warnings),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def as_brief(document: Document) -> str:
    """At most 40 lines."""

    def draw(pieces: list[Piece], warnings: list[str]) -> str:
        return _markdown(document, "###", list(map(_as_markdown, pieces)), warnings)

    with named_by(document.names):
        return _fitting(document, draw, lambda text: text.count("\n"))


def as_markdown(document: Document) -> str:
    body = []
    with named_by(document.names):
        for chapter, blocks in document.chapters.items():
            body.append(f"## {chapter.question}")
            for block in blocks:
                pieces = list(map(_as_markdown, _pieces([block], "markdown", PAGE_OF_ROWS)))
                if pieces and isinstance(block, Topic | TableBlock):
                    body.append(f"### {markdown_text(block.title)}")
                body += pieces
        return _markdown(document, "#", body, document.warnings)
