"""What a section shows: sentences, tables and charts, and how the page arranges them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ranklens.report.charts.style import Chart
from ranklens.report.views import View

Output = Literal["terminal", "markdown", "page"]
EVERYWHERE: tuple[Output, ...] = ("terminal", "markdown", "page")


@dataclass(frozen=True)
class Chapter:
    """A part of the page, which several sections may share."""

    id: str
    link: str
    question: str
    # Whether it comes before the measurements.
    leads: bool = False


# The ranking asks this chapter's question, since that names the subject.
SCENARIOS = Chapter("where", "Scenarios", "")
RECIPES = Chapter("choices", "Recipes", "What if it were analysed differently?")
NOISE = Chapter("noise", "Noise", "Is it noise?")


@dataclass(frozen=True)
class Sentences:
    """As one paragraph that answers the question, as a list, or in small print."""

    texts: Sequence[str]
    style: Literal["answer", "points", "note"] = "points"


@dataclass(frozen=True)
class TableBlock:
    name: str
    title: str
    # From the most rows that there is room for. A wide table may come in several parts.
    view: Callable[[int], View | list[View]]
    outputs: Sequence[Output] = ("markdown", "page")
    # On the page, a `topic` is folded but always printed, and a `long` table only if it is opened.
    fold: Literal["open", "topic", "long"] = "long"
    # Whether the page tags the methods that lack results, as every table that ranks them must.
    tagged: bool = True

    def views(self, most: int) -> list[View]:
        found = self.view(most)
        return [each for each in (found if isinstance(found, list) else [found]) if each.rows]


@dataclass(frozen=True)
class Figure:
    """The page draws it in the first place that has it. `name` is also that of its files."""

    name: str
    draw: Callable[[], Chart | None]


@dataclass(frozen=True)
class Triangle:
    """A cell for each pair of leaders, which is dark if the pair is among those `surviving`."""

    tiers: tuple[tuple[str, ...], ...]
    surviving: set[tuple[str, str]]


@dataclass(frozen=True)
class Link:
    text: str
    chapter: str


@dataclass(frozen=True)
class Topic:
    """Folded on the screen, and always printed. It is left out if it is empty."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Gallery:
    blocks: Sequence[Figure]


@dataclass(frozen=True)
class Beside:
    """Blocks with the first of the `figures` that exists at their side, or below if it is tall."""

    title: str
    figures: Sequence[Figure | Triangle]
    blocks: Sequence["Block"]


Block = Sentences | TableBlock | Figure | Triangle | Link | Topic | Gallery | Beside


def flattened(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Beside):
            yield from block.figures
        if isinstance(block, Topic | Gallery | Beside):
            yield from flattened(block.blocks)


def tables_for(output: Output, blocks: Iterable[Block]) -> list[TableBlock]:
    return [
        each
        for each in flattened(blocks)
        if isinstance(each, TableBlock) and output in each.outputs
    ]
