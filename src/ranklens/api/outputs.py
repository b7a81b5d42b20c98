"""The outputs of a ranking or an audit, and those of a diff."""

from collections.abc import Callable
from html import escape
from typing import TypeVar

from ranklens.records.columns import as_json
from ranklens.releases.result import DiffRecord
from ranklens.releases.show import document
from ranklens.report import documents, exports, latex, page, paper, spreadsheets, terminal
from ranklens.report.brief import as_brief
from ranklens.report.charts import rendering
from ranklens.report.naming import for_people
from ranklens.report.outputs import Outputs
from ranklens.report.summaries import ranking_view
from ranklens.results import AuditRecord, RankingRecord
from ranklens.text.parts import named_by

Written = TypeVar("Written")


def _for_people(write: Callable[[RankingRecord], Written]) -> Callable[[RankingRecord], Written]:
    def written(result: RankingRecord) -> Written:
        with for_people(result) as shown:
            return write(shown)

    return written


def _in_a_frame(html: str, title: str) -> str:
    """A frame keeps the page's styles and script apart from the notebook's."""
    style = "width:100%;height:640px;border:0"
    return f'<iframe title="{title}" style="{style}" srcdoc="{escape(html)}"></iframe>'


def _in_a_notebook(result: RankingRecord) -> str:
    if isinstance(result, AuditRecord):
        return _in_a_frame(page.as_html(result), "ranklens audit")
    return page.as_fragment(result, {"ranking": ranking_view(result, 30)})


def _figures(result: RankingRecord) -> dict[str, bytes]:
    with for_people(result) as shown:
        return rendering.figure_files(rendering.charts_of(shown))


def _figures_of_diff(diff: DiffRecord) -> dict[str, bytes]:
    shown = document(diff)
    with named_by(shown.names):
        return rendering.figure_files(rendering.charts_in(shown.blocks))


OF_RANKINGS = Outputs[RankingRecord](
    reports={
        ".html": page.as_html,
        ".json": as_json,
        ".md": _for_people(exports.as_markdown),
        ".tex": _for_people(latex.as_latex),
        ".csv": lambda result: spreadsheets.as_csv(spreadsheets.marked_ranking(result)),
    },
    paper_tables={
        ".tex": _for_people(paper.as_latex),
        ".md": _for_people(paper.as_markdown),
        ".csv": paper.as_csv,
    },
    tables=spreadsheets.table_files,
    figures=_figures,
    brief=_for_people(as_brief),
    print_to=terminal.print_to,
    in_a_notebook=_in_a_notebook,
    inputs=lambda result: result.manifest.inputs if isinstance(result, AuditRecord) else (),
)

OF_DIFFS = Outputs[DiffRecord](
    reports={
        ".html": lambda diff: page.of_document(document(diff)),
        ".json": as_json,
        ".md": lambda diff: documents.as_markdown(document(diff)),
        ".csv": lambda diff: spreadsheets.as_csv(diff.moves),
    },
    paper_tables={},
    tables=lambda diff: spreadsheets.csv_files(diff.tables()),
    figures=_figures_of_diff,
    brief=lambda diff: documents.as_brief(document(diff)),
    print_to=lambda console, diff, **how: documents.print_to(console, document(diff), **how),
    in_a_notebook=lambda diff: _in_a_frame(page.of_document(document(diff)), "ranklens diff"),
    inputs=lambda diff: (*diff.old.inputs, *diff.new.inputs),
)
