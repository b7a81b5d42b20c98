"""LaTeX, in which users' text stays text, and the ranking as a table."""

import re
import unicodedata
from collections.abc import Iterable

from ranklens.report import summaries, views
from ranklens.report.exports import PAGE_OF_ROWS
from ranklens.report.lettering import wrapped
from ranklens.results import RankingRecord
from ranklens.text import phrases

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
    "–": "--",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "−": "$-$",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "\u200e": "",
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After a line break, [ and * would be read as its arguments.
    **{character: f"{{{character}}}" for character in "[]*"},
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower().replace('lamda', 'lambda')}$"
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].title().replace('Lamda', 'Lambda')}$"
        for letter in "ΓΔΘΛΞΠΣΦΨΩ"
    },
}
# pdfLaTeX stops at a character that it does not know, so it is given the code point instead.
_OR_CODE_POINT = (
    r"  \def\orcode#1#2{\ifdefined\Umathchar#1\else"
    r"\ifcsname u8:\detokenize{#1}\endcsname#1\else{[#2]}\fi\fi}"
)
# The table is set in a box, which shrinks only if it is too wide, or leaves the caption no room.
_SHRINK_TO_FIT = [
    r"  \providecommand{\resizebox}[3]{#3}",
    r"  \ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi",
    r"  \ifdim\ht0>0.75\textheight \sbox0{\resizebox{!}{0.75\textheight}{\usebox0}}\fi",
    r"  \usebox0",
]
MIDRULE = r"    \midrule"


def _escaped(character: str) -> str:
    if character in _LATEX or character <= "ÿ":
        return _LATEX.get(character, character)
    return rf"\orcode{{{character}}}{{{ord(character):04X}}}"


def floating_table(name: str, caption: str, columns: str, rows: list[str]) -> str:
    lines = [
        rf"  \caption{{{latex_text(caption)}}}",
        rf"  \label{{tab:{name}}}",
        r"  \centering\small\setlength{\tabcolsep}{4pt}\smallskip",
        rf"  \sbox0{{\begin{{tabular}}[b]{{{columns}}}",
        r"    \toprule",
        *rows,
        r"    \bottomrule",
        r"  \end{tabular}}",
        *_SHRINK_TO_FIT,
    ]
    if any(r"\orcode" in line for line in lines):
        lines.insert(0, _OR_CODE_POINT)
    needs = r"% Needs \usepackage{booktabs}, and \usepackage{graphicx} to shrink to the page"
    return "\n".join([needs, r"\begin{table}", *lines, r"\end{table}", ""])


def headings(labels: Iterable[str], width: int) -> list[str]:
    """For columns of numbers. Their last lines are level."""
    return _stacked(labels, width, "[b]{@{}r@{}}")


def row_labels(labels: Iterable[str], width: int) -> list[str]:
    """The rest of each row stands beside the label's first line."""
    return _stacked(labels, width, "[t]{@{}l@{}}")


def _stacked(labels: Iterable[str], width: int, alignment: str) -> list[str]:
    """Each label as a cell, in several lines if it is wider than this."""
    cells = []
    for lines in wrapped(labels, width):
        text = r"\\".join(map(latex_text, lines))
        box = rf"\begin{{tabular}}{alignment}{text}\end{{tabular}}"
        cells.append(text if len(lines) == 1 else box)
    return cells


def row(cells: list[str]) -> str:
    return "    " + " & ".join(cells) + r" \\"


def number(text: str) -> str:
    return re.sub(r"^-", "$-$", latex_text(text))


def latex_text(text: str) -> str:
    # Braces keep a typed -- from becoming a dash.
    parts = re.split(r"(?<=-)(?=-)", unicodedata.normalize("NFC", phrases.printable(text)))
    return "{}".join("".join(map(_escaped, part)) for part in parts)


def as_latex(result: RankingRecord) -> str:
    view = summaries.ranking_view(result, PAGE_OF_ROWS)
    # Many rows shrink the table anyway, and then long names have room on one line.
    width = 64 if len(view.rows) > PAGE_OF_ROWS // 2 else max(18, 50 - 8 * len(view.header[2:]))
    methods = row_labels((cells[1] for cells in view.rows), width)
    body = [row([*view.header[:2], *headings(view.header[2:], 12)]), MIDRULE]
    for method, (rank, _, *others) in zip(methods, view.rows, strict=True):
        body.append(row([number(rank), method, *map(number, others)]))
    return floating_table(
        "ranking", _caption(result, view), "rl" + "r" * len(view.header[2:]), body
    )


def _caption(result: RankingRecord, view: views.View) -> str:
    if result.kind == "votes":
        return " ".join(
            [f"Ratings from {views.size_text(result)}.", *result.recipe_words, view.note]
        )
    methods = phrases.count(result.shape.methods, "method")
    scenarios = phrases.count(result.shape.scenarios, "scenario")
    parts = [f"The ranking of {methods} over {scenarios}.", *result.recipe_words, view.note]
    if views.incomplete_marks(result).keys() & {cells[1] for cells in view.rows}:
        parts.append("Results says how many results a method has, or how many runs it lacks.")
    return " ".join(parts)
