"""One audit under awkward labels in every output, read back as a person or a program would."""

import io
import json
import re
import tempfile
from dataclasses import dataclass
from functools import cache
from html import unescape
from pathlib import Path
from unittest import mock

import pytest
from markdown_it import MarkdownIt

from ranklens.report import console, terminal
from ranklens.report.charts.rendering import charts_of
from ranklens.report.naming import for_people
from ranklens.text.mentions import spelt_by

from laws.arenas import draw_arena
from laws.boards import SEEDS, draw_board, refused

# Each audit is shown in every output, so these laws take fewer boards than the others.
FEWER_SEEDS = SEEDS[: len(SEEDS) // 2]
FENCE, SETTING = "\u200e", "⚙"
_PROMPT = "please write a long and careful answer about {} in the style of a good encyclopedia"
# For each kind, the label of the method and of the scenario with this index.
LABELS = {
    "long": (
        "boosted trees with 500 estimators, depth {}, and early stopping on validation loss".format,
        lambda n: _PROMPT.format(f"topic {n}"),
    ),
    "alike": (lambda n: "resnet" + "5" * (n + 1), lambda n: f"{'x' * 70}{n}y"),
    "numeric": (lambda n: f"1{n}7.0", lambda n: f"{n + 1}.333333333333333"),
    "right to left": (lambda n: f"שיטה {n}", lambda n: f"بيانات ({n})"),
    "markup": (lambda n: f"<b>*m{n}*</b> | [red]&amp;", lambda n: f"`s{n}` $_\\ {{0}} [x](y)"),
}


@dataclass(frozen=True)
class Outputs:
    kind: str
    # Of the methods, and of the scenarios or the prompts and topics.
    labels: list
    audit: object
    stored: dict
    terminal: str
    # These three are HTML.
    markdown: str
    paper_table: str
    page: str
    charts: dict

    @property
    def methods(self):
        return [row["method"] for row in self.stored["ranking"]]

    def tidied(self, text):
        """Three digits tell the numeric scenarios apart. A quoted one stays as typed."""
        ranked = self.stored["scenario_weights"]
        return re.sub(r"(?<![\d'])\d+\.3{15}", lambda x: x[0][:4] if x[0] in ranked else x[0], text)

    def texts(self):
        """What people read, by output."""
        pages = {"markdown": self.markdown, "page": self.page}
        return {"terminal": self.terminal} | {name: text_of(html) for name, html in pages.items()}


def outputs_of(seed, study="table"):
    if (found := _outputs_of(seed, study)) is None:
        pytest.skip("ranklens refuses this board, or asks about it")
    return found


@cache
def _outputs_of(seed, study):
    kind = list(LABELS)[seed % len(LABELS)]
    if study == "votes":
        board = draw_arena(seed)
        others = [*map(str, range(board.votes["prompt"].max() + 1)), "code", "prose"]
    else:
        board = draw_board(seed)
        others = board.scenarios
    method, scenario = LABELS[kind]
    names = {old: method(at) for at, old in enumerate(board.methods)}
    names |= {old: scenario(at) for at, old in enumerate(others)}
    with spelt_by(lambda name, _: SETTING + name):
        audit = board.renamed(names).run()
    if audit is None or refused(audit):
        return None
    screen = io.StringIO()
    wide = console.new_console(file=screen)
    wide.width = 4000
    terminal.print_to(wide, audit, details=True)
    # Drawing is slow, so the charts are read from their specifications.
    undrawn = mock.patch("ranklens.report.page.document.as_svg", return_value="<svg></svg>")
    with tempfile.TemporaryDirectory() as folder, undrawn:
        *files, paper = (Path(folder, name) for name in ("a.json", "a.md", "a.html", "paper.md"))
        audit.save(*files, paper_table=paper)
        stored, markdown, page, paper = (path.read_text("utf-8") for path in (*files, paper))
    with for_people(audit) as shown:
        charts = charts_of(shown)
    as_html = MarkdownIt("commonmark").enable("table").render
    # The plan is for a program, and holds the labels as they are.
    unread = r'<(script|style|pre)\b.*?</\1>|<wbr>|\s(href|title|aria-label)="[^"]*"'
    markdown, paper, page = (
        re.sub(unread, "", html, flags=re.DOTALL)
        for html in (as_html(markdown), as_html(paper), page)
    )
    stored = json.loads(stored)
    labels = [row["method"] for row in stored["ranking"]]
    labels += [names[x] for x in others] if study == "votes" else stored["scenario_weights"]
    return Outputs(kind, labels, audit, stored, screen.getvalue(), markdown, paper, page, charts)


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html)).replace(FENCE, "")


def tables_in(html):
    """Each as rows of cells, which are still HTML."""
    return [
        [
            re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL)
            for row in re.findall("<tr.*?</tr>", table, re.DOTALL)
        ]
        for table in re.findall("<table.*?</table>", html, re.DOTALL)
    ]


def table_with(html, *first_titles):
    """The first table whose header begins so, as rows that map each title to a cell's text."""
    for table in tables_in(html):
        header, *rows = ([text_of(cell).strip() for cell in row] for row in table)
        if tuple(header[: len(first_titles)]) == first_titles:
            return [dict(zip(header, row, strict=True)) for row in rows]
    raise AssertionError(f"No table begins with {first_titles}")


def paper_cells(outputs):
    """The paper table's cells as HTML, by heading of a block, label and method."""
    (header, *rows) = tables_in(outputs.paper_table)[0]
    corner, *columns = map(text_of, header)
    cells, heading = {}, ""
    for label, *row in rows:
        if not any(row):
            heading = text_of(label)
        for column, cell in zip(columns, row, strict=True):
            place = (column, text_of(label)) if corner == "Method" else (text_of(label), column)
            cells[heading, *place] = cell
    return cells


def sentences_in(part):
    """Every text of a stored audit that is a sentence, with its parts."""
    if not isinstance(part, dict):
        return
    for each in part.get("sentences", ()):
        yield each["text"], each["parts"]
    for each in part.get("findings", ()):
        yield each["message"].removesuffix(each["remedy"]).rstrip(), each["parts"]
    checks = [row["text"] for row in part.get("checks", ())]
    others = [part.get("headline"), part.get("where_it_loses"), *part.get("recipe_words", ())]
    for text in filter(None, [*others, *checks]):
        yield text, part["text_parts"].get(text, [])
    for name, inner in part.items():
        if name != "manifest":
            yield from sentences_in(inner)
