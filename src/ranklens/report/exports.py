"""Markdown, LaTeX and TOML, in each of which users' text stays text."""

import re
import unicodedata
from collections.abc import Iterator

from ranklens.phrases import printable
from ranklens.plan.writing import as_toml
from ranklens.report import views
from ranklens.results import AuditRecord, RankingRecord

_PAGE_OF_ROWS = 40
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$#@^{}]|^[-+=]|:(?=\S)|(?<=www)\.|(?<=\d)[.)](?= )")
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


def plan_toml(result: RankingRecord) -> str | None:
    """The plan that repeats an audit, or None if the result stores none."""
    plan = result.manifest.plan if isinstance(result, AuditRecord) else None
    if plan is None:
        return None
    where = "Paths start from this file's folder."
    if "files" not in plan.get("data", {}):
        where = "The results came from Python, so name their files under [data]."
    return f"# Repeat the audit with `ranklens audit` and this file.\n# {where}\n{as_toml(plan)}"


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(lambda found: "\\" + found[0], printable(text))


def _markdown_table(view: views.View) -> str:
    rule = [":--" if index in view.text else "--:" for index in range(len(view.header))]
    header, *rows = ([markdown_text(cell) for cell in row] for row in (view.header, *view.rows))
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([*lines, "", markdown_text(view.note)]).rstrip()


def _markdown_list(title: str, items: list[str] | tuple[str, ...]) -> Iterator[str]:
    if items:
        yield f"## {title}"
        yield "\n".join(f"- {markdown_text(item)}" for item in items)


def as_markdown(result: RankingRecord) -> str:
    audit = result if isinstance(result, AuditRecord) else None
    verdict = audit.verdict if audit else None
    blocks = [
        f"# {markdown_text(result.title or 'Ranking audit')}",
        markdown_text(verdict.text if verdict else " ".join(result.said("ranking"))),
    ]
    if verdict:
        rows = [
            (views.CHECK_TITLES.get(name, name), status.replace("_", " "), text)
            for name, status, text in verdict.checks.select("id", "status", "text").iter_rows()
        ]
        blocks.append(_markdown_table(views.View(("Check", "Result", "Why"), rows, (0, 1, 2))))
    blocks += ["## Ranking", _markdown_table(views.ranking_view(result, _PAGE_OF_ROWS))]
    blocks += ["## Scenarios", _markdown_table(views.scenario_view(result, _PAGE_OF_ROWS, 8))]
    for name, part in views.sections(result).items():
        blocks += _markdown_list(views.SECTION_TITLES[name], part.statements)
    blocks += _markdown_list("What was done", (*result.reading, *result.recipe_words))
    if result.rationale:
        blocks += ["## Rationale", markdown_text(" ".join(result.rationale.split()))]
    blocks += _markdown_list(
        "Findings", [f"{f.severity.title()}: {f.message}" for f in result.findings]
    )
    if audit:
        blocks += _markdown_list("Manifest", [f"{k}: {v}" for k, v in views.manifest_rows(audit)])
    return "\n\n".join(blocks) + "\n"


def latex_text(text: str) -> str:
    # Braces keep a typed -- from becoming a dash.
    parts = re.split(r"(?<=-)(?=-)", printable(text))
    return "{}".join("".join(_LATEX.get(c, c) for c in part) for part in parts)


def as_latex(result: RankingRecord) -> str:
    view = views.ranking_view(result, _PAGE_OF_ROWS)
    longest = max(len(row[1]) for row in view.rows)
    # A long name gets a column that wraps, and may break after any separator.
    method = (
        "l"
        if longest <= 50 - 8 * len(view.header[2:])
        else rf"p{{{0.78 - 0.13 * len(view.header[2:]):.2f}\linewidth}}"
    )

    def cell(index: int, text: str) -> str:
        if index not in view.text:
            return re.sub(r"^-", "$-$", latex_text(text))
        if method == "l":
            return latex_text(text)
        return r"\raggedright " + r"\allowbreak{}".join(
            map(latex_text, re.findall(r".{0,13}?(?:[_./ ]|$)|.{14}", text, re.S))
        )

    def line(cells: list[str]) -> str:
        return "    " + " & ".join(cells) + r" \\"

    header = [
        r"\shortstack[r]{" + latex_text(title).replace(" (", r"\\(") + "}"
        if " (" in title
        else title
        for title in view.header
    ]
    caption = latex_text(" ".join([*result.recipe_words, view.note]))
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"  \centering\small",
            rf"  \caption{{{caption}}}",
            rf"  \begin{{tabular}}{{r{method}{'r' * (len(view.header) - 2)}}}",
            r"    \toprule",
            line(header),
            r"    \midrule",
            *(line([cell(index, text) for index, text in enumerate(row)]) for row in view.rows),
            r"    \bottomrule",
            r"  \end{tabular}",
            r"\end{table}",
            "",
        ]
    )
