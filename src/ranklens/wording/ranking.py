"""Who wins and where the subject loses."""

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.results import (
    RankingRecord,
    ScoreVsRank,
    Statement,
)
from ranklens.results.base import DETAIL
from ranklens.wording.conditions import conditions
from ranklens.wording.recipes import recipe_in_words


def of_ranking(result: RankingRecord, context: Context) -> RankingRecord:
    return result.saying(
        [Statement("ranking", first_place(context) + ".", priority=0)],
        [*result.findings, *conditions(result.caveats, context)],
        recipe_words=recipe_in_words(context),
        where_it_loses=where_it_loses(context),
    )


def first_place(context: Context) -> str:
    """`A ranks first, with 5 against 5.5 for B (lower is better)`."""
    winners = context.winners
    next_best = list(context.scores)[len(winners) :][:1]
    scores = [context.scores[method] for method in (winners[0], *next_best)]
    shown = [phrases.number(score, phrases.digits_apart(scores)) for score in scores]
    verb = "ranks first" if len(winners) == 1 else "tie for first"
    against = f" against {shown[1]} for {next_best[0]}" if next_best else ""
    return (
        f"{phrases.listing(winners)} {verb}, with {shown[0]}{against} ({context.better} is better)"
    )


def where_it_loses(context: Context) -> str:
    name, defeats = context.subject, context.defeats
    if context.n_counted < 2 and defeats.metrics:
        metrics = phrases.listing(defeats.metrics)
        return f"Only one scenario counts. There, {name} is beaten on {metrics}."
    if context.n_counted < 2:
        return f"Only one scenario counts, and no rival beats {name} there on any metric."
    skipped = phrases.count(defeats.skipped, "scenario")
    absent = f" It has no result in {skipped}." if defeats.skipped else ""
    if not defeats.beaten:
        return f"No rival beats {name} in any scenario.{absent}"
    by_leader: dict[str, list[str]] = {}
    for scenario, leader in defeats.lowest:
        by_leader.setdefault(leader, []).append(scenario)
    examples = "; ".join(
        f"{leader} is better in {phrases.named('scenario', scenarios)}"
        for leader, scenarios in by_leader.items()
    )
    link = ". Where it ranks lowest," if defeats.beaten > len(defeats.lowest) else ":"
    return (
        f"{name} is beaten in {defeats.beaten:,} of the {context.n_counted:,} scenarios{link} "
        f"{examples}.{absent}"
    )


def of_score_vs_rank(result: ScoreVsRank, context: Context) -> ScoreVsRank:
    by_score, by_rank = map(phrases.listing, (result.score_winners, result.rank_winners))
    agree = result.score_winners == result.rank_winners
    texts = [
        f"The mean score and the mean rank both put {by_score} first."
        if agree
        else f"The mean score puts {by_score} first, but the mean rank puts {by_rank} first."
    ]
    if result.scenarios:
        texts.append(
            f"{'Further down, the two disagree. ' if agree else ''}Because of the size of its lead "
            f"in {phrases.named('scenario', result.scenarios)}, {result.pair[0]} has a better mean "
            f"score than {result.pair[1]}, which has the better mean rank."
        )
    return result.saying(Statement("score_vs_rank", text, DETAIL if agree else 0) for text in texts)
