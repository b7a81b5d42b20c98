"""What other analyses and removals do to the claim."""

from collections.abc import Iterator

from ranklens.checks.challenges import Setback
from ranklens.context import Context
from ranklens.findings import Finding, info
from ranklens.records.base import DETAIL, Statement
from ranklens.sections.influence.words import removals_in_words
from ranklens.sections.refits.result import Refits
from ranklens.text import phrases
from ranklens.votes.challenges import AlternativeDropped
from ranklens.wording.claims import changes_survived, setback_in_words
from ranklens.wording.limits import cut_downs
from ranklens.wording.votes import CHANGES, vote_change_in_words


def of_refits(result: Refits, context: Context) -> Refits:
    found = [each for each in result.caveats if isinstance(each, Setback)]
    clauses = [x for each in found if each.kind in CHANGES for x in setback_in_words(each, context)]
    sentences = [Statement("alternative", phrases.sentence(x), 2) for x in clauses]
    if survived := result.alternatives.filter(flips=False).select("change", "column").rows():
        text = phrases.sentence(changes_survived(survived, context))
        sentences.append(Statement("alternatives_survived", text, DETAIL))
    removals = removals_in_words(result.without, result.caveats, context)
    sentences += [Statement("removal", text, 3) for text in removals]
    return result.saying(sentences, [*_dropped(result), *cut_downs(result.caveats)])


def _dropped(result: Refits) -> Iterator[Finding]:
    for each in (each for each in result.caveats if isinstance(each, AlternativeDropped)):
        change = vote_change_in_words(each.change, each.column)
        why = "the votes would not give every rating"
        if each.too_uneven:
            why = "the weights would be so uneven as to waste over half of the votes"
        yield info("alternative_dropped", f"No analysis was tried in which {change}, since {why}.")
