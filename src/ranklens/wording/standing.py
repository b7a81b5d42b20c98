"""What does hold: the subject's standing, and the order among the leaders."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.analyses.standing.analysis import Standings
from ranklens.results import Ordering, Statement
from ranklens.results.base import DETAIL

_CHECK_NAMES = {
    "weights": "other weights",
    "scaling": "other scalings",
    "aggregation": "other ways of aggregating",
    "failures": "other ways of counting failed runs",
    "scenario_removal": "the removal of one {unit}",
    "group_removal": "the removal of one group",
    "metric_removal": "the removal of one metric",
    "rival_removal": "the removal of one rival",
    "replicate_noise": "the noise between replicates",
    "scenario_sampling": "the noise between {unit}s",
}
_LISTED_TIERS = 5


def challenge_name(check: str, context: Context) -> str:
    """Completes `It survives ...`."""
    if check == "replicate_noise" and context.n_replicates == 1:
        return "the reported errors"
    return context.nouns.of(_CHECK_NAMES[check]).format(unit=context.unit)


def rivals_that(standings: Standings, relation: str) -> list[str]:
    return standings.standing.filter(relation=relation)["rival"].to_list()


def ordering(standings: Standings, noise_assessed: bool, context: Context) -> Ordering:
    sentences = [
        Statement("standing", text) for text in _standing(standings, noise_assessed, context)
    ]
    sentences.append(
        Statement("tiers", _tiers(standings, context), 0 if len(standings.order) else DETAIL)
    )
    return Ordering(tiers=standings.tiers).saying(sentences)


def _standing(standings: Standings, noise_assessed: bool, context: Context) -> Iterator[str]:
    subject, margin = phrases.short(context.subject), context.plan.checks.equivalence
    if beaten := rivals_that(standings, "beats"):
        yield f"{subject} beats {_some(beaten, context)} under every check."
    if ahead := rivals_that(standings, "loses"):
        yield f"{subject} loses to {_some(ahead, context)} under every check."
    if level := rivals_that(standings, "level"):
        within = f", to within {margin:g}" if margin else ""
        yield f"{subject} is level with {_some(level, context)}{within}."
    for relation in ("leads", "trails"):
        rows = standings.standing.filter(relation=relation)
        if rows.is_empty():
            continue
        why = _why(rows, context) if noise_assessed else "noise was not assessed"
        yield f"{subject} {relation} {_some(rows['rival'].to_list(), context)}, but {why}."


def _some(rivals: list[str], context: Context) -> str:
    if len(rivals) <= 4:
        return phrases.listing(rivals)
    if len(rivals) == context.n_methods - 1:
        return f"all {len(rivals):,} rivals"
    own = context.scores[context.subject]
    closest = min(rivals, key=lambda rival: abs(context.scores[rival] - own))
    return f"{len(rivals):,} {context.nouns.methods} (the closest is {phrases.short(closest)})"


def _why(rows: pl.DataFrame, context: Context) -> str:
    """The check that most of these pairs fail, and those that all of them fail too."""
    times = Counter(check for fails in rows["fails"] for check in fails)
    of_all = [challenge_name(check, context) for check, n in times.items() if n == len(rows)]
    if of_all:
        subject = "that does not survive" if len(rows) == 1 else "none of those gaps survives"
        return f"{subject} {phrases.joined(of_all[-3:], 'or')}"
    check, n = times.most_common(1)[0]
    return (
        f"each of those gaps fails a check: {n:,} do not survive {challenge_name(check, context)}"
    )


def _tiers(standings: Standings, context: Context) -> str:
    tiers, n = standings.tiers, context.n_leaders
    among = f"the {n} {context.nouns.methods if n == context.n_methods else 'leaders'}"
    n_pairs, n_surviving = n * (n - 1) // 2, len(standings.order)
    # A named subject's own pairs get a milder correction, so its standing may hold more.
    settled = standings.standing["relation"].is_in(["beats", "loses"]).any()
    strictly = " when all pairs are tested at once" if context.plan.claim.method and settled else ""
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
