"""The table as LaTeX or Markdown, which fill at most a page, or as CSV, which holds everything."""

from dataclasses import replace

import polars as pl

from ranklens.report import latex, spreadsheets, views
from ranklens.report.exports import markdown_grid, markdown_text
from ranklens.report.failures import MARK
from ranklens.report.lettering import in_place
from ranklens.report.paper.comparisons import Comparison, by_group, by_metric, overall
from ranklens.report.paper.layout import Cell, PaperTable, layout_of
from ranklens.report.paper.ratings import layout_of_ratings
from ranklens.report.selection import aim, is_bounded
from ranklens.results import RankingRecord


def _layout(result: RankingRecord, inseparable_are: str) -> PaperTable:
    return (layout_of_ratings if result.kind == "votes" else layout_of)(result, inseparable_are)


def as_latex(result: RankingRecord) -> str:
    layout = _layout(result, "underlined")
    n = len(layout.columns)
    has_errors = any(cell.error for _, cells in layout.blocks[0].rows for cell in cells)
    header = [layout.corner, *latex.headings(layout.columns, 17 if has_errors else 12)]
    body = [latex.row(header)]
    for block in layout.blocks:
        body.append(latex.MIDRULE)
        if block.heading:
            heading = latex.latex_text(block.heading)
            body.append(latex.row([rf"\multicolumn{{{n + 1}}}{{l}}{{\itshape {heading}}}"]))
        labels = latex.row_labels((label for label, _ in block.rows), 28 if has_errors else 64)
        for label, (_, cells) in zip(labels, block.rows, strict=True):
            body.append(latex.row([label, *map(_latex_cell, cells)]))
    return latex.floating_table("results", layout.caption, "l" + "r" * n, body)


def _latex_cell(cell: Cell) -> str:
    text = latex.number(cell.value)
    if cell.entry.best:
        text = rf"\textbf{{{text}}}"
    elif cell.entry.inseparable:
        text = rf"\underline{{{text}}}"
    if cell.entry.failed:
        text = rf"\textsuperscript{{\dag}}{text}"
    error = latex.latex_text(cell.error).replace(" ", "")
    return rf"{text}\,{{\scriptsize {error}}}" if error else text


def as_markdown(result: RankingRecord) -> str:
    layout = _layout(result, "in italics")

    def label(text: str) -> str:
        return markdown_text(in_place(text))

    header, rows = [layout.corner, *map(label, layout.columns)], []
    for block in layout.blocks:
        if block.heading:
            rows.append([f"**{label(block.heading.strip())}**", *[""] * len(layout.columns)])
        rows += [[label(name), *map(_markdown_cell, cells)] for name, cells in block.rows]
    return markdown_grid(header, rows, (0,), layout.caption) + "\n"


def _markdown_cell(cell: Cell) -> str:
    emphasis = "**" if cell.entry.best else "*" if cell.entry.inseparable else ""
    return f"{emphasis}{cell.value}{emphasis} {cell.error}".strip() + MARK * cell.entry.failed


def as_csv(result: RankingRecord) -> str:
    """Numbers in full. The marks of the other formats are columns that list methods."""
    if result.ratings is not None:
        return spreadsheets.as_csv(result.ratings)
    methods = result.ranking["method"].to_list()
    means = [replace(each, measure=f"group mean of {each.measure}") for each in by_group(result)]
    comparisons = [*by_metric(result, list(result.scenario_weights)), *means, overall(result)]
    with_errors = methods if any(each.spread for each in comparisons) else []
    header = ["scenario", "metric", "better", *methods, *(f"{m} error" for m in with_errors)]
    header += ["error", "best", "not_separable", "incomplete", "tested"]
    rows: list[list[object]] = [[*header]]
    lacking = views.incomplete_marks(result)
    for each in comparisons:
        entries = [each.entries[method] for method in methods]
        best = [method for method in methods if each.entries[method].best]
        inseparable = [m for m in methods if each.entries[m].inseparable and m not in best]
        failed = [method for method in methods if each.entries[method].failed]
        incomplete = list(lacking) if each is comparisons[-1] else failed
        row: list[object] = [each.label, each.measure, _better(each)]
        row += [entry.value for entry in entries]
        row += [entry.error for entry in entries if with_errors]
        marks = ("; ".join(names) or None for names in (best, inseparable, incomplete))
        rows.append([*row, each.spread, *marks, "yes" if each.tested else "no"])
    texts = [[None if cell is None else str(cell) for cell in row] for row in rows]
    frame = pl.DataFrame(texts, orient="row", infer_schema_length=None)
    return spreadsheets.as_csv(frame, header=False)


def _better(comparison: Comparison) -> str | float:
    measure = comparison.better
    if isinstance(measure, str):
        return measure
    return aim(measure) if is_bounded(measure) else measure.better
