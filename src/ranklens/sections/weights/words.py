"""The flips of weights, in words."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

from ranklens.checks.evidence import Tilt
from ranklens.context import Context
from ranklens.findings import Finding, info
from ranklens.records.base import DETAIL, Statement, first_is_key
from ranklens.sections.weights.compute.attainable import OuterBounds
from ranklens.sections.weights.result import DerivedTilt, WeightFlips, Weights, nearest_tipping
from ranklens.text import phrases
from ranklens.text.labels import as_number
from ranklens.text.mentions import setting
from ranklens.text.nouns import axis_noun
from ranklens.wording.claims import (
    already_tied,
    catches_up_with,
    changes_it,
    for_the_last_place,
    has_one_challenger,
)
from ranklens.wording.limits import FULL, cut_downs, exactness


def of_weights(result: Weights, context: Context) -> Weights:
    parts = {axis: _of_flips(flips, axis, context) for axis, flips in result.by_axis().items()}
    sentences = [each for part in parts.values() for each in part.sentences]
    scenario = parts.get("scenario")
    if result.derived:
        priority = DETAIL if result.derived.tilt is None else 2
        sentences.append(Statement("derived_weights", _derived(result.derived, context), priority))
    of_traits = (
        _traits(result.by_trait, scenario.exact, context) if scenario and not context.tied else []
    )
    findings = [finding for part in parts.values() for finding in part.findings]
    findings += cut_downs(result.caveats)
    if context.witness_settings and any(flips.shift for flips in parts.values()):
        settings = phrases.joined([setting(*each) for each in context.witness_settings.items()])
        message = f"To try a flip yourself, keep the rest as it is here with {settings}."
        findings.append(info("witness_settings", message))
    return result.saying(
        [*sentences, *first_is_key("trait_tipping", of_traits)],
        findings,
        **parts,
        trait_statements=tuple(of_traits),
    )


def _derived(found: DerivedTilt, context: Context) -> str:
    derived = "The metric weights are derived from the scores"
    if context.tied:
        return f"{derived}, and {already_tied(context)}."
    if found.tilt is None or found.rival is None or found.factors is None:
        return f"{derived}, and {_no_tilt('metric', found.exact, context)}."
    raised = [metric for metric, factor in found.factors.items() if factor > 1 + 1e-9]
    condition = _tilt_in_words("metric", found.tilt, False, context)
    if found.tilt >= 1 + 1e-8:
        counts = "counts" if len(raised) == 1 else "count up to"
        condition = (
            f"{phrases.listing(raised, 3)} {counts} {phrases.factor(found.tilt)} times as much"
        )
    catching_up = catches_up_with(found.rival, context)
    return f"{derived}. {catching_up} if {condition} {exactness(found.exact)}."


def _no_tilt(noun: str, exact: bool, context: Context) -> str:
    if exact:
        return f"no tilt of the {noun} weights {changes_it(context)}"
    return f"a search found no tilt of the {noun} weights that {changes_it(context)}"


def _of_flips(flips: WeightFlips, axis: str, context: Context) -> WeightFlips:
    noun = context.nouns.of(axis_noun(axis))
    sentences = [Statement(f"{axis}_shift", _shift(flips, noun, context), priority=0)]
    if flips.shift:
        sentences += _tilt_and_tipping(flips, axis, context)
    if flips.obstacle != "inert":
        sentences.append(Statement(f"{axis}_attainable", _attainable(flips, noun, context)))
        sentences.append(Statement(f"{axis}_sampled", _sampled(flips, noun, context)))
    key = tuple(each.text for each in sentences if each.priority < DETAIL)
    return flips.saying(sentences, _limits(flips, axis_noun(axis)), key_statements=key)


def _shift(flips: WeightFlips, noun: str, context: Context) -> str:
    subject, claim = phrases.short(context.subject), context.claim
    if flips.obstacle == "inert":
        return (
            f"Metric weights have no effect, since no {context.nouns.scenario} has more than one "
            "metric (exact)."
        )
    if context.tied:
        return f"{already_tied(context)}, with no change of {noun} weights (exact)."
    if flips.obstacle == "dominance":
        return (
            f"No change of {noun} weights {changes_it(context)}: {_dominance(context)} in every "
            f"{noun} (exact)."
        )
    if flips.shift is None or flips.rival is None:
        effect = changes_it(context)
        if flips.exact:
            return f"No change of {noun} weights {effect} (exact)."
        return f"A search found no change of {noun} weights that {effect}, but one may exist."
    source, sink = _where(flips.moved_from, noun), _where(flips.moved_to, noun)
    route = f", from {source} to {sink}," if source and sink else ""
    move = f"Moving {phrases.percent(flips.shift)} of the {noun} weight{route}"
    rival, how = phrases.short(flips.rival), exactness(flips.exact)
    if not claim.true:
        return (
            f"{move} would draw {subject} level with {rival} {how}. Weights that are chosen after "
            "seeing the results are no evidence."
        )
    return f"{move} lets {rival} draw level with {subject}{for_the_last_place(context)} {how}."


def _dominance(context: Context) -> str:
    subject, claim = phrases.short(context.subject), context.claim
    if claim.true:
        rivals = "every rival" if claim.within == 1 else "enough of its rivals"
        if claim.beats and claim.within == 1:
            rivals = phrases.listing(claim.beats)
        return f"{subject} is at least as good as {rivals}"
    if claim.within > 1:
        return f"{claim.within:,} or more of its rivals are at least as good as {subject}"
    rival = phrases.listing(claim.beats, last="or") or "some rival"
    return f"{rival} is at least as good as {subject}"


def _where(labels: Sequence[str], noun: str) -> str:
    """Bare numbers take the noun, or `from 9 to 1` would read as weights."""
    if labels and all(as_number(label) is not None for label in labels):
        return phrases.named(noun, labels, 3)
    return phrases.listing(labels, 3)


def _tilt_and_tipping(flips: WeightFlips, axis: str, context: Context) -> Iterator[Statement]:
    nearest, noun = nearest_tipping(flips.tipping), context.nouns.of(axis_noun(axis))
    if flips.tilt is not None and flips.tilt_rival is not None:
        one_sided = flips.exact and has_one_challenger(context)
        condition = _tilt_in_words(noun, flips.tilt, one_sided, context)
        how = exactness(bool(flips.tilt_exact))
        text = f"{catches_up_with(flips.tilt_rival, context)} if {condition} {how}."
        yield Statement(f"{axis}_tilt", text, 2 if nearest is None else DETAIL)
    if nearest is not None:
        row = flips.tipping.row(nearest, named=True)
        what = f"{noun} {phrases.short(row['label'])}"
        yield Statement(f"{axis}_tipping", _tips_at(what, row, flips.exact, context), 2)


def _tilt_in_words(noun: str, factor: float, one_sided: bool, context: Context) -> str:
    """Completes `B draws level if ...`."""
    if factor < 1 + 1e-8:
        return f"some {noun}s count even slightly more than they do"
    if one_sided:
        whom = "it" if context.claim.true else phrases.short(context.subject)
        return f"the {noun}s that favour {whom} count {phrases.factor(factor)} times as much"
    return f"some {noun}s count about {phrases.factor(factor)} times as much"


def least_tilt_in_words(tilt: Tilt, context: Context) -> str:
    noun = context.nouns.of(axis_noun(tilt.axis))
    if tilt.factor is None or tilt.rival is None:
        return _no_tilt(noun, tilt.exact, context)
    catching_up = catches_up_with(tilt.rival, context)
    condition = _tilt_in_words(noun, tilt.factor, tilt.one_sided, context)
    if not tilt.enough:
        return f"{catching_up} if {condition}"
    return f"{'' if tilt.exact else 'in a search, '}{catching_up} only if {condition}"


def _tips_at(what: str, row: dict[str, Any], exact: bool, context: Context) -> str:
    then, at_present = phrases.percents_apart(row["weight"], row["now"])
    return (
        f"{catches_up_with(row['rival'], context)} once {what} carries {then} of the weight, "
        f"instead of {at_present} {exactness(exact)}."
    )


def _attainable(flips: WeightFlips, noun: str, context: Context) -> str:
    if context.claim.stated:
        own = flips.attainable.filter(method=context.subject).row(0, named=True)
        best, worst = own["best_rank"], own["worst_rank"]
        ranks = f"has rank {best:,}" if best == worst else f"ranks from {best:,} to {worst:,}"
        how = "exact" if own["proven"] else "outer bounds"
        return f"Whatever the {noun} weights, {phrases.short(context.subject)} {ranks} ({how})."
    n = len(flips.attainable)
    among = f"the {n} {context.nouns.methods if n == context.n_methods else 'leaders'}"
    able = flips.attainable.filter("can_win")["method"]
    settled = not flips.attainable["can_win"].has_nulls()
    return (
        f"Under some {noun} weights, {'' if settled else 'at least '}{len(able)} of {among} "
        f"can come first: {phrases.listing(able)} ({'exact' if settled else 'found by search'})."
    )


def _sampled(flips: WeightFlips, noun: str, context: Context) -> str:
    shares = [
        each.win_share[context.subject] if each.claim_share is None else each.claim_share
        for each in flips.sampled
    ]
    wide, middle, narrow = map(phrases.percent, shares)
    draws = flips.sampled[0].draws
    error = phrases.number(100 * max(math.sqrt(abs(x * (1 - x)) / draws) for x in shares), 2)
    what = (
        "the claim holds in" if context.claim.stated else f"{phrases.short(context.subject)} wins"
    )
    return (
        f"With random {noun} weights, {what} {narrow} of draws near the declared weights, {middle} "
        f"further out and {wide} far from them (sampled, {draws:,} draws each; standard error up "
        f"to {error} points)."
    )


def _limits(flips: WeightFlips, noun: str) -> Iterator[Finding]:
    if not flips.exact and flips.obstacle != "inert":
        yield info(
            "weights_searched",
            f"Flips of the {noun} weights come from a search, so smaller ones may exist. "
            f"{FULL} widens the search.",
        )
    for n in (each.n_methods for each in flips.caveats if isinstance(each, OuterBounds)):
        yield info(
            "cut_down",
            f"For {phrases.count(n, 'method')}, the ranks attainable by {noun} weights are "
            f"outer bounds. {FULL} lets the solver go further.",
        )
    yield from cut_downs(flips.caveats)


def describe_level(row: dict[str, Any]) -> str:
    """`n = 25` or `p ≤ 99,773`, for a row of `by_trait`."""
    trait, level = row["trait"], row["level"]
    return f"{trait} {level}" if row["is_range"] else f"{trait} = {phrases.short(level)}"


def _traits(by_trait: pl.DataFrame, exact: bool, context: Context) -> list[str]:
    """The nearest flip of each trait, nearest first. A rise is easier to picture than a fall."""
    change = pl.col("weight") - pl.col("now")
    tipping = by_trait.drop_nulls("rival").sort(
        change.abs().round(9), change < 0, maintain_order=True
    )
    nearest = tipping.unique("trait", keep="first", maintain_order=True).head(3)
    return [
        _tips_at(describe_level(row), row, exact, context) for row in nearest.iter_rows(named=True)
    ]
