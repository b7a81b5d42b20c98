"""Only what people read has display names. JSON, CSV and plans keep the labels as they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from ranklens.results import AuditRecord, RankingRecord
from ranklens.text.display_names import DisplayNames
from ranklens.text.parts import named_by

Shown = TypeVar("Shown", bound=RankingRecord)


@contextmanager
def for_people(result: Shown) -> Iterator[Shown]:
    """The result with the labels in its sentences marked, while its display names are in force."""
    # In a method's or a metric's name, digits may be a version.
    as_typed = [*result.ranking["method"], *(metric.name for metric in result.metrics)]
    with named_by(
        DisplayNames([*as_typed, *_labels_of_votes(result)], tidied=result.scenario_weights)
    ):
        yield result.with_marks()


def _labels_of_votes(result: RankingRecord) -> Iterator[str]:
    """The clusters and the categories."""
    if isinstance(result, AuditRecord):
        yield from result.refits.without["label"] if result.refits else ()
        yield from result.categories.leaders["value"] if result.categories else ()
