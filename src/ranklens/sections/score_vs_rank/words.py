"""Whether the mean score and the mean rank agree, in words."""

from ranklens.context import Context
from ranklens.core.stages.pooling import POOLS
from ranklens.records.base import DETAIL, Statement
from ranklens.sections.score_vs_rank.result import ScoreVsRank
from ranklens.text import phrases


def of_score_vs_rank(result: ScoreVsRank, context: Context) -> ScoreVsRank:
    by_score, by_rank = map(phrases.listing, (result.score_winners, result.rank_winners))
    agree = result.score_winners == result.rank_winners
    texts = [
        f"The mean score and the mean rank both put {by_score} first."
        if agree
        else f"The mean score puts {by_score} first, but the mean rank puts {by_rank} first."
    ]
    if result.scenarios:
        first, second = map(phrases.short, result.pair)
        texts.append(
            f"{'Further down, the two disagree. ' if agree else ''}Because of the size of "
            f"{first}'s lead in {phrases.named(context.nouns.scenario, result.scenarios)}, "
            f"{first} has a better mean score than {second}, which has the better mean rank."
        )
    is_moot = result.on_different_scales and POOLS[context.recipe.pool].ignores_units
    if is_moot:
        texts.append(
            f"The {context.nouns.scenarios} are on very different scales, so the mean score "
            "follows those with the largest values."
        )
    priority = DETAIL if agree or is_moot else 0
    return result.saying(Statement("score_vs_rank", text, priority) for text in texts)
