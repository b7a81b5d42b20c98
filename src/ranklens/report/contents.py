"""The sections that a result has, with their blocks. Renderers know sections only from here."""

from dataclasses import dataclass

from ranklens import sections
from ranklens.report.blocks import SCENARIOS, Block, Chapter
from ranklens.results import AuditRecord, RankingRecord, Result
from ranklens.sections.ranking.show import where_it_loses
from ranklens.sections.ratings import show as ratings


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    chapter: Chapter
    result: Result
    blocks: list[Block]
    comes_first: bool


def results_in(result: RankingRecord) -> dict[str, Result]:
    found = {name: part for name in sections.ORDINARY if (part := getattr(result, name, None))}
    return {
        name: part for name, part in found.items() if sections.section(name).comes_first(part)
    } | found


def parts_of(result: RankingRecord) -> list[Part]:
    if not isinstance(result, AuditRecord):
        return []
    found = []
    for name, part in results_in(result).items():
        section = sections.section(name)
        blocks = list(section.show(part, result))
        is_first = section.comes_first(part)
        found.append(Part(name, section.title, section.chapter, part, blocks, is_first))
    return found


def of_the_ranking(result: RankingRecord) -> tuple[Chapter, list[Block]]:
    """What stands behind the scores: a table's scenarios, or the records of votes."""
    if result.kind == "votes":
        return ratings.CHAPTER, list(ratings.show(result))
    return SCENARIOS, list(where_it_loses(result))
