"""The gap in words beside its forest plot, and its parts as numbers."""

from collections.abc import Iterator
from functools import partial

from ranklens.report.blocks import EVERYWHERE, Beside, Block, Figure, Sentences, TableBlock
from ranklens.results import AuditRecord
from ranklens.sections.head_to_head.charts import forest_plot
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.sections.head_to_head.tables import items_view, parts_view


def show(found: HeadToHead, audit: AuditRecord) -> Iterator[Block]:
    words = [Sentences(found.said("gap"), "answer"), Sentences(found.said_besides("gap"))]
    if not found.said("parts"):
        yield from words
        return
    title = f"The gap in each {found.part_noun}"
    yield Beside(title, [Figure("head_to_head", partial(forest_plot, audit, found))], words)
    view = partial(parts_view, audit, found)
    yield TableBlock(
        "head_to_head", f"{title}, as numbers", view, EVERYWHERE, "topic", tagged=False
    )
    if found.parts_by == "group" and audit.shape.replicates > 1:
        title, view = "Items fixed and broken in each scenario", partial(items_view, found)
        yield TableBlock("changed_items", title, view, EVERYWHERE, tagged=False)
