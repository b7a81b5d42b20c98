"""The flips of weights and anchors."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.findings import Finding, info
from ranklens.results import (
    Scaling,
    Statement,
    WeightFlips,
    Weights,
)
from ranklens.results.base import DETAIL
from ranklens.results.weights import nearest_tipping
from ranklens.wording.limits import FULL, cut_downs, exactness


def of_weights(result: Weights, context: Context) -> Weights:
    scenario = result.scenario and _of_flips(result.scenario, "scenario", context)
    metric = result.metric and _of_flips(result.metric, "metric", context)
    parts = [part for part in (scenario, metric) if part]
    sentences = [each for part in parts for each in part.sentences]
    if metric is None and len(context.metrics) > 1:
        text = "The metric weights are derived from the scores, so none can be varied."
        sentences.append(Statement("derived_weights", text))
    of_traits = _traits(result.by_trait, scenario.exact) if scenario and not context.level else []
    return result.saying(
        [*sentences, *_first_is_key("trait_tipping", of_traits)],
        [finding for part in parts for finding in part.findings],
        scenario=scenario,
        metric=metric,
        trait_statements=tuple(of_traits),
    )


def _first_is_key(statement_id: str, texts: list[str]) -> list[Statement]:
    return [Statement(statement_id, text, DETAIL if at else 1) for at, text in enumerate(texts)]


def _of_flips(flips: WeightFlips, noun: str, context: Context) -> WeightFlips:
    sentences = [Statement(f"{noun}_shift", _shift(flips, noun, context), priority=0)]
    if flips.shift and not context.level:
        sentences += _tilt_and_tipping(flips, noun)
    if flips.obstacle != "inert":
        sentences.append(Statement(f"{noun}_attainable", _who_can_win(flips, noun, context)))
        sentences.append(Statement(f"{noun}_sampled", _sampled(flips, noun, context)))
    key = tuple(each.text for each in sentences if each.priority < DETAIL)
    return flips.saying(sentences, _limits(flips, noun), key_statements=key)


def _shift(flips: WeightFlips, noun: str, context: Context) -> str:
    if flips.obstacle == "inert":
        return "Metric weights have no effect, since no scenario has more than one metric (exact)."
    if context.level:
        tied = phrases.listing(context.winners)
        return f"{tied} are level already, with no change of {noun} weights (exact)."
    if flips.obstacle == "dominance":
        return (
            f"No {noun} weights can put a rival ahead: {context.subject} is at least as good as "
            f"every rival in every {noun} (exact)."
        )
    if flips.shift is None:
        proof = "(exact)" if flips.exact else "(by search; some may exist)"
        return f"No {noun} weights were found that change the winner {proof}."
    source, sink = phrases.listing(flips.moved_from, 3), phrases.listing(flips.moved_to, 3)
    route = f", from {source} to {sink}," if source and sink else ""
    return (
        f"Moving {phrases.percent(flips.shift)} of the {noun} weight{route} lets {flips.rival} "
        f"draw level with {context.subject} {exactness(flips.exact)}."
    )


def _tilt_and_tipping(flips: WeightFlips, noun: str) -> Iterator[Statement]:
    nearest = nearest_tipping(flips.tipping)
    if flips.tilt is not None:
        condition = tilt_in_words(noun, flips.tilt, flips.exact)
        text = f"{flips.tilt_rival} draws level if {condition} {exactness(bool(flips.tilt_exact))}."
        yield Statement(f"{noun}_tilt", text, 2 if nearest is None else DETAIL)
    if nearest is not None:
        row = flips.tipping.row(nearest, named=True)
        yield Statement(f"{noun}_tipping", _tips_at(f"{noun} {row['label']}", row, flips.exact), 2)


def tilt_in_words(noun: str, factor: float, linear: bool) -> str:
    """Completes `B draws level if ...`."""
    if linear:
        return f"the {noun}s that favour it count {phrases.factor(factor)} times as much"
    if factor < 1 + 1e-8:
        return f"some {noun}s count even slightly more than others"
    return f"some {noun}s count just over {phrases.factor(factor)} times as much"


def _tips_at(what: str, row: dict[str, Any], exact: bool) -> str:
    then, at_present = phrases.percents_apart(row["weight"], row["now"])
    return (
        f"{row['rival']} draws level once {what} carries {then} of the weight, instead of "
        f"{at_present} {exactness(exact)}."
    )


def _who_can_win(flips: WeightFlips, noun: str, context: Context) -> str:
    n = len(flips.attainable)
    among = f"the {n} {'methods' if n == context.n_methods else 'leaders'}"
    able = flips.attainable.filter("can_win")["method"]
    settled = not flips.attainable["can_win"].has_nulls()
    return (
        f"Under some {noun} weights, {'' if settled else 'at least '}{len(able)} of {among} "
        f"can come first: {phrases.listing(able)} ({'exact' if settled else 'found by search'})."
    )


def _sampled(flips: WeightFlips, noun: str, context: Context) -> str:
    wide, middle, narrow = (
        phrases.percent(each.win_share[context.subject]) for each in flips.sampled
    )
    error = phrases.number(100 * max(each.standard_error for each in flips.sampled), 2)
    return (
        f"With random {noun} weights, {context.subject} wins {narrow} of draws near the declared "
        f"weights, {middle} further out and {wide} far from them (sampled, "
        f"{flips.sampled[0].draws:,} draws each; standard error up to {error} points)."
    )


def _limits(flips: WeightFlips, noun: str) -> Iterator[Finding]:
    if not flips.exact and flips.obstacle != "inert":
        yield info(
            "weights_searched",
            f"The score is not linear in the {noun} weights, so their flips come from a search "
            f"and are upper bounds. {FULL} widens the search.",
        )
    if flips.exact and (bounds := len(flips.attainable.filter(proven=False))):
        yield info(
            "cut_down",
            f"For {phrases.count(bounds, 'method')}, the ranks attainable by {noun} weights are "
            f"outer bounds. {FULL} lets the solver go further.",
        )
    yield from cut_downs(flips.caveats)


def describe_level(trait: str, level: str) -> str:
    """`n = 25` or `p ≤ 99,773`."""
    return (
        f"{trait} {level}"
        if level[:1] in "≤>" or level.startswith("in (")
        else f"{trait} = {level}"
    )


def _traits(by_trait: pl.DataFrame, exact: bool) -> list[str]:
    """The nearest flip of each trait, nearest first. A rise is easier to picture than a fall."""
    change = pl.col("weight") - pl.col("now")
    tipping = by_trait.drop_nulls("rival").sort(
        change.abs().round(9), change < 0, maintain_order=True
    )
    nearest = tipping.unique("trait", keep="first", maintain_order=True).head(3)
    return [
        _tips_at(describe_level(row["trait"], row["level"]), row, exact)
        for row in nearest.iter_rows(named=True)
    ]


def of_scaling(result: Scaling, context: Context) -> Scaling:
    return result.saying(_first_is_key("anchor", _anchors(result, context)))


def _anchors(result: Scaling, context: Context) -> list[str]:
    if context.level:
        return ["The winners are level already, with no change of anchors (exact)."]
    # Either side makes the same flip in a sum. The high one less often leaves the natural range.
    other = pl.col("now").reverse().over("metric")
    stretch = (pl.col("value") - other) / (pl.col("now") - other)
    flipping = result.anchors.sort(
        stretch.log().abs().round(6), pl.col("side") == "low", maintain_order=True
    ).drop_nulls("rival")
    texts = []
    nearest = flipping.unique("metric", keep="first", maintain_order=True).head(3)
    for row in nearest.iter_rows(named=True):
        digits = phrases.digits_apart([row["value"], row["now"]])
        texts.append(
            f"{row['rival']} draws level if the {row['side']} anchor of {row['metric']} is "
            f"{phrases.number(row['value'], digits)} instead of "
            f"{phrases.number(row['now'], digits)} {exactness(result.exact)}."
        )
    if result.exact:
        return texts or ["No value of any one anchor changes the winner (exact)."]
    return texts or ["No value of any one anchor was found that changes the winner (by search)."]
