"""The sections that a result has, with their blocks. Renderers know sections only from here."""

from dataclasses import dataclass

from ranklens import sections
from ranklens.report.blocks import Block, Chapter
from ranklens.results import AuditRecord, RankingRecord, Result


@dataclass(frozen=True)
class Part:
    title: str
    chapter: Chapter
    result: Result
    blocks: list[Block]


def results_in(result: RankingRecord) -> dict[str, Result]:
    return {name: part for name in sections.ORDINARY if (part := getattr(result, name, None))}


def parts_of(result: RankingRecord) -> list[Part]:
    if not isinstance(result, AuditRecord):
        return []
    found = []
    for name, part in results_in(result).items():
        section = sections.section(name)
        found.append(Part(section.title, section.chapter, part, list(section.show(part, result))))
    return found
