"""LaTeX, in which users' text stays text, and the ranking as a table."""

import re
import unicodedata

from ranklens.phrases import printable
from ranklens.report import views
from ranklens.results import RankingRecord

_PAGE_OF_ROWS = 40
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


def _escaped(character: str) -> str:
    if character in _LATEX or character <= "ÿ":
        return _LATEX.get(character, character)
    return rf"\orcode{{{character}}}{{{ord(character):04X}}}"


def floating_table(packages: str, caption: str, body: list[str]) -> str:
    lines = [rf"  \caption{{{latex_text(caption)}}}", r"  \centering\small", *body]
    if any(r"\orcode" in line for line in lines):
        lines.insert(0, _OR_CODE_POINT)
    needs = rf"% Needs \usepackage{{{packages}}}"
    return "\n".join([needs, r"\begin{table}", *lines, r"\end{table}", ""])


def row(cells: list[str]) -> str:
    return "    " + " & ".join(cells) + r" \\"


def number(text: str) -> str:
    return re.sub(r"^-", "$-$", latex_text(text))


def latex_text(text: str) -> str:
    # Braces keep a typed -- from becoming a dash.
    parts = re.split(r"(?<=-)(?=-)", unicodedata.normalize("NFC", printable(text)))
    return "{}".join("".join(map(_escaped, part)) for part in parts)


def as_latex(result: RankingRecord) -> str:
    view = views.ranking_view(result, _PAGE_OF_ROWS)
    longest = max(len(cells[1]) for cells in view.rows)
    # A long name gets a column that wraps, and may break after any separator.
    method = (
        "l"
        if longest <= 50 - 8 * len(view.header[2:])
        else rf"p{{{0.78 - 0.13 * len(view.header[2:]):.2f}\linewidth}}"
    )

    def cell(index: int, text: str) -> str:
        if index not in view.text:
            return number(text)
        if method == "l":
            return latex_text(text)
        return r"\raggedright " + r"\allowbreak{}".join(
            map(latex_text, re.findall(r".{0,13}?(?:[_./ ]|$)|.{14}", text, re.S))
        )

    header = [
        r"\shortstack[r]{" + latex_text(title).replace(" (", r"\\(") + "}"
        if " (" in title
        else latex_text(title)
        for title in view.header
    ]
    body = [
        rf"  \begin{{tabular}}{{r{method}{'r' * (len(view.header) - 2)}}}",
        r"    \toprule",
        row(header),
        r"    \midrule",
        *(row([cell(index, text) for index, text in enumerate(cells)]) for cells in view.rows),
        r"    \bottomrule",
        r"  \end{tabular}",
    ]
    return floating_table("booktabs", " ".join([*result.recipe_words, view.note]), body)
