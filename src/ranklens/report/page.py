"""The report: one HTML file that needs no network."""

import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ranklens import phrases
from ranklens.report import page_tables, views
from ranklens.report.charts import Chart, as_svg, charts_of, method_colours
from ranklens.results import AuditRecord, RankingRecord

_MOST_ROWS = 30


def _shown(value: object) -> object:
    return phrases.printable(value) if type(value) is str else value


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("ranklens.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    return environment.get_template(name)


def _asset(name: str) -> Markup:
    return Markup((files("ranklens.report") / "templates" / name).read_text("utf-8"))


def _figure(chart: Chart) -> Markup:
    """The SVG, with its natural width where the style sheet can scale from it."""
    return Markup(re.sub(r' width="(\d+)"', r' style="--width:\1px"\g<0>', as_svg(chart), count=1))


def as_html(result: RankingRecord) -> str:
    audit = result if isinstance(result, AuditRecord) else None
    colours = method_colours(result)
    sliders = audit.sliders if audit else None
    return template("report.html").render(
        result=result,
        verdict=audit.verdict if audit else None,
        sections=views.sections(result),
        sample_sets=next(iter(views.rank_sets(result).values()), None),
        size=views.size_text(result),
        section_titles=views.SECTION_TITLES,
        check_titles=views.CHECK_TITLES,
        colours=colours,
        figures={
            name: (_figure(chart), chart.caption) for name, chart in charts_of(result).items()
        },
        tables={
            "ranking": views.ranking_view(result, _MOST_ROWS),
            "scenarios": views.scenario_view(result, 200, 10),
            **page_tables.detail_views(result, _MOST_ROWS),
        },
        sliders=sliders
        and sliders.to_dict()
        | {"ties": result.recipe["ties"], "colours": [colours[m] for m in sliders.methods]},
        style=_asset("report.css"),
        script=_asset("sliders.js"),
    )
