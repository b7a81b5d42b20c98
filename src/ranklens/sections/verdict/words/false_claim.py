"""What a false claim lacks: how sure its gap is, and which changes would make it true."""

from collections.abc import Iterator

from ranklens.checks.challenges import Setback
from ranklens.checks.evidence import Deficit, Tilt
from ranklens.checks.judge import Judgement
from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.verdict.words.noise_checks import (
    OPEN_FIRST,
    deficit_in_words,
    gap_against_noise,
)
from ranklens.sections.weights.words import least_tilt_in_words
from ranklens.text import phrases
from ranklens.wording.claims import conditions_of

_LISTED_CHANGES = 3


def for_the_headline(judgement: Judgement, n_clauses: int, context: Context) -> str:
    """A sentence of up to this many clauses, to follow the one that says why it is false."""
    deficits = sorted(judgement.evidence(Deficit), key=lambda each: OPEN_FIRST.index(each.outcome))
    clauses = [f"that gap {gap_against_noise(each, context)}" for each in deficits[:1]]
    if changes := _changes_that_make_it_true(judgement, context):
        clauses.append(f"the claim would hold {changes[0]}")
    else:
        tilts = [each for each in _tilts(judgement) if not each.enough]
        clauses += [least_tilt_in_words(each, context) for each in tilts[:1]]
    return phrases.sentence(", and ".join(clauses[:n_clauses])) if clauses else ""


def for_the_paragraph(judgement: Judgement, context: Context) -> Iterator[Statement]:
    for deficit in judgement.evidence(Deficit):
        yield Statement("gap", phrases.sentence(deficit_in_words(deficit, context)))
    if not judgement.noise_assessed and not context.tied:
        yield Statement("no_noise", "Noise was not assessed, so the gap may be chance.")
    changes = _changes_that_make_it_true(judgement, context)
    if more := len(changes[_LISTED_CHANGES:]):
        changes[_LISTED_CHANGES:] = [f"after {phrases.few(more, 'other change')}"]
    if changes:
        yield Statement("would_hold", f"The claim would hold {', or '.join(changes)}.")
    for tilt in _tilts(judgement)[:1]:
        text = phrases.sentence(least_tilt_in_words(tilt, context))
        yield Statement("would_hold", text)


def _tilts(judgement: Judgement) -> list[Tilt]:
    """Those that draw the subject level, the least first."""
    found = (each for each in judgement.evidence(Tilt) if each.factor)
    return sorted(found, key=lambda tilt: tilt.factor or 0)


def _changes_that_make_it_true(judgement: Judgement, context: Context) -> list[str]:
    """Each completes `the claim would hold ...`."""
    found = (each for each in judgement.evidence(Setback) if each.reversed)
    return [change for each in found for change in conditions_of(each, context)]
