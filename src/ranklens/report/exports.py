"""The report as Markdown, in which users' text stays text, and its plan as TOML."""

import re
from collections.abc import Iterator

from ranklens.phrases import printable
from ranklens.plan.writing import as_toml
from ranklens.report import views
from ranklens.results import AuditRecord, RankingRecord

_PAGE_OF_ROWS = 40
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$#@^{}]|^[-+=]|:(?=\S)|(?<=www)\.|(?<=\d)[.)](?= )")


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
