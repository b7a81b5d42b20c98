"""What the lead rests on."""

from collections.abc import Iterator, Sequence

import polars as pl

from ranklens.checks.challenges import Setback
from ranklens.context import Context
from ranklens.records.base import DETAIL, Caveat, Statement
from ranklens.records.caveats import CutDown
from ranklens.sections.influence.result import Influence
from ranklens.text import phrases
from ranklens.wording.claims import (
    ahead_and_behind,
    already_tied,
    catches_up,
    changes_it,
    is_unchanged,
    setback_in_words,
)
from ranklens.wording.limits import cut_downs, exactness, removed_noun


def of_influence(result: Influence, context: Context) -> Influence:
    texts = [("fewest", _fewest(result, context))] if context.n_counted > 1 else []
    texts += [("share", text) for text in _shares(result.shares, context)]
    removals = removals_in_words(result.without, result.caveats, context)
    texts += [("removal", text) for text in removals]
    sentences = [
        Statement(name, text, DETAIL if at else 1) for at, (name, text) in enumerate(texts)
    ]
    return result.saying(sentences, cut_downs(result.caveats))


def _fewest(result: Influence, context: Context) -> str:
    fewest, nouns = result.fewest_scenarios, context.nouns
    if fewest is None or result.fewest_rival is None:
        if result.fewest_exact:
            # A method that is nowhere better may still be left level.
            if not context.claim.true:
                return f"No removal of {nouns.scenarios} {changes_it(context)} (exact)."
            what = "claim" if context.claim.stated else "result"
            return f"No removal of {nouns.scenarios} reverses the {what} (exact)."
        return f"A search found no removal of {nouns.scenarios} that {changes_it(context)}."
    if not fewest:
        return f"{already_tied(context)}, with no {nouns.scenario} removed (exact)."
    return (
        f"Removing {len(fewest):,} of the {context.n_counted:,} {nouns.scenarios} "
        f"({phrases.listing(fewest)}) lets {catches_up(result.fewest_rival, context)} "
        f"{exactness(result.fewest_exact)}."
    )


def _shares(shares: pl.DataFrame, context: Context) -> Iterator[str]:
    ahead, behind = ahead_and_behind(context.closest_rival, context)
    lead = f"{ahead}'s lead over {behind}"
    for (axis,), rows in shares.drop_nulls("share").group_by("axis", maintain_order=True):
        top = max(rows.iter_rows(named=True), key=lambda row: row["share"])
        part = phrases.share_of_lead(top["share"])
        supplies = (
            f"{part} of {lead}"
            if top["share"] <= 1.005
            else f"{part} {lead}, which the others reduce"
        )
        yield (
            f"{context.nouns.of(axis).capitalize()} {phrases.short(top['label'])} has "
            f"{phrases.percent(top['weight'])} of the weight and supplies {supplies} "
            f"({'exact' if top['exact'] else 'estimated by removing it'})."
        )


def removals_in_words(
    without: pl.DataFrame, caveats: Sequence[Caveat], context: Context
) -> Iterator[str]:
    """A sentence for each axis."""
    ran = without.filter(pl.col("winners").list.len() > 0)
    cut = {x.axis: x.wanted for x in caveats if isinstance(x, CutDown) and x.work == "removals"}
    for (axis,), rows in ran.group_by("axis", maintain_order=True):
        found = [each for each in caveats if isinstance(each, Setback) and each.kind == axis]
        clauses = [clause for each in found[:3] for clause in setback_in_words(each, context)]
        survived = removals_survived(axis, len(rows), cut.get(axis), context)
        text = f"{'; '.join(clauses)} (exact)" if clauses else survived
        yield phrases.sentence(text)


def removals_survived(axis: str, tried: int, wanted: int | None, context: Context) -> str:
    noun = context.nouns.of(removed_noun(axis))
    of_all = f" of {wanted:,}" if wanted and wanted > tried else ""
    return f"{is_unchanged(context)} without any one {noun} ({tried:,}{of_all} tried)"
