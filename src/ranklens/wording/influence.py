"""What the lead rests on."""

from collections.abc import Iterator

import polars as pl

from ranklens import phrases
from ranklens.analyses.checks.analysis import removals_of
from ranklens.analyses.checks.evidence import Removals
from ranklens.analyses.context import Context
from ranklens.results import (
    Influence,
    Statement,
)
from ranklens.results.base import DETAIL
from ranklens.wording.limits import cut_downs, exactness, removed_noun


def of_influence(result: Influence, context: Context) -> Influence:
    texts = [("fewest", _fewest(result, context))] if context.n_counted > 1 else []
    texts += [("share", text) for text in _shares(result.shares, context)]
    for axis in result.without["axis"].unique(maintain_order=True):
        clause = removals_in_words(removals_of(result, axis))
        texts.append(("removal", phrases.sentence(f"{clause} (exact)")))
    sentences = [
        Statement(name, text, DETAIL if at else 1) for at, (name, text) in enumerate(texts)
    ]
    return result.saying(sentences, cut_downs(result.caveats))


def _fewest(result: Influence, context: Context) -> str:
    fewest = result.fewest_scenarios
    if fewest is None and result.fewest_exact:
        return "No removal of scenarios puts a rival ahead (exact)."
    if fewest is None:
        return "No removal of scenarios was found that changes the winner (by search)."
    if not fewest:
        return "The winners are level already, with no scenario removed (exact)."
    return (
        f"Removing {len(fewest):,} of the {context.n_counted:,} scenarios "
        f"({phrases.listing(fewest)}) lets {result.fewest_rival} draw level or pass "
        f"{exactness(result.fewest_exact)}."
    )


def _shares(shares: pl.DataFrame, context: Context) -> Iterator[str]:
    for (axis,), rows in shares.drop_nulls("share").group_by("axis", maintain_order=True):
        top = max(rows.iter_rows(named=True), key=lambda row: row["share"])
        part, offset = f"{phrases.percent(top['share'])} of", ""
        if top["share"] > 1.005:
            part, offset = f"{phrases.factor(top['share'])} times", ", which the others reduce"
        yield (
            f"{axis.capitalize()} {top['label']} has {phrases.percent(top['weight'])} of the "
            f"weight and supplies {part} {context.subject}'s lead over {context.closest_rival}"
            f"{offset} ({'exact' if top['exact'] else 'estimated by removing it'})."
        )


def removals_in_words(removals: Removals) -> str:
    """A clause on removing one scenario, metric or rival."""
    noun = removed_noun(removals.axis)
    if not removals.overturning:
        return f"removing any one {noun} ({removals.tried:,} tried) leaves the winner unchanged"
    clause = f"without {noun} {removals.label}, {phrases.first_place(removals.winners)}"
    if removals.overturning == 1:
        return clause
    return f"{clause}, one of {removals.overturning:,} such removals that change the winner"
