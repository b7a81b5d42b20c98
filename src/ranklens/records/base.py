"""What all results share: they are frozen, convert to and from JSON, and store their sentences."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NoReturn, Self, TypeVar

import polars as pl
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from ranklens.findings import Finding
from ranklens.text.parts import Parts, marked, parts_of, plain

Value = TypeVar("Value")


class _FrozenDict(dict[str, Any]):
    """A dict, so that `json` and pandas take it, which refuses every change."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A result cannot be changed. Copy this with dict().")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return _FrozenDict, (dict(self),)


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _FrozenDict({key: _frozen(item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if not isinstance(value, str | int | float):
        raise ValueError(f"a plan cannot hold {value!r}")
    return value


# A number that is null where it is undefined.
Real = Annotated[
    float | None, AfterValidator(lambda x: x if x is not None and math.isfinite(x) else None)
]
Names = tuple[str, ...]
ByName = Annotated[Mapping[str, Value], AfterValidator(_FrozenDict)]
StoredPlan = Annotated[Mapping[str, Any], AfterValidator(_frozen)]

# The priority of a statement that only a full view shows.
DETAIL = 9


@dataclass(frozen=True)
class Statement:
    """A sentence. `id` says what it is about, and the lowest `priority` is the most telling."""

    id: str
    text: str
    priority: int = DETAIL
    parts: Parts = ()

    def with_marks(self) -> Self:
        return replace(self, text=marked(self.parts) or self.text)

    def in_plain_text(self) -> Self:
        text = self.with_marks().text
        return replace(self, text=plain(text), parts=parts_of(text))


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
    text_parts : mapping
        The parts of any other text in this result that holds a label.
    """

    statements: Names = ()
    sentences: tuple[Statement, ...] = ()
    findings: tuple[Finding, ...] = ()
    text_parts: ByName[Parts] = Field(default_factory=_FrozenDict, repr=False)
    # On their way from an analysis to the wording. A finished result has none.
    caveats: tuple[Caveat, ...] = Field(default=(), exclude=True, repr=False)

    # The public API sets these, so that results need not import the report.
    as_text: ClassVar[Callable[["Result"], str]] = BaseModel.__repr__
    as_html: ClassVar[Callable[["Result"], str | None]] = lambda _: None

    @model_validator(mode="before")
    @classmethod
    def _without_marks(cls, fields: Any) -> Any:
        return _in_plain_text(fields) if isinstance(fields, dict) else fields

    def with_marks(self) -> Self:
        """A copy for a renderer, in whose sentences the labels are marked again."""
        known = {each.text: each.parts for each in self.sentences} | dict(self.text_parts)

        def restored(value: Any) -> Any:
            if isinstance(value, Result | Statement | Finding):
                return value.with_marks()
            return marked(known.get(value, ())) or value if isinstance(value, str) else value

        return self.model_copy(update={name: _each(restored, value) for name, value in self})

    def saying(
        self, sentences: Iterable[Statement], findings: Iterable[Finding] = (), **fields: Any
    ) -> Self:
        """A copy that has been put into words."""
        sentences = tuple(each.in_plain_text() for each in sentences)
        words = {
            "sentences": sentences,
            "statements": tuple(each.text for each in sentences),
            "findings": tuple(each.in_plain_text() for each in findings),
            "text_parts": self.text_parts,
            "caveats": (),
        }
        return self.model_copy(update=_in_plain_text(words | fields))

    def said(self, *ids: str) -> Names:
        """The sentences with these ids."""
        return tuple(each.text for each in self.sentences if each.id in ids)

    def said_besides(self, *ids: str) -> Names:
        """The sentences with any other id."""
        return tuple(each.text for each in self.sentences if each.id not in ids)

    @property
    def warnings(self) -> Names:
        """The messages of the findings that may change the conclusion."""
        return tuple(each.message for each in self.findings if each.severity == "warning")

    def __str__(self) -> str:
        return Result.as_text(self)

    __repr__ = __str__

    def _repr_html_(self) -> str | None:
        return Result.as_html(self)


def _each(change: Callable[[Any], Any], field: Any) -> Any:
    """Change a field's value, each of its items, or each cell of its column `text`."""
    if isinstance(field, pl.DataFrame) and "text" in field.columns:
        return field.with_columns(pl.Series("text", list(map(change, field["text"])), pl.String))
    return tuple(map(change, field)) if type(field) is tuple else change(field)


def _in_plain_text(fields: dict[str, Any]) -> dict[str, Any]:
    """Whichever fields hold marked labels, the parts move to `text_parts`."""
    found: dict[str, Parts] = {}

    def unmarked(value: Any) -> Any:
        if isinstance(value, Statement) and parts_of(value.text):
            return value.in_plain_text()
        if isinstance(value, str) and (parts := parts_of(value)):
            value = plain(value)
            found[value] = parts
        return value

    fields = {name: _each(unmarked, value) for name, value in fields.items()}
    if found:
        fields["text_parts"] = _FrozenDict({**fields.get("text_parts", {}), **found})
    return fields


def first_is_key(statement_id: str, texts: list[str]) -> list[Statement]:
    return [Statement(statement_id, text, DETAIL if at else 1) for at, text in enumerate(texts)]
