"""How far an anchor would have to move, in words."""

import polars as pl

from ranklens.context import Context
from ranklens.records.base import first_is_key
from ranklens.sections.scaling.result import Scaling
from ranklens.text import phrases
from ranklens.wording.claims import already_tied, catches_up_with, changes_it
from ranklens.wording.limits import exactness


def of_scaling(result: Scaling, context: Context) -> Scaling:
    return result.saying(first_is_key("anchor", _anchors(result, context)))


def _anchors(result: Scaling, context: Context) -> list[str]:
    if context.tied:
        return [f"{already_tied(context)}, with no change of anchors (exact)."]
    # Either side makes the same flip in a sum. The high one less often leaves the natural range.
    other = pl.col("now").reverse().over("metric")
    stretch = (pl.col("value") - other) / (pl.col("now") - other)
    flipping = result.anchors.sort(
        stretch.log().abs().round(6), pl.col("side") == "low", maintain_order=True
    ).drop_nulls("rival")
    texts = []
    nearest = flipping.unique("metric", keep="first", maintain_order=True).head(3)
    for row in nearest.iter_rows(named=True):
        value, now = phrases.numbers_apart([row["value"], row["now"]])
        texts.append(
            f"{catches_up_with(row['rival'], context)} if the {row['side']} anchor of "
            f"{phrases.short(row['metric'])} is {value} instead of {now} {exactness(result.exact)}."
        )
    if result.exact:
        return texts or [f"No value of any one anchor {changes_it(context)} (exact)."]
    return texts or [f"A search found no value of any one anchor that {changes_it(context)}."]
