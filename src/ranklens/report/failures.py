"""The mark on a value that rests on failed runs, and so may not be as measured."""

from collections.abc import Iterable

import polars as pl

from ranklens.report.lettering import Lines, wrapped
from ranklens.results import RankingRecord

MARK = "†"
KEY = f"{MARK} marks failed runs. The value may count what was filled in for them."


def marked(texts: Iterable[str], failed: Iterable[bool]) -> list[str]:
    return [text + MARK * bool(so) for text, so in zip(texts, failed, strict=True)]


def key(failed: Iterable[bool]) -> str:
    return KEY if any(failed) else ""


def scenario_scores(result: RankingRecord) -> pl.DataFrame:
    """`scenarios`, with whether some runs `failed` there, and whether `all_failed`."""
    keys, failed = ["scenario", "method"], pl.col("failed").max() > 0
    found = result.cells.group_by(keys).agg(failed, all_failed=failed & (pl.col("n").max() == 0))
    return result.scenarios.join(found, keys, maintain_order="left")


def that_count(result: RankingRecord) -> pl.DataFrame:
    """The cells with failed runs, in the scenarios that have weight."""
    counted = [name for name, weight in result.scenario_weights.items() if weight > 0]
    return result.cells.filter(pl.col("failed") > 0, pl.col("scenario").is_in(counted))


def with_failed(means: pl.DataFrame, failing: pl.DataFrame, over: str) -> pl.DataFrame:
    """Whether each method's mean has `failed` runs behind it, from the cells that have some."""
    keys = ["method", over]
    marks = failing.select(keys).unique().with_columns(failed=True)
    means = means.join(marks, keys, "left", maintain_order="left")
    return means.with_columns(pl.col("failed").fill_null(False))


def metric_means(result: RankingRecord) -> pl.DataFrame:
    return with_failed(result.by_metric, that_count(result), "metric")


def of_methods(result: RankingRecord, methods: Iterable[str]) -> list[bool]:
    failing = set(that_count(result)["method"])
    return [method in failing for method in methods]


def marked_names(result: RankingRecord, methods: list[str], width: int) -> tuple[list[Lines], str]:
    """For a chart whose points have no room for the mark: names that carry it, and its key."""
    failed = of_methods(result, methods)
    return wrapped_with_marks(methods, failed, width), key(failed)


def wrapped_with_marks(labels: list[str], failed: Iterable[bool], width: int) -> list[Lines]:
    names = wrapped(labels, width)
    for lines, so in zip(names, failed, strict=True):
        lines[-1] += MARK * so
    return names
