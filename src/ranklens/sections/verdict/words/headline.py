"""The verdict in at most 60 words: the judgement first, then the strongest thing that holds."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ranklens.checks.challenges import Setback
from ranklens.checks.evidence import CheckResult, NoiseTests, SelfServingFill, Tilt
from ranklens.checks.judge import Judgement
from ranklens.checks.table import CHECKS, NOISE_CHECKS
from ranklens.context import Context
from ranklens.core.stages.choices import CHOICES
from ranklens.records.base import Names
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.sections.ordering.compute.analysis import Standings
from ranklens.sections.ordering.words import challenge_name, rivals_that
from ranklens.sections.verdict.words.evidence import in_words
from ranklens.sections.verdict.words.false_claim import for_the_headline
from ranklens.sections.verdict.words.noise_checks import OPEN_FIRST, lead_in_doubt, lead_untested
from ranklens.text import phrases
from ranklens.text.parts import plain
from ranklens.wording.claims import as_clause, conditions_of, outcome
from ranklens.wording.gaps import size_of_gap
from ranklens.wording.recipes import score_name

MOST_WORDS = 60
_FEW_ENOUGH_TO_CHAIN = 5


def headline(
    judgement: Judgement, standings: Standings, gap: HeadToHead, indistinct: Names, context: Context
) -> str:
    """`indistinct` are the rivals that the whole table and their overlaps order differently."""
    after_a_rival = context.claim.stated or gap.sole_rival
    doubts = list(_doubts(judgement, indistinct, after_a_rival, context))
    holds = _what_holds(judgement, standings, context)
    drafts = (
        f"{_judgement(judgement, gap, doubts, n_doubts, context)} {ending}".strip()
        for n_doubts, ending in ((2, holds), (1, holds), (1, ""))
    )
    outcome = "survives" if judgement.passed else "does not survive"
    shortest = f"The claim about {phrases.short(context.subject)} {outcome} the checks."
    return next((draft for draft in drafts if len(plain(draft).split()) <= MOST_WORDS), shortest)


def _judgement(
    judgement: Judgement, gap: HeadToHead, doubts: list[str], n_doubts: int, context: Context
) -> str:
    gives_gap = gap.sole_rival and not context.tied
    if not context.claim.true:
        why = f"{_who(context)} trails {_by(gap, context)}" if gives_gap else why_false(context)
        refuted = f"It is not true that {as_clause(context.claim)}: {why}."
        return f"{refuted} {for_the_headline(judgement, n_doubts, context)}".strip()
    opening = _stated(context) if context.claim.stated else _best(context)
    if gives_gap:
        # As for "beats" in the standing.
        opening = _lead(
            gap, not doubts and judgement.noise_assessed and judgement.all_pass, context
        )
    if context.tied:
        return f"{opening}."
    if doubts:
        return f"{opening}, but {', and '.join(doubts[:n_doubts])}."
    if not any(check.ran for check in judgement.checks.values()):
        return f"{opening}. Nothing could be tested."
    if any(check.status == "fails" for check in judgement.checks.values()):
        return f"{opening}, and no check reverses that."
    which = "" if judgement.all_pass else " that could be run"
    return f"{opening}, and that survives every check{which}."


def why_false(context: Context) -> str:
    rival = context.closest_rival
    own, other = _own_and_rivals_score(context)
    if context.tied:
        return f"{_who(context)} is level with {phrases.short(rival)}, at {own}"
    place = f"{context.rank:,} of {context.n_methods:,}"
    return f"{_who(context)} ranks {place}, with {own} against {other} for {phrases.short(rival)}"


def _who(context: Context) -> str:
    """The subject, just after the claim. A pronoun could stand for a rival that the claim names."""
    return phrases.short(context.subject) if context.claim.beats else "it"


def _own_and_rivals_score(context: Context) -> list[str]:
    scores = [context.scores[context.subject], context.scores[context.closest_rival]]
    return phrases.numbers_apart(scores, 3)


def _by(gap: HeadToHead, context: Context) -> str:
    name, aside = score_name(context)
    return f"by {size_of_gap(gap, context)} in {name}{aside}"


def _lead(gap: HeadToHead, is_clear: bool, context: Context) -> str:
    leads = f"{'beats' if is_clear else 'leads'} {phrases.short(gap.rival)}"
    if context.claim.stated:
        return f"{phrases.short(gap.subject)} {leads} {_by(gap, context)}"
    return f"{_best(context)} and {leads} by {size_of_gap(gap, context)}"


def _best(context: Context) -> str:
    name, aside = score_name(context)
    own, _ = _own_and_rivals_score(context)
    extreme = "best" if aside else "lowest" if context.better == "lower" else "highest"
    aside += ", provisional" if context.subject in context.provisional else ""
    verb = "share" if context.tied else "has"
    return f"{phrases.listing(context.winners, 3)} {verb} the {extreme} {name} ({own}{aside})"


def _stated(context: Context) -> str:
    name, aside = score_name(context)
    rival = context.closest_rival
    own, other = _own_and_rivals_score(context)
    whose = "" if context.claim.beats == (rival,) else f" for {phrases.short(rival)}"
    return f"{as_clause(context.claim)} by {name} ({own} against {other}{whose}{aside})"


def _doubts(
    judgement: Judgement, indistinct: Names, after_a_rival: bool, context: Context
) -> Iterator[str]:
    """Once a rival may have been named, the subject is named too, and is no longer `it`."""
    subject = phrases.short(context.subject)
    whose = f"{subject}'s" if after_a_rival or indistinct else "its"
    if indistinct:
        yield (
            f"{subject if after_a_rival else 'it'} cannot be told apart from "
            f"{phrases.listing(indistinct, 3)}, given the results that are missing"
        )
    checks = judgement.checks
    failing = [name for name in checks if checks[name].status == "fails"]
    failing.sort(key=lambda name: (_finds_only_ties(checks[name]), CHECKS[name].priority))
    # Only one doubt about noise is named, and an open lead says more than a conditional one.
    of_noise = [name for name in failing if name in NOISE_CHECKS and not indistinct]
    gravest = min(of_noise, key=lambda name: OPEN_FIRST.index(checks[name].lack), default=None)
    # The rivals that a doubt has named as overturning the claim.
    named: set[Names] = set()
    for name in (each for each in failing if each not in NOISE_CHECKS or each == gravest):
        if doubt := _doubt(name, checks[name], named, whose, context):
            yield doubt
            whose = f"{subject}'s"
    if any(check.ran for check in checks.values()) and not judgement.noise_assessed:
        yield "noise was not assessed"


def _finds_only_ties(check: CheckResult) -> bool:
    return all(isinstance(each, Setback) and not each.reversed for each in check.evidence)


def _doubt(
    name: str, check: CheckResult, named: set[Names], whose: str, context: Context
) -> str | None:
    setbacks = [each for each in check.evidence if isinstance(each, Setback)]
    for evidence in sorted(setbacks, key=lambda each: not each.reversed) or check.evidence:
        match evidence:
            case Setback(kind, labels, by) if by not in named:
                named.add(by)
                happens = outcome(evidence, context)
                if kind == "pool":
                    return f"{happens} by {CHOICES[kind][labels[0]].words}"
                if CHECKS[name].removes:
                    one_removal = replace(evidence, labels=labels[:1])
                    return f"{happens} {conditions_of(one_removal, context)[0]}"
                return f"{happens} under {challenge_name(name, context)}"
            case NoiseTests(close=()):
                return f"{whose} {lead_untested(evidence, context)}"
            case NoiseTests(close=close):
                rivals = phrases.listing(close)
                if len(close) > 2:
                    rivals = f"{phrases.few(len(close), 'rival')}, tested one by one,"
                noise = challenge_name(name, context)
                return f"{whose} {lead_in_doubt(evidence, rivals, noise, context)}"
            case Tilt(rival=rival) if (rival,) not in named:
                return in_words(evidence, context)
            case SelfServingFill(wholly=True):
                return f"{whose} failed runs cost it nothing"
    return None


def _what_holds(judgement: Judgement, standings: Standings, context: Context) -> str:
    tiers, beaten = standings.tiers, rivals_that(standings, "beats")
    if judgement.passed and not context.claim.stated:
        return ""
    is_chain = len(tiers) > 2 or (len(tiers) == 2 and len(tiers[0]) > 1)
    if is_chain and context.n_methods <= min(_FEW_ENOUGH_TO_CHAIN, context.n_leaders):
        return _chain(tiers)
    margin, subject = context.plan.checks.equivalence, phrases.short(context.subject)
    tied = rivals_that(standings, "level") if margin else []
    if tied:
        return f"{subject} is level with {_some(tied, context)}, to within {margin:g}."
    if beaten and set(beaten) != set(context.claim.beats):
        also = "also " if judgement.passed and context.claim.beats else ""
        others = [each for each in beaten if not also or each not in context.claim.beats]
        return f"{subject} {also}clearly beats {_some(others, context)}." if others else ""
    holding = [name for name, check in judgement.checks.items() if check.status == "holds"]
    if holding and not judgement.passed:
        survived = phrases.joined([challenge_name(name, context) for name in holding[:2]])
        return f"{'The claim' if context.claim.stated else 'The result'} survives {survived}."
    return ""


def _some(rivals: list[str], context: Context) -> str:
    if len(rivals) <= 3:
        return phrases.listing(rivals)
    if len(rivals) == context.n_methods - 1:
        return f"all {len(rivals):,} rivals"
    others = f"{len(rivals):,} of the other {context.n_methods - 1:,} {context.nouns.methods}"
    return f"{others}, corrected for multiple testing"


def _chain(tiers: tuple[Names, ...]) -> str:
    """`A and B clearly beat C, which clearly beats D.`"""
    links = [
        f"clearly {'beats' if len(above) == 1 else 'beat'} {phrases.listing(below)}"
        for above, below in pairwise(tiers)
    ]
    return f"{phrases.listing(tiers[0])} {', which '.join(links)}."
