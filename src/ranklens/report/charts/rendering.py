"""Every chart of a result, and its rendering as SVG, PDF and PNG."""

import warnings
from collections.abc import Iterable, Mapping

from ranklens.report.blocks import Block, Figure, flattened
from ranklens.report.charts import fonts, renderer
from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.style import Chart
from ranklens.report.contents import of_the_ranking, parts_of
from ranklens.report.notices import OutputWarning
from ranklens.results import RankingRecord
from ranklens.sections.measurements.show import figures as figures_of_measurements
from ranklens.text import phrases

_PNG_DOTS_PER_INCH = 300


def charts_of(result: RankingRecord, blocks: Iterable[Block] | None = None) -> dict[str, Chart]:
    """Those that apply, by file name. `blocks` are all of the result's, if they are at hand."""
    if blocks is None:
        of_sections = (block for part in parts_of(result) for block in part.blocks)
        blocks = [*of_the_ranking(result)[1], *of_sections]
    measured = figures_of_measurements(result) if result.metrics else []
    return charts_in([*measured, *blocks])


def charts_in(blocks: Iterable[Block]) -> dict[str, Chart]:
    figures = {each.name: each for each in flattened(blocks) if isinstance(each, Figure)}
    return {name: figure.chart for name, figure in figures.items() if figure.chart}


def figure_files(charts: Mapping[str, Chart]) -> dict[str, bytes]:
    """Warns if this machine's fonts lack some of the labels' characters."""
    files = {}
    lacking: set[str] = set()
    for name, chart in charts.items():
        svg = drawn = as_svg(chart)
        if characters := fonts.undrawable(svg):
            drawn = as_svg(fonts.with_spelt_out(chart, characters))
            lacking.update(characters)
        files[f"{name}.svg"] = svg.encode()
        files[f"{name}.pdf"] = renderer.to_pdf(drawn)
        files[f"{name}.png"] = renderer.to_png(drawn, _PNG_DOTS_PER_INCH)
    captions = (f"{name}: {phrases.printable(chart.caption)}\n" for name, chart in charts.items())
    files["captions.txt"] = "".join(captions).encode()
    if listed := phrases.printable(phrases.listing(sorted(lacking), 6)):
        warnings.warn(
            f"No outline font here has {listed}, so the PDF and PNG "
            "figures spell such characters out. The SVG figures keep them. Install a font that "
            "has them, such as one of the Noto family.",
            OutputWarning,
            stacklevel=6,
        )
    return files
