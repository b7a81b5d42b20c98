"""What does hold: the subject's standing, and the order among the leaders."""

from collections import Counter
from collections.abc import Iterator

from ranklens.checks.table import CHECKS
from ranklens.context import Context
from ranklens.records.base import DETAIL, Statement
from ranklens.sections.ordering.compute.analysis import Standings
from ranklens.sections.ordering.compute.own_tests import PairDoubt
from ranklens.sections.ordering.result import Ordering
from ranklens.sections.uncertainty.words import errors_in_words
from ranklens.text import phrases
from ranklens.wording.designs import condition

_LISTED_TIERS = 5
_MOST_NAMED = 4


def challenge_name(check: str, context: Context) -> str:
    """Completes `It survives ...`."""
    if check == "replicate_noise" and context.n_replicates == 1:
        return errors_in_words(context)
    if check == "replicate_noise" and context.plan.data.items:
        return f"the noise between {context.nouns.replicates} and test items"
    cluster = phrases.joined(context.cluster_nouns, "or")
    return context.nouns.of(CHECKS[check].phrase).format(unit=context.unit, cluster=cluster)


def rivals_that(standings: Standings, relation: str) -> list[str]:
    return standings.standing.filter(relation=relation)["rival"].to_list()


def ordering(standings: Standings, context: Context) -> Ordering:
    sentences = [Statement("standing", text) for text in _standing(standings, context)]
    sentences.append(
        Statement("tiers", _tiers(standings, context), 0 if len(standings.order) else DETAIL)
    )
    return Ordering(tiers=standings.tiers).saying(sentences)


def _standing(standings: Standings, context: Context) -> Iterator[str]:
    subject, margin = phrases.short(context.subject), context.plan.checks.equivalence
    for relation, verb in (("beats", "beats"), ("loses", "loses to")):
        if rivals := rivals_that(standings, relation):
            is_counted = _MOST_NAMED < len(rivals) < context.n_methods - 1
            corrected = ", corrected for multiple testing" if is_counted else ""
            yield f"{subject} {verb} {_some(rivals, context)} under every check{corrected}."
    if tied := rivals_that(standings, "level"):
        within = f", to within {margin:g}" if margin else ""
        yield f"{subject} is level with {_some(tied, context)}{within}."
    for relation in ("leads", "trails"):
        by_reason: dict[str, list[str]] = {}
        for rival in rivals_that(standings, relation):
            by_reason.setdefault(_reason(standings.doubts[rival]), []).append(rival)
        for reason, rivals in by_reason.items():
            why = "noise was not assessed"
            if standings.noise_assessed:
                why = _why(reason, [standings.doubts[rival] for rival in rivals], context)
            yield f"{subject} {relation} {_some(rivals, context)}, but {why}."


def _reason(doubt: PairDoubt) -> str:
    if doubt.untested:
        return "untested"
    return "fails" if doubt.fails else "conditional" if doubt.unless else "correction"


def _some(rivals: list[str], context: Context) -> str:
    if len(rivals) <= _MOST_NAMED:
        return phrases.listing(rivals)
    if len(rivals) == context.n_methods - 1:
        return f"all {len(rivals):,} rivals"
    own = context.scores[context.subject]
    closest = min(rivals, key=lambda rival: abs(context.scores[rival] - own))
    return f"{len(rivals):,} {context.nouns.methods} (the closest is {phrases.short(closest)})"


def _why(reason: str, doubts: list[PairDoubt], context: Context) -> str:
    one = len(doubts) == 1
    if reason == "untested" and context.n_votes:
        return "one cluster alone links them, which is too few for a test"
    if reason == "untested":
        return "they have too few results in common for a test"
    if reason == "correction":
        gaps = "that gap" if one else "each of those gaps"
        return f"{gaps} is clear only on its own, and not once corrected for multiple testing"
    if reason == "conditional":
        unless = (design for doubt in doubts for design in doubt.unless)
        gaps = "that gap is" if one else "those gaps are"
        return f"{gaps} clear only if {condition(unless, context)}"
    times = Counter(check for doubt in doubts for check in doubt.fails)
    if of_all := [challenge_name(check, context) for check, n in times.items() if n == len(doubts)]:
        gaps = "that does not survive" if one else "none of those gaps, tested one by one, survives"
        return f"{gaps} {phrases.joined(of_all[-3:], 'or')}"
    check, n = times.most_common(1)[0]
    return (
        f"each of those gaps, tested one by one, fails a check: {n:,} "
        f"{'does' if n == 1 else 'do'} not survive {challenge_name(check, context)}"
    )


def _tiers(standings: Standings, context: Context) -> str:
    tiers, n = standings.tiers, context.n_leaders
    among = f"the {n} {context.nouns.methods if n == context.n_methods else 'leaders'}"
    n_pairs, n_surviving = n * (n - 1) // 2, len(standings.order)
    # The subject's own pairs may get a milder correction, so its standing can hold more.
    strictly = " when all pairs are tested at once" if n_pairs > 1 else ""
    if not n_surviving:
        return f"Among {among}, no pair keeps its order under every check{strictly}."
    if n_surviving == n_pairs:
        return f"The whole order of {among} survives every check."
    keep = "keeps its" if n_surviving == 1 else "keep their"
    how_many = f"{n_surviving:,} of {n_pairs:,} pairs"
    pairs = f"Among {among}, {how_many} {keep} order under every check{strictly}"
    if len(tiers) == 1:
        return f"{pairs}. The {context.nouns.methods} form no tiers."
    listed = [phrases.listing(tier, 6) for tier in tiers[:_LISTED_TIERS]]
    if len(tiers) > _LISTED_TIERS:
        listed.append(phrases.count(len(tiers) - _LISTED_TIERS, "more tier"))
    return f"{pairs}. The tiers are {'; then '.join(listed)}."
