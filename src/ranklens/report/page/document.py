"""Fill the templates, and put the styles, the script and its data inside the page."""

import base64
import gzip
import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ranklens.report import views
from ranklens.report.blocks import Block, Chapter, Figure, flattened
from ranklens.report.charts import renderer
from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.rendering import charts_in, charts_of
from ranklens.report.charts.style import Chart, method_colours
from ranklens.report.contents import of_the_ranking, parts_of
from ranklens.report.documents import Document
from ranklens.report.naming import for_people
from ranklens.report.page import details, explorer, overview
from ranklens.report.page.prose import prose
from ranklens.report.page.rerun import rerun
from ranklens.results import AuditRecord, RankingRecord, Result
from ranklens.sections.measurements import show as measurements
from ranklens.text import phrases
from ranklens.text.parts import named_by

if TYPE_CHECKING:
    from jinja2 import Environment

# In cascading order.
_STYLES = ("page.css", "overview.css", "explorer.css", "print.css")
# In pixels. A taller figure is folded.
_TALL_FIGURE = 680
_MOST_ROWS = 30


def as_html(result: RankingRecord) -> str:
    with for_people(result) as shown:
        return _page(shown)


def _page(result: RankingRecord) -> str:
    audit = result if isinstance(result, AuditRecord) else None
    chapters = _chapters(result)
    blocks = [block for contents in chapters.values() for block in contents or ()]
    charts = charts_of(result)
    placed = {block.name for block in flattened(blocks) if isinstance(block, Figure)}
    return (
        _environment()
        .get_template("report.html")
        .render(
            title=result.title or "Ranking audit",
            result=result,
            audit=audit,
            verdict=views.verdict_of(result),
            chapters=chapters,
            size=views.size_text(result),
            options=details.options(result),
            colours=method_colours(result),
            board=overview.board(result),
            checks=overview.checks(result),
            tiers=views.tier_of(result),
            measured=measurements.measurements(result) if result.metrics else None,
            tables=details.tables(result),
            figures=_figures(charts),
            unplaced=[name for name in charts if name not in placed],
            incomplete=views.incomplete_marks(result),
            rerun=rerun(audit) if audit else None,
            no_sliders=explorer.why_no_sliders(result),
            modules=_modules(),
            data=_packed(explorer.data(result)),
        )
    )


def _chapters(result: RankingRecord) -> dict[Chapter, list[Block] | None]:
    """In order, with their blocks. One that has None has a template of its own."""
    own, own_blocks = of_the_ranking(result)
    of_sections = {own: own_blocks}
    parts = parts_of(result)
    for part in parts:
        of_sections.setdefault(part.chapter, []).extend(part.blocks)
    who = views.subject_in_words(result)
    where = replace(own, question=own.question or f"Where does {who} lose?"), of_sections.pop(own)
    measured = Chapter("measured", "Measurements", "What was measured?")
    return dict(
        [
            *((part.chapter, part.blocks) for part in parts if part.comes_first),
            (Chapter("explore", "Explore", "Explore the ranking"), None),
            *((chapter, blocks) for chapter, blocks in of_sections.items() if chapter.leads),
            *([(measured, None)] if result.metrics else []),
            where,
            *((chapter, blocks) for chapter, blocks in of_sections.items() if not chapter.leads),
            (Chapter("done", "What was done", "What exactly was done?"), None),
        ]
    )


def of_document(document: Document) -> str:
    """A page of blocks alone, which needs no script."""
    with named_by(document.names):
        figures = _figures(charts_in(document.blocks))
        template = _environment().get_template("document.html")
        return template.render(
            title=document.title,
            document=document,
            chapters=document.chapters,
            figures=figures,
            colours=document.colours,
            incomplete={},
        )


def as_fragment(result: Result, tables: Mapping[str, views.View]) -> str:
    """A result's sentences and tables, unstyled, for a notebook."""
    template = _environment().get_template("fragment.html")
    return template.render(result=result, tables=tables, colours={}, incomplete={})


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        # It would take longer than it saves, since each template is rendered once.
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: phrases.printable(value) if type(value) is str else value,
    )
    environment.globals |= {
        "prose": prose,
        "why_no_charts": renderer.why_unavailable,
        "kind_of": lambda block: type(block).__name__,
        "most_rows": _MOST_ROWS,
        "style": Markup("".join(map(_style, _STYLES))),
    }
    return environment


def _figures(charts: Mapping[str, Chart]) -> dict[str, dict[str, Any]]:
    if renderer.why_unavailable():
        return {}
    return {name: _figure(chart) for name, chart in charts.items()}


def _figure(chart: Chart) -> dict[str, Any]:
    """The SVG has its natural width where the style sheet can scale from it."""
    svg = re.sub(r' width="(\d+)"', r' style="--width:\1px"\g<0>', as_svg(chart), count=1)
    height = re.search(r' height="(\d+)"', svg)
    tall = height is not None and int(height[1]) > _TALL_FIGURE
    return {"svg": Markup(svg), "caption": chart.caption, "tall": tall}


def _style(name: str) -> str:
    return (files(__package__) / "styles" / name).read_text("utf-8")


def _modules() -> dict[str, str]:
    """An import map that holds each module's source, so that the script needs no bundler."""
    sources = sorted((files(__package__) / "script").iterdir(), key=lambda file: file.name)
    return {
        f"page/{file.name}": f"data:text/javascript;base64,{_base64(file.read_bytes())}"
        for file in sources
    }


def _packed(data: Mapping[str, Any]) -> str:
    text = json.dumps(data, allow_nan=False, separators=(",", ":"))
    return _base64(gzip.compress(text.encode(), compresslevel=4, mtime=0))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode("ascii")
