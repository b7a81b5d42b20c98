"""CSV files, in which users' text stays text when a spreadsheet opens them."""

from collections.abc import Sequence
from functools import cache

import polars as pl

from ranklens.report import groups, views
from ranklens.results import RankingRecord
from ranklens.text.phrases import printable

_FORMULA_START = r"^(\s*[=+\-@]|\t)"
_NEGATIVE_NUMBER = r"^-([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"


@cache
def _spellings() -> dict[str, str]:
    """Of the control characters, but for the two that a cell can hold."""
    characters = (each for each in map(chr, range(0x2100)) if each not in "\t\n")
    return {each: printable(each) for each in characters if printable(each) != each}


def _disarmed(text: pl.Expr) -> pl.Expr:
    guarded = text.str.replace_many(_spellings()).str.replace(_FORMULA_START, "'$1")
    return pl.when(text.str.contains(_NEGATIVE_NUMBER)).then(text).otherwise(guarded)


def as_cells(labels: Sequence[str]) -> list[str]:
    """As `as_csv` writes them."""
    return pl.select(_disarmed(pl.lit(pl.Series(labels, dtype=pl.String)))).to_series().to_list()


def as_csv(frame: pl.DataFrame, header: bool = True) -> str:
    """Control characters are spelt out, and what would run as a formula gets an apostrophe."""
    flat = frame.with_columns(pl.col(pl.List(pl.String)).list.join("; "))
    text = flat.with_columns(_disarmed(pl.col(pl.String))).write_csv(include_header=header)
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII does not need.
    return text if text.isascii() else "\ufeff" + text


def marked_ranking(result: RankingRecord) -> pl.DataFrame:
    """With the columns of `completeness`, if any method lacks results, or those of `ratings`."""
    if result.ratings is not None:
        return result.ranking.hstack(result.ratings.drop("method", "rating"))
    if not views.incomplete_marks(result):
        return result.ranking
    return result.ranking.join(result.completeness, "method", "left", maintain_order="left")


def table_files(result: RankingRecord) -> dict[str, bytes]:
    """Every table, and each witness as a file of weights."""
    tables = result.tables() | {"ranking": marked_ranking(result)}
    if result.kind == "votes":
        tables = {name: frame for name, frame in tables.items() if len(frame)}
    for axis, witness in groups.witnesses(result).items():
        columns = {witness.noun: list(witness.weights), "weight": list(witness.weights.values())}
        tables[f"weights_{axis}_witness"] = pl.DataFrame(columns)
    return csv_files(tables)


def csv_files(tables: dict[str, pl.DataFrame]) -> dict[str, bytes]:
    return {f"{name}.csv": as_csv(frame).encode() for name, frame in tables.items()}
