"""What a section is. Its function, `only` name and place in every output follow from this."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ranklens.checks.study import Study
from ranklens.context import Context
from ranklens.records.base import Result
from ranklens.report.blocks import Block, Chapter
from ranklens.results import AuditRecord

Kind = TypeVar("Kind", bound=Study)
Found = TypeVar("Found")
Answer = TypeVar("Answer", bound=Result)


@dataclass(frozen=True)
class Section(Generic[Kind, Found, Answer]):
    title: str
    # The kind of study that it applies to, and its numbers, which are None if it does not apply.
    study: type[Kind]
    compute: Callable[[Kind], Found | None]
    words: Callable[[Found, Context], Answer]
    # The terminal and Markdown print its statements, and then the tables among these blocks.
    show: Callable[[Answer, AuditRecord], Iterable[Block]]
    chapter: Chapter
    # Under `only`, it is also computed if this section is. The "ranking" always is.
    comes_with: str | None = None
    # Whether its warnings belong in the paragraph for a paper.
    informs_verdict: bool = False
    # Whether this answer goes before the other sections.
    comes_first: Callable[[Answer], bool] = lambda _: False
    # Other fields of the audit that it fills.
    more_fields: Callable[[Kind], Mapping[str, Any]] = lambda _: {}
