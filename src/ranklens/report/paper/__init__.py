"""The table of methods by scenarios that a paper prints."""

from ranklens.report.paper.formats import as_csv, as_latex, as_markdown

__all__ = ["as_csv", "as_latex", "as_markdown"]
