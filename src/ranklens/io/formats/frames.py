"""Data frames and labelled arrays, as a table. Neither pandas nor xarray is imported."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ranklens.benchmark import check_size
from ranklens.errors import InputError
from ranklens.io.formats.header import named_sheet
from ranklens.io.formats.header_rows import Header, joined_header
from ranklens.io.names import usual_role
from ranklens.io.table import Implied, Sheet, Table


def read_frame(source: Any, value_name: str) -> Table:
    """`value_name` names the values of a series or array that has no name of its own."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if isinstance(source, Mapping) and source and "xarray" not in libraries:
        implied = Implied({"scenario": "task", "replicate_rows": True})
        return Table.of([_arrays_sheet(source, value_name)], implied)
    return Table.of([_frame_sheet(source, libraries, value_name)])


def _frame_sheet(source: Any, libraries: set[str], value_name: str) -> Sheet:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return polars_sheet("the data frame", source.lazy().collect(), first_row=0)
    if "xarray" in libraries and hasattr(source, "to_dataframe") and source.sizes:
        check_size(1, 1, 1, math.prod(source.sizes.values()))
        if hasattr(source, "data_vars"):
            return _pandas_sheet("the array", source.to_dataframe())
        by_metric = any(usual_role(str(axis)) == "metric" for axis in source.dims)
        title = "value" if by_metric else source.name or value_name
        return _pandas_sheet("the array", source.to_dataframe(name=title))
    if "pandas" in libraries and hasattr(source, "index"):
        if source.ndim == 1:
            source = source.to_frame(source.name or value_name)
        return _pandas_sheet("the data frame", source)
    raise InputError(
        f"This {type(source).__name__} cannot be read. Give file names, a pandas or polars frame, "
        "an xarray array or a dict of arrays; for a plain array, use Benchmark.from_array."
    )


def _arrays_sheet(arrays: Mapping[Any, Any], value_name: str) -> Sheet:
    """An array of runs by tasks for each method. Methods may differ in their number of runs."""
    frames, first = [], None
    for method, array in arrays.items():
        try:
            runs: Any = np.ma.filled(np.ma.array(array, dtype=float), np.nan)
        except (TypeError, ValueError):
            runs = np.empty(0)
        if runs.ndim != 2 or not runs.size:
            raise InputError(f"Give {method!r} an array of numbers with the axes runs and tasks.")
        numbered = [f"task_{at + 1}" for at in range(runs.shape[1])]
        tasks = [str(task) for task in getattr(array, "columns", numbered)]
        if {*tasks} != (first := first or {*tasks}):
            raise InputError(f"The array of {method!r} has other tasks (columns) than the first.")
        columns = {"method": str(method), "task": tasks * len(runs), value_name: runs.ravel()}
        frames.append(pl.DataFrame(columns))
    return polars_sheet("the arrays", pl.concat(frames), first_row=0)


def polars_sheet(name: str, frame: pl.DataFrame, first_row: int) -> Sheet:
    columns = [flat for column in frame.iter_columns() for flat in _flattened(column)]
    return named_sheet(name, Header([column.name for column in columns]), columns, first_row)


def _flattened(column: pl.Series) -> list[pl.Series]:
    if column.dtype == pl.Struct:
        fields = column.struct.unnest().iter_columns()
        return [flat for f in fields for flat in _flattened(f.alias(f"{column.name}.{f.name}"))]
    if column.dtype.is_integer():
        return [column]
    if column.dtype == pl.Float32:
        # Widening it directly would turn 0.1 into 0.10000000149.
        return [column.cast(pl.String).cast(pl.Float64)]
    if column.dtype.is_numeric():
        return [column.cast(pl.Float64)]
    if column.dtype == pl.Duration:
        return [column.dt.total_nanoseconds() / 1e9]
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
        texts = [None if cell is None else str(cell) for cell in column.to_list()]
        return [pl.Series(column.name, texts, pl.String)]
    return [column.cast(pl.String)]


def _pandas_sheet(name: str, frame: Any) -> Sheet:
    joined = joined_header(
        ["" if row is None else str(row) for row in frame.columns.names],
        [[*map(str, title if isinstance(title, tuple) else [title])] for title in frame.columns],
    )
    titles = joined.titles
    index = [
        (title, frame.index.get_level_values(at))
        for at, title in enumerate(frame.index.names)
        # `set_index(drop=False)` leaves the same labels in a column.
        if title is None or str(title) not in titles
    ]
    named = [*index, *zip(titles, (values for _, values in frame.items()), strict=True)]
    header = ["" if title is None else str(title) for title, _ in named]
    columns = [_flattened(_series(values))[0] for _, values in named]
    return named_sheet(name, replace(joined, titles=header), columns, 0)


def _series(values: Any) -> pl.Series:
    """A pandas column in polars, without pyarrow."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf":
        return pl.Series(values.to_numpy())
    if values.dtype.kind == "m":
        return pl.Series(values.to_numpy() / np.timedelta64(1, "s"))
    texts = values.astype(str).to_numpy(dtype=object, copy=True)
    texts[np.asarray(values.isna())] = None
    return pl.Series(texts.tolist(), dtype=pl.String)
