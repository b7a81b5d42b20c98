"""What a figure or table has room to show."""

import polars as pl

from ranklens.report.views import claim_of, showing, subject_of
from ranklens.results import MetricUsed, RankingRecord
from ranklens.sections.ranking.result import Better


def claimed_methods(result: RankingRecord) -> list[str]:
    """The claim's subject, then any rivals that it names."""
    claim = claim_of(result)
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


def measured_cells(result: RankingRecord) -> pl.DataFrame:
    """The cells with their `sd`, `se` and `p_holm`. A cell with no successful run has no value."""
    cells = result.cells.with_columns(value=pl.when(pl.col("n") > 0).then("value"))
    if result.measurements is None or result.measurements.noise.is_empty():
        return cells.with_columns(sd=pl.lit(None, pl.Float64), p_holm=pl.lit(None, pl.Float64))
    keys = ["scenario", "method", "metric"]
    return cells.drop("se").join(result.measurements.noise, keys, "left", maintain_order="left")


def aim(measure: MetricUsed | Better) -> str:
    """`lower is better`, `target 0.95` or `at most 0.05`."""
    if isinstance(measure, str):
        return f"{measure} is better"
    if isinstance(measure.better, str):
        return aim(measure.better)
    bound = "at most" if measure.at_most is not None else "at least"
    return f"{bound if is_bounded(measure) else 'target'} {measure.better:g}"


def is_bounded(metric: MetricUsed) -> bool:
    """Whether its target is one-sided, so that all values on the right side are equally good."""
    return metric.at_most is not None or metric.at_least is not None
