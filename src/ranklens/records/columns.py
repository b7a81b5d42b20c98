"""The tables in a result: polars frames in Python, and lists of rows in JSON."""

import io
import json
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from pydantic import BaseModel, Field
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

    def __init__(self, optional: Sequence[str] = (), /, **types: Any) -> None:
        """A stored table may lack the `optional` columns, which are then null."""
        self._defaults = dict.fromkeys(optional)
        self._schema = {name: _TYPES[kind] for name, kind in types.items()}

    def of(self, **columns: Any) -> pl.DataFrame:
        """From whole columns. Numbers that are not finite become null."""
        return pl.DataFrame(
            [_column(name, columns[name], kind) for name, kind in self._schema.items()]
        )

    def of_rows(self, rows: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
        rows = list(rows)
        return self.of(**{name: [row[name] for row in rows] for name in self._schema})

    def empty_by_default(self) -> Any:
        """Made when needed: the first frame starts polars' threads, which a fork would lose."""
        return Field(default_factory=lambda: self.of_rows(()))

    def _validated(self, data: Any) -> pl.DataFrame:
        if isinstance(data, pl.DataFrame) and data.schema == self._schema:
            return data.clone()
        try:
            return self.of_rows(self._defaults | row for row in data)
        except (KeyError, TypeError, ValueError, OverflowError, pl.exceptions.PolarsError) as error:
            raise ValueError(f"expected a table of {', '.join(self._schema)} ({error})") from None

    def __get_pydantic_core_schema__(self, *_: object) -> CoreSchema:
        as_rows = core_schema.plain_serializer_function_ser_schema(_serialised, info_arg=True)
        return core_schema.no_info_plain_validator_function(self._validated, serialization=as_rows)


def _column(name: str, values: Any, kind: pl.DataType) -> pl.Series:
    if kind == pl.Float64:
        # In NumPy, since a small table would spend longer on polars' query than on its numbers.
        numbers = np.asarray(values, dtype=float)
        return pl.Series(
            name, np.where(np.isfinite(numbers), numbers + 0.0, np.nan), kind, nan_to_null=True
        )
    if kind == _TYPES[list[str]] and not isinstance(values, pl.Series):
        # polars would make a series of each row's list of labels, which is ten times as slow.
        return pl.Series(name, list(map(json.dumps, values)), pl.String).str.json_decode(kind)
    return pl.Series(name, values, kind)


@dataclass(frozen=True)
class _SetAside:
    """Tables that polars writes as JSON, each replaced by a placeholder in the meantime."""

    tables: list[pl.DataFrame] = field(default_factory=list)
    # Random, so that no label can pass for one.
    placeholder: str = field(default_factory=secrets.token_hex)


def _serialised(frame: pl.DataFrame, info: core_schema.SerializationInfo) -> Any:
    if not isinstance(info.context, _SetAside):
        return frame.to_dicts()
    info.context.tables.append(frame)
    return f"{info.context.placeholder}:{len(info.context.tables) - 1}"


def as_json(result: BaseModel) -> bytes:
    """The same as `to_dict` gives, as a line of ASCII, without making an object of every row."""
    aside, file = _SetAside(), io.BytesIO()
    outline = json.dumps(
        result.model_dump(mode="json", by_alias=True, context=aside),
        allow_nan=False,
        separators=(",", ":"),
    )
    # Splitting at a group leaves the tables' numbers at the odd places.
    for at, part in enumerate(re.split(rf'"{aside.placeholder}:(\d+)"', outline + "\n")):
        if at % 2:
            _write_rows(aside.tables[int(part)], file)
        else:
            file.write(part.encode())
    return file.getvalue()


def _write_rows(table: pl.DataFrame, file: io.BytesIO) -> None:
    """A slice at a time, since polars holds several copies of what it writes."""
    file.write(b"[")
    for at, rows in enumerate(table.iter_slices(20_000)):
        text = "," * bool(at) + rows.write_json()[1:-1]
        if not text.isascii() or "\x7f" in text:
            text = re.sub(r"[^ -~]+", lambda found: json.dumps(found[0])[1:-1], text)
        file.write(text.encode())
    file.write(b"]")


def labels_at(labels: Sequence[str], indices: ArrayLike) -> pl.Series:
    """A column of labels, from their positions."""
    return pl.Series(labels, dtype=pl.String)[np.asarray(indices, dtype=int)]
