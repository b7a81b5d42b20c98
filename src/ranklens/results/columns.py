"""The tables in a result: polars frames in Python, and lists of rows in JSON."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl
from pydantic_core import CoreSchema, core_schema

_TYPES: dict[Any, Any] = {
    str: pl.String,
    float: pl.Float64,
    int: pl.Int64,
    bool: pl.Boolean,
    list[str]: pl.List(pl.String),
    list[float]: pl.List(pl.Float64),
}


class Columns:
    """A table's columns. It annotates a field, and builds the frames for it."""

    def __init__(self, **types: Any) -> None:
        self._schema = {name: _TYPES[kind] for name, kind in types.items()}

    def of(self, **columns: Any) -> pl.DataFrame:
        """From whole columns. Numbers that are not finite become null."""
        frame = pl.DataFrame({name: columns[name] for name in self._schema}, schema=self._schema)
        numbers = pl.col(pl.Float64)
        return frame.with_columns(pl.when(numbers.is_finite()).then(numbers + 0.0))

    def of_rows(self, rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
        rows = list(rows)
        return self.of(**{name: [row[name] for row in rows] for name in self._schema})

    def _validated(self, data: Any) -> pl.DataFrame:
        if isinstance(data, pl.DataFrame) and data.schema == self._schema:
            return data.clone()
        try:
            return self.of_rows(data)
        except (KeyError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
            raise ValueError(f"expected a table of {', '.join(self._schema)} ({error})") from None

    def __get_pydantic_core_schema__(self, *_: object) -> CoreSchema:
        as_rows = core_schema.plain_serializer_function_ser_schema(pl.DataFrame.to_dicts)
        return core_schema.no_info_plain_validator_function(self._validated, serialization=as_rows)


def labels_at(labels: Sequence[str], indices: Any) -> pl.Series:
    """A column of labels, from their positions."""
    return pl.Series(labels, dtype=pl.String).gather(indices)
