"""Every chart of a result, and its rendering as SVG, PDF and PNG."""

from collections.abc import Iterator
from threading import Thread

import vl_convert

from ranklens.report.charts import sensitivity, standings
from ranklens.report.charts.critical_difference import critical_difference_chart
from ranklens.report.charts.style import Chart, layer
from ranklens.results import AuditRecord, RankingRecord

_PNG_DOTS_PER_INCH = 300


def charts_of(result: RankingRecord) -> dict[str, Chart]:
    """Those that apply, by file name."""
    charts = {
        "ranking": standings.ranking_chart(result),
        "scenarios": standings.scenario_chart(result),
        "metrics": standings.metric_chart(result),
    }
    if isinstance(result, AuditRecord):
        for noun in ("scenario", "metric") if result.weights else ():
            flips = getattr(result.weights, noun)
            charts[f"{noun}_tipping"] = sensitivity.tipping_chart(result, flips, noun)
            charts[f"{noun}_acceptability"] = sensitivity.acceptability_chart(flips, noun)
        charts["specification_curve"] = sensitivity.specification_chart(result)
        charts["score_vs_rank"] = standings.slope_chart(result)
        if result.variance:
            charts["variance_overall"] = sensitivity.shares_chart(
                result.variance.overall, "What moves the final ranking."
            )
            charts["variance_by_scenario"] = sensitivity.shares_chart(
                result.variance.by_scenario,
                "A narrower question: what moves the ranking within single scenarios, when "
                "only the metric weights and their rule vary.",
            )
        charts["critical_difference"] = critical_difference_chart(result)
    return {name: chart for name, chart in charts.items() if chart}


def as_svg(chart: Chart) -> str:
    return vl_convert.vegalite_to_svg(chart.spec, allowed_base_urls=[])


def figure_files(result: RankingRecord) -> Iterator[tuple[str, bytes]]:
    charts = charts_of(result)
    for name, chart in charts.items():
        svg = as_svg(chart)
        yield f"{name}.svg", svg.encode()
        yield f"{name}.pdf", vl_convert.svg_to_pdf(svg)
        yield f"{name}.png", vl_convert.svg_to_png(svg, ppi=_PNG_DOTS_PER_INCH)
    yield (
        "captions.txt",
        "".join(f"{name}: {chart.caption}\n" for name, chart in charts.items()).encode(),
    )


def warm_up() -> Thread:
    """Start the renderer, which takes about a second, while other work goes on."""
    trial = Chart("", layer([{}], "text", {}, text="a"))
    thread = Thread(target=as_svg, args=(trial,))
    thread.start()
    return thread
