"""Who wins the votes, what the ratings allow for, and whom the subject loses to."""

from collections.abc import Iterator

import polars as pl

from ranklens.context import Context
from ranklens.findings import Finding, info, warning
from ranklens.records.base import Statement
from ranklens.sections.ranking.result import RankingRecord
from ranklens.sections.ranking.words.ranking import first_place
from ranklens.sections.ratings.result import SIDE, LocalDegrees, RestOnFewClusters, n_with_records
from ranklens.text import phrases
from ranklens.text.mentions import setting
from ranklens.wording.votes import rating_in_words, record, sharing_a_cluster


def of_ratings(result: RankingRecord, context: Context) -> RankingRecord:
    sentences = [Statement("ranking", first_place(context) + ".", priority=0)]
    sentences += [Statement("control", text, 2) for text in _controls(result)]
    reference = context.plan.data.references
    origin = phrases.short(reference[0]) if reference else "The mean method"
    scale = f"{origin} has 1000, and a lead of 400 points means odds of 10 to 1."
    return result.saying(
        sentences,
        [*result.findings, *_provisional(result), *_assumed(result, context), *_cut_down(result)],
        recipe_words=(rating_in_words(context), scale),
        where_it_loses=_where_it_loses(result, context),
    )


def _worth(points: float, low: float | None, high: float | None, level: float | None) -> str:
    worth = f"{phrases.number(points)} points"
    if low is None or high is None or level is None:
        return worth
    ends = f"{phrases.number(low, 3)} to {phrases.number(high, 3)}"
    return f"{worth} ({phrases.percent(level)} interval {ends})"


def _controls(result: RankingRecord) -> Iterator[str]:
    for name, points, low, high in result.of_votes("controls").iter_rows():
        what = "Being the first side" if name == SIDE else f"One unit of {phrases.short(name)}"
        yield f"{what} is worth {_worth(points, low, high, result.level)}."


def _provisional(result: RankingRecord) -> Iterator[Finding]:
    rows = result.of_votes("ratings").filter("provisional").iter_rows(named=True)
    if names := [f"{phrases.short(row['method'])} ({record(row)})" for row in rows]:
        are = "rating of {} is" if len(names) == 1 else "ratings of {} are"
        yield warning(
            "provisional",
            f"The {are.format(phrases.listing(names))} provisional. Wins and losses in one "
            "direction alone give no finite rating, so a tie was added to each such record.",
        )


def _assumed(result: RankingRecord, context: Context) -> Iterator[Finding]:
    if context.cluster_nouns:
        yield info("vote_clusters", f"Intervals and tests allow for {sharing_a_cluster(context)}.")
    else:
        yield info("vote_clusters", "The votes are taken as independent.")
    for each in result.caveats:
        if isinstance(each, RestOnFewClusters):
            clusters = phrases.joined([f"{noun}s" for noun in context.cluster_nouns], "or")
            yield warning(
                "few_clusters",
                f"The intervals are wide for {phrases.listing(each.methods, 3)}, whose votes come "
                f"mostly from a few {clusters}.",
            )
    if not context.plan.data.clusters:
        how = f"Clusters are guessed from column names, unless {setting('clusters')} states them."
        yield info("clusters_unstated", how)
    if side := result.side_advantage:
        worth = _worth(side.points, side.low, side.high, result.level)
        yield info(
            "first_side",
            f"Being the first side is worth {worth}. "
            f"The tests allow for that, and {setting('side_advantage', True)} takes it out of the "
            "ratings too.",
        )
    if result.of_votes("ratings")["low"].has_nulls():
        yield warning(
            "no_interval",
            "A rating that rests on one cluster has no interval, since nothing shows its noise.",
        )


def _cut_down(result: RankingRecord) -> Iterator[Finding]:
    if any(isinstance(each, LocalDegrees) for each in result.caveats):
        yield info(
            "cut_down",
            "With so many votes, the degrees of freedom for clusters are approximated from each "
            "two methods' own votes.",
        )
    if (n := n_with_records(result.shape.methods)) < result.shape.methods:
        yield info("cut_down", f"Records against each rival are kept for the {n:,} leaders.")


def _where_it_loses(result: RankingRecord, context: Context) -> str:
    name, records = phrases.short(context.subject), result.records_of(context.subject)
    if records is None:
        return ""
    lost = records.filter(pl.col("losses") > pl.col("wins"))
    met = f"{phrases.count(len(records), 'rival')} that it met"
    if lost.is_empty():
        return f"{name} has no losing record against the {met}."
    worst_first = lost.sort(pl.col("wins") - pl.col("losses"), maintain_order=True)
    rivals = (
        f"{phrases.short(x['rival'])} ({record(x)})" for x in worst_first.iter_rows(named=True)
    )
    return (
        f"{name} has more losses than wins against {len(lost):,} of the {met}: "
        f"{phrases.listing(rivals)}."
    )
