"""What a figure or table has room to show."""

import polars as pl

from ranklens.report.views import showing, subject_of
from ranklens.results import AuditRecord, RankingRecord


def claimed_methods(result: RankingRecord) -> list[str]:
    """The claim's subject, then any rivals that it names."""
    claim = result.claim if isinstance(result, AuditRecord) else None
    return [subject_of(result), *(claim.beats if claim else ())]


def shown_methods(result: RankingRecord, most: int) -> list[str]:
    """The leaders, best first, of whom the last make way for methods that the claim names."""
    order = result.ranking["method"].to_list()
    wanted = dict.fromkeys([*claimed_methods(result)[: most // 2], *order])
    shown = set(list(wanted)[:most])
    return [method for method in order if method in shown]


def methods_note(result: RankingRecord, methods: list[str]) -> str:
    are_first = methods == result.ranking["method"].head(len(methods)).to_list()
    which = "the leaders" if are_first else "leaders, and others that the audit concerns"
    return showing(len(methods), result.shape.methods, "methods", which)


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
