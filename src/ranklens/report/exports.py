"""The report as Markdown, in which users' text stays text, and its plan as TOML."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ranklens.plan.writing import as_toml
from ranklens.report import groups, summaries, views
from ranklens.report.blocks import Block, tables_for
from ranklens.report.checks import check_rows
from ranklens.report.contents import of_the_ranking, parts_of
from ranklens.report.lettering import fenced, is_right_to_left, pieces_of
from ranklens.results import AuditRecord, RankingRecord, Verdict
from ranklens.text.phrases import printable

PAGE_OF_ROWS = 40
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$#@^{}]|^[-+=]|:(?=\S)|(?<=www)\.")
_STARTS_A_LIST = re.compile(r"^(\s*\d+)([.)] )")


def plan_toml(result: RankingRecord) -> str | None:
    """The plan that repeats an audit, or None if the result stores none."""
    if not (plan := views.stored_plan(result)):
        return None
    where = "Paths start from this file's folder."
    if "files" not in plan.get("data", {}):
        where = "The results came from Python, so name their files under [data]."
    return f"# Repeat the audit with `ranklens audit` and this file.\n# {where}\n{as_toml(plan)}"


def markdown_text(text: str) -> str:
    shown = "".join(map(fenced, pieces_of(text))) if is_right_to_left(text) else text
    escaped = _MARKDOWN_SPECIAL.sub(lambda found: "\\" + found[0], printable(shown))
    return _STARTS_A_LIST.sub(r"\1\\\2", escaped)


def markdown_table(view: views.View) -> str:
    header, *rows = ([markdown_text(" ".join(cell)) for cell in row] for row in view.shown())
    return markdown_grid(header, rows, view.text, view.note)


def markdown_grid(
    header: list[str], rows: list[list[str]], text_columns: Sequence[int], note: str
) -> str:
    """The cells are Markdown already."""
    rule = [":--" if index in text_columns else "--:" for index in range(len(header))]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([*lines, "", markdown_text(note)]).rstrip()


def markdown_list(items: Iterable[str]) -> str:
    return "\n".join(f"- {markdown_text(item)}" for item in items)


def _chapter(title: str, items: Sequence[str]) -> list[str]:
    return [f"## {title}", markdown_list(items)] if items else []


def as_markdown(result: RankingRecord) -> str:
    text = "\n\n".join(_blocks(result)) + "\n"
    if plan := plan_toml(result):
        fence = "`" * max([2, *map(len, re.findall("`+", plan))]) + "`"
        text += f"\n## Plan\n\n{fence}toml\n{plan}{fence}\n"
    return text


def _blocks(result: RankingRecord) -> Iterator[str]:
    yield f"# {markdown_text(result.title or 'Ranking audit')}"
    if verdict := views.verdict_of(result):
        yield from _verdict(verdict)
    else:
        yield markdown_text(" ".join(result.said("ranking")))
    yield from ("## Ranking", markdown_table(summaries.ranking_view(result, PAGE_OF_ROWS)))
    if groups.are_several(result):
        yield from ("## Groups", markdown_table(summaries.group_view(result, PAGE_OF_ROWS, 8)))
    chapter, blocks = of_the_ranking(result)
    yield f"## {chapter.link}"
    if result.shape.scenarios:
        yield markdown_table(views.scenario_view(result, PAGE_OF_ROWS, 8))
    yield from map(markdown_text, result.said("control"))
    yield from _tables(blocks)
    for part in parts_of(result):
        yield from _chapter(part.title, part.result.statements)
        yield from _tables(part.blocks)
    yield from _chapter("What was done", (*result.reading, *result.recipe_words))
    if result.rationale:
        yield from ("## Rationale", markdown_text(" ".join(result.rationale.split())))
    findings = [f"{each.severity.title()}: {each.message}" for each in result.findings]
    yield from _chapter("Findings", findings)
    if isinstance(result, AuditRecord):
        yield from _chapter("Manifest", [f"{k}: {v}" for k, v in views.manifest_rows(result)])


def _verdict(verdict: Verdict) -> Iterator[str]:
    if verdict.headline:
        yield f"**{markdown_text(verdict.headline.strip())}**"
    yield markdown_text(verdict.text)
    rows = []
    for row in check_rows(verdict):
        state = row.state.replace("_", " ")
        state = f"fails: {state}" if row.fails and state != "fails" else state
        rows.append((row.title, state, row.text))
    yield markdown_table(views.View(("Check", "Result", "Why"), rows, (0, 1, 2)))


def _tables(blocks: Iterable[Block]) -> Iterator[str]:
    for table in tables_for("markdown", blocks):
        if parts := table.views(PAGE_OF_ROWS):
            yield f"### {markdown_text(table.title)}"
            yield from map(markdown_table, parts)
