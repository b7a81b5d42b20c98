"""Who wins and where the subject loses."""

from collections.abc import Iterator

from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.ranking.result import RankingRecord
from ranklens.sections.ranking.words.conditions import conditions
from ranklens.text import phrases
from ranklens.wording.recipes import recipe_in_words


def of_ranking(result: RankingRecord, context: Context) -> RankingRecord:
    return result.saying(
        [
            Statement("ranking", first_place(context) + ".", priority=0),
            *_worst_scenarios(result, context),
        ],
        [*result.findings, *conditions(result.caveats, context)],
        recipe_words=recipe_in_words(context),
        where_it_loses=where_it_loses(context),
    )


def _worst_scenarios(result: RankingRecord, context: Context) -> Iterator[Statement]:
    own = result.worst_scenarios.filter(method=context.subject)
    for row in own.iter_rows(named=True) if context.n_counted > 1 else ():
        yield Statement(
            "worst_scenario",
            f"At its worst, the {phrases.short(row['metric'])} of "
            f"{phrases.short(context.subject)} is "
            f"{phrases.number(row['value'], 3)}, in {context.nouns.scenario} "
            f"{phrases.short(row['scenario'])}.",
            priority=0,
        )


def first_place(context: Context) -> str:
    """`A ranks first, with 5 against 5.5 for B (lower is better)`."""
    winners = context.winners
    next_best = list(context.scores)[len(winners) :][:1]
    scores = [context.scores[method] for method in (winners[0], *next_best)]
    shown = phrases.numbers_apart(scores)
    verb = "ranks first" if len(winners) == 1 else "tie for first"
    against = f" against {shown[1]} for {phrases.short(next_best[0])}" if next_best else ""
    return (
        f"{phrases.listing(winners)} {verb}, with {shown[0]}{against} ({context.better} is better)"
    )


def where_it_loses(context: Context) -> str:
    name, defeats, claim = phrases.short(context.subject), context.defeats, context.claim
    scenario, scenarios = context.nouns.scenario, context.nouns.scenarios
    rivals = phrases.listing(claim.beats, last="or")
    loses = f"{rivals or 'some rival'} beats {name}"
    never = f"{name} is not beaten by {rivals}" if rivals else f"no rival beats {name}"
    if claim.within > 1:
        top = f"the top {claim.within:,}" + (" among its named rivals" if rivals else "")
        loses, never = f"{name} is outside {top}", f"{name} does not leave {top}"
    if context.n_counted < 2:
        there = (
            f"{loses} on {phrases.listing(defeats.metrics)}"
            if defeats.metrics
            else f"{never} on any metric"
        )
        return f"Only one {scenario} counts. There, {there}."
    skipped = phrases.count(defeats.skipped, scenario)
    absent = f" {name} has no result in {skipped}." if defeats.skipped else ""
    if not defeats.beaten:
        return phrases.sentence(f"{never} in any {scenario}") + absent
    count = f"In {defeats.beaten:,} of the {context.n_counted:,} {scenarios}, {loses}"
    if defeats.beaten > len(defeats.lowest):
        lowest = phrases.listing(label for label, _ in defeats.lowest)
        worst = (
            f"Against {phrases.listing(claim.beats)}, {name} does worst"
            if rivals
            else "It ranks lowest"
        )
        return f"{count}. {worst} in {lowest}.{absent}"
    by_leader: dict[str, list[str]] = {}
    for label, leader in defeats.lowest:
        by_leader.setdefault(leader, []).append(label)
    examples = "; ".join(
        f"{phrases.short(leader)} is better in {phrases.named(scenario, labels)}"
        for leader, labels in by_leader.items()
    )
    return f"{count}: {examples}.{absent}"
