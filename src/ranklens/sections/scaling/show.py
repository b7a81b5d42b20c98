"""The nearest flip of each anchor."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import Block, Sentences, TableBlock, Topic
from ranklens.report.views import View
from ranklens.results import AuditRecord
from ranklens.sections.scaling.result import Scaling
from ranklens.text import phrases


def show(scaling: Scaling, audit: AuditRecord) -> Iterator[Block]:
    view = partial(_anchors, scaling, audit)
    table = TableBlock("anchors", "The nearest flip of each anchor", view)
    yield Topic("Anchors", [Sentences(scaling.statements), table])


def _anchors(scaling: Scaling, audit: AuditRecord, _: int) -> View:
    shown = partial(views.or_dash, phrases.number)
    rows = [
        (f"{metric}, {side}", shown(now), shown(value), rival or "–")
        for metric, side, value, rival, now in scaling.anchors.iter_rows()
    ]
    return View(("Anchor", "Declared", "Flips at", views.towards(audit.claim)), rows, (0, 3))
