"""Carry what a timing tool's files show of their sittings over to the table's labels."""

import polars as pl

from ranklens.benchmark import Sittings
from ranklens.io.layout.selection import Selection


def sittings_of(rows: Selection) -> dict[tuple[str, str, str], Sittings]:
    """By method, scenario and metric. Empty for any other format."""
    if "median" not in rows.table.origins:
        return {}
    roles = ("method", "scenario", "metric")
    cells = (
        rows.table.origins.with_columns(rows.axes[role].as_column(role) for role in roles)
        .drop_nulls("median")
        .group_by(roles)
        .agg(pl.col("sheet").n_unique(), pl.col("median").median(), pl.col("scatter").max())
    )
    return {
        (method, scenario, metric): Sittings(*numbers)
        for method, scenario, metric, *numbers in cells.iter_rows()
    }
