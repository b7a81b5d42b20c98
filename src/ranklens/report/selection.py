"""What a figure or table has room to show."""

import polars as pl

from ranklens.results import RankingRecord


def subject_of(result: RankingRecord) -> str:
    """The method that the audit is about."""
    return result.winners[0]


def shown_methods(result: RankingRecord, most: int) -> list[str]:
    """The leaders, best first. The subject takes the last place if it is not among them."""
    leaders, subject = result.ranking["method"].head(most).to_list(), subject_of(result)
    return leaders if subject in leaders else [*leaders[:-1], subject]


def is_weighted(result: RankingRecord) -> bool:
    """Whether some scenarios that count do so more than others."""
    return len({round(weight, 12) for weight in result.scenario_weights.values() if weight}) > 1


def measured_cells(result: RankingRecord) -> pl.DataFrame:
    """The cells with their `sd`, `se` and `p_holm`. A cell with no successful run has no value."""
    cells = result.cells.with_columns(value=pl.when(pl.col("n") > 0).then("value"))
    if result.measurements is None or result.measurements.noise.is_empty():
        return cells.with_columns(sd=pl.lit(None, pl.Float64), p_holm=pl.lit(None, pl.Float64))
    keys = ["scenario", "method", "metric"]
    return cells.drop("se").join(result.measurements.noise, keys, "left", maintain_order="left")


def aim(better: str | float) -> str:
    """`lower is better`, or `target 0.95`."""
    return f"{better} is better" if isinstance(better, str) else f"target {better:g}"
