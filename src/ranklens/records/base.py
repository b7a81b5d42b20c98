"""What all results share: they are frozen, convert to and from JSON, and store their sentences."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NoReturn, Self, TypeVar

import polars as pl
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ranklens.findings import Finding

Value = TypeVar("Value")


class _FrozenDict(dict[str, Any]):
    """A dict, so that `json` and pandas take it, which refuses every change."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A result cannot be changed. Copy this with dict().")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return _FrozenDict, (dict(self),)


# A number that is null where it is undefined.
Real = Annotated[
    float | None, AfterValidator(lambda x: x if x is not None and math.isfinite(x) else None)
]
Names = tuple[str, ...]
ByName = Annotated[Mapping[str, Value], AfterValidator(_FrozenDict)]

# The priority of a statement that only a full view shows.
DETAIL = 9


@dataclass(frozen=True)
class Statement:
    """A sentence. `id` says what it is about, and the lowest `priority` is the most telling."""

    id: str
    text: str
    priority: int = DETAIL


class Caveat:
    """A fact that an analysis hands to the wording, which turns it into a finding."""


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, arbitrary_types_allowed=True, extra="forbid", defer_build=True
    )

    if not TYPE_CHECKING:

        def __getattribute__(self, name):
            # polars can change a frame in place. A clone shares its memory, and costs nothing.
            value = super().__getattribute__(name)
            return value.clone() if type(value) is pl.DataFrame else value

    def to_dict(self) -> dict[str, Any]:
        """Plain lists, dicts, strings and numbers, as in the JSON output."""
        return self.model_dump(mode="json", by_alias=True)

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table in this result, named by its path."""
        found = {}
        for name in type(self).model_fields:
            part = getattr(self, name)
            if isinstance(part, pl.DataFrame):
                found[name] = part
            elif isinstance(part, Record):
                found |= {f"{name}_{inner}": table for inner, table in part.tables().items()}
        return found

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_dict() == other.to_dict()


class Result(Record):
    """An answer, with the sentences that state it.

    Attributes
    ----------
    statements : tuple of str
        The sentences, in reading order.
    sentences : tuple of Statement
        The same, each with its id and priority.
    findings : tuple of Finding
        Whatever was dropped, filled, assumed or approximated.
    """

    statements: Names = ()
    sentences: tuple[Statement, ...] = ()
    findings: tuple[Finding, ...] = ()
    # On their way from an analysis to the wording. A finished result has none.
    caveats: tuple[Caveat, ...] = Field(default=(), exclude=True, repr=False)

    # The public API sets these, so that results need not import the report.
    as_text: ClassVar[Callable[["Result"], str]] = BaseModel.__repr__
    as_html: ClassVar[Callable[["Result"], str | None]] = lambda _: None

    def saying(
        self, sentences: Iterable[Statement], findings: Iterable[Finding] = (), **fields: Any
    ) -> Self:
        """A copy that has been put into words."""
        sentences = tuple(sentences)
        words = {
            "sentences": sentences,
            "statements": tuple(each.text for each in sentences),
            "findings": tuple(findings),
            "caveats": (),
        }
        return self.model_copy(update=words | fields)

    def said(self, *ids: str) -> Names:
        """The sentences with these ids."""
        return tuple(each.text for each in self.sentences if each.id in ids)

    def said_besides(self, *ids: str) -> Names:
        """The sentences with any other id."""
        return tuple(each.text for each in self.sentences if each.id not in ids)

    def __str__(self) -> str:
        return Result.as_text(self)

    __repr__ = __str__

    def _repr_html_(self) -> str | None:
        return Result.as_html(self)


def first_is_key(statement_id: str, texts: list[str]) -> list[Statement]:
    return [Statement(statement_id, text, DETAIL if at else 1) for at, text in enumerate(texts)]
