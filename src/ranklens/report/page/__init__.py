"""The report as one HTML file, which needs no network and reads without its script."""

from ranklens.report.page.document import as_fragment, as_html, of_document

__all__ = ["as_fragment", "as_html", "of_document"]
