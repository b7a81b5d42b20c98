"""Where another method leads."""

import polars as pl

from ranklens.context import Context
from ranklens.records.base import DETAIL, Statement
from ranklens.sections.categories.result import Categories
from ranklens.text import phrases
from ranklens.wording.limits import cut_downs


def of_categories(result: Categories, context: Context) -> Categories:
    columns = result.leaders.partition_by("column", maintain_order=True)
    sentences = [_in_column(x, context) for x in columns if x["subject_rank"].is_not_null().any()]
    return result.saying(sentences, cut_downs(result.caveats))


def _in_column(values: pl.DataFrame, context: Context) -> Statement:
    # Where the subject has no rating, nobody has beaten it.
    leaders = values.drop_nulls("subject_rank")
    others = leaders.filter(~pl.col("winners").list.contains(pl.lit(context.subject)))
    first = (
        f"By {phrases.short(leaders['column'][0])}, {phrases.short(context.subject)} is first in "
        f"{len(leaders) - len(others):,} of {phrases.count(len(leaders), 'value')}"
    )
    if len(leaders) < len(values):
        first += " in which it is rated"
    if others.is_empty():
        return Statement("categories", f"{first}.", DETAIL)
    examples = "; ".join(
        f"in {phrases.short(row['value'])}, {phrases.first_place(row['winners'])}"
        + (" on a provisional rating" if row["provisional"] else "")
        for row in others.head(3).iter_rows(named=True)
    )
    return Statement("categories", f"{first}; {examples} (not tested for noise).", 2)
