"""Every chart of a result, and its rendering as SVG, PDF and PNG."""

import warnings
from collections.abc import Callable, Iterable, Mapping

from ranklens.errors import OutputWarning
from ranklens.report.blocks import Block, Figure, flattened
from ranklens.report.charts import fonts, renderer
from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.style import Chart
from ranklens.report.contents import of_the_ranking, parts_of
from ranklens.report.naming import for_people
from ranklens.results import RankingRecord
from ranklens.sections.measurements.show import figures as figures_of_measurements
from ranklens.text import phrases

_PNG_DOTS_PER_INCH = 300


def charts_of(result: RankingRecord) -> dict[str, Chart]:
    """Those that apply, by file name."""
    return charts_in(block for blocks in _blocks_by_part(result).values() for block in blocks)


def _blocks_by_part(result: RankingRecord) -> dict[str, list[Block]]:
    measured = figures_of_measurements(result) if result.metrics else []
    of_sections = {part.name: part.blocks for part in parts_of(result)}
    return {"ranking": [*measured, *of_the_ranking(result)[1]], **of_sections}


def charts_in(blocks: Iterable[Block]) -> dict[str, Chart]:
    figures = {each.name: each for each in flattened(blocks) if isinstance(each, Figure)}
    return {name: chart for name, figure in figures.items() if (chart := figure.draw())}


def drawing_ahead(begin: Callable[[str], object]) -> Callable[[RankingRecord], None]:
    """A function that is shown an audit as it grows, and begins the charts of each new part."""
    begun: set[str] = set()

    def draw(so_far: RankingRecord) -> None:
        with for_people(so_far) as shown:
            for name, blocks in _blocks_by_part(shown).items():
                if name not in begun:
                    begun.add(name)
                    for chart in charts_in(blocks).values():
                        begin(fonts.as_measured(chart))

    return draw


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
