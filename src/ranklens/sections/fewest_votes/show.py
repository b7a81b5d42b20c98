"""The fewest votes, and why they are no check."""

from collections.abc import Iterator

from ranklens.report.blocks import Block, Sentences
from ranklens.results import AuditRecord, FewestVotes


def show(found: FewestVotes, _: AuditRecord) -> Iterator[Block]:
    yield Sentences(found.statements)
    yield Sentences(["This is no check, since any near tie flips after a few votes."], "note")
