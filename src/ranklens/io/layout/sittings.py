"""Carry what a timing tool's files show of their sittings over to the table's labels."""

import polars as pl

from ranklens.benchmark import Sittings
from ranklens.io.layout.selection import Selection


def sittings_of(rows: Selection) -> dict[tuple[str, str, str], Sittings]:
    """By method, scenario and metric. Empty for any other format."""
    of_sheets = [
        sheet.sittings.with_columns(row=sheet.rows.cast(pl.UInt32), sheet=pl.lit(at, pl.UInt32))
        for at, sheet in enumerate(rows.table.sheets)
        if sheet.sittings is not None
    ]
    if not of_sheets:
        return {}
    axes = {role: rows.axes[role] for role in ("method", "scenario", "metric")}
    labels = (pl.Series(role, axis.labels).gather(axis.codes) for role, axis in axes.items())
    timed = rows.table.origins.with_columns(labels).join(pl.concat(of_sheets), ["sheet", "row"])
    cells = (
        timed.drop_nulls("median")
        .group_by(*axes)
        .agg(pl.col("sheet").n_unique(), pl.col("median").median(), pl.col("scatter").max())
    )
    return {
        (method, scenario, metric): Sittings(*numbers)
        for method, scenario, metric, *numbers in cells.iter_rows()
    }
