"""Charts as Vega-Lite definitions, which the page and the figure files share."""

from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.rendering import charts_of, figure_files
from ranklens.report.charts.style import Chart, method_colours

__all__ = ["Chart", "as_svg", "charts_of", "figure_files", "method_colours"]
