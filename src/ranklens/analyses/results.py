"""What all results share: they are frozen, convert to and from JSON, and hold polars tables."""

import math
from typing import Annotated, Any

import polars as pl
from pydantic import AfterValidator, BaseModel, ConfigDict, PlainSerializer, PlainValidator

from ranklens.findings import Finding

# A number that is null where it is undefined.
Real = Annotated[
    float | None, AfterValidator(lambda x: x if x is not None and math.isfinite(x) else None)
]
Names = tuple[str, ...]
_TYPES: dict[Any, Any] = {
    str: pl.String,
    float: pl.Float64,
    int: pl.Int64,
    bool: pl.Boolean,
    list[str]: pl.List(pl.String),
    list[float]: pl.List(pl.Float64),
}


def columns(**types: Any) -> PlainValidator:
    """Declare a table. It is given as a frame, as columns, or as rows the way JSON holds them."""
    schema = {name: _TYPES[kind] for name, kind in types.items()}

    def as_frame(data: Any) -> pl.DataFrame:
        try:
            if isinstance(data, list):
                data = {name: [row[name] for row in data] for name in schema}
            frame = pl.DataFrame({name: data[name] for name in schema}, schema=schema)
        except (KeyError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
            raise ValueError(f"expected a table of {', '.join(schema)} ({error})") from None
        numbers = pl.col(pl.Float64)
        return frame.with_columns(pl.when(numbers.is_finite()).then(numbers + 0.0))

    return PlainValidator(as_frame)


Table = Annotated[pl.DataFrame, PlainSerializer(lambda frame: frame.to_dicts())]


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, arbitrary_types_allowed=True, extra="forbid", defer_build=True
    )

    def to_dict(self) -> dict[str, Any]:
        """Plain lists, dicts, strings and numbers, as in the JSON output."""
        return self.model_dump(mode="json", by_alias=True)

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table in this result, named by its path."""
        found = {}
        for name, part in self:
            if isinstance(part, pl.DataFrame):
                found[name] = part
            elif isinstance(part, Record):
                found |= {f"{name}_{inner}": table for inner, table in part.tables().items()}
        return found

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_dict() == other.to_dict()


class Result(Record):
    """An answer, with the plain sentences that state it."""

    statements: Names = ()
    findings: tuple[Finding, ...] = ()

    def __str__(self) -> str:
        from ranklens.report import display

        return display.as_text(self)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from ranklens.report import display

        return display.as_html(self)


def exactness(exact: bool) -> str:
    return "(exact)" if exact else "(found by search; a smaller change may do)"
