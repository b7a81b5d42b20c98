"""Every chart of a result, and its rendering as SVG, PDF and PNG."""

import warnings

import vl_convert

from ranklens.report import views
from ranklens.report.charts import fonts, grids, standings
from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.style import Chart
from ranklens.report.notices import OutputWarning
from ranklens.results import AuditRecord, RankingRecord
from ranklens.sections.choices.charts import specification_chart
from ranklens.sections.measurements.charts import estimates_chart, nested_loop_chart
from ranklens.sections.runs.charts import aggregates_chart, profile_chart
from ranklens.sections.score_vs_rank.charts import slope_chart
from ranklens.sections.significance.charts import critical_difference_chart
from ranklens.sections.variance.charts import shares_chart
from ranklens.sections.weights.charts import acceptability_chart, tipping_chart
from ranklens.text import phrases

_PNG_DOTS_PER_INCH = 300


def charts_of(result: RankingRecord) -> dict[str, Chart]:
    """Those that apply, by file name."""
    charts = {
        "ranking": standings.ranking_chart(result),
        "scenarios": grids.scenario_chart(result),
        "groups": grids.group_chart(result),
        "metrics": grids.metric_chart(result),
        "nested_loop": nested_loop_chart(result),
        "estimates": estimates_chart(result),
    }
    if isinstance(result, AuditRecord):
        for axis, flips in result.weights.by_axis().items() if result.weights else ():
            noun = views.AXIS_NOUNS[axis]
            charts[f"{axis}_tipping"] = tipping_chart(result, flips, noun)
            charts[f"{axis}_acceptability"] = acceptability_chart(flips, noun)
        charts["specification_curve"] = specification_chart(result)
        charts["score_vs_rank"] = slope_chart(result)
        if result.variance:
            charts["variance_overall"] = shares_chart(
                result.variance.overall, "What moves the final ranking."
            )
            charts["variance_by_scenario"] = shares_chart(
                result.variance.by_scenario,
                "A narrower question: what moves the ranking within single scenarios, when "
                "only the metric weights and their rule vary.",
            )
        charts["critical_difference"] = critical_difference_chart(result)
        if result.runs:
            charts["run_aggregates"] = aggregates_chart(result, result.runs)
            charts["performance_profile"] = profile_chart(result, result.runs)
    return {name: chart for name, chart in charts.items() if chart}


def figure_files(result: RankingRecord) -> dict[str, bytes]:
    """Warns if this machine's fonts lack some of the labels' characters."""
    charts, files = charts_of(result), {}
    lacking: set[str] = set()
    for name, chart in charts.items():
        svg = drawn = as_svg(chart)
        if characters := fonts.undrawable(svg):
            drawn = as_svg(fonts.with_spelt_out(chart, characters))
            lacking.update(characters)
        files[f"{name}.svg"] = svg.encode()
        files[f"{name}.pdf"] = vl_convert.svg_to_pdf(drawn)
        files[f"{name}.png"] = vl_convert.svg_to_png(drawn, ppi=_PNG_DOTS_PER_INCH)
    captions = (f"{name}: {phrases.printable(chart.caption)}\n" for name, chart in charts.items())
    files["captions.txt"] = "".join(captions).encode()
    if lacking:
        warnings.warn(
            f"No outline font here has {phrases.listing(sorted(lacking), 6)}, so the PDF and PNG "
            "figures spell such characters out. The SVG figures keep them. Install a font that "
            "has them, such as one of the Noto family.",
            OutputWarning,
            stacklevel=5,
        )
    return files
