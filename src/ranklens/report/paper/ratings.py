"""The table of ratings from votes that a paper prints."""

from ranklens.report import views
from ranklens.report.paper.comparisons import Entry
from ranklens.report.paper.layout import Block, Cell, PaperTable
from ranklens.report.ranges import RANGE_TITLES, plausible_kind, under_noise
from ranklens.report.selection import methods_note, shown_methods
from ranklens.results import RankingRecord
from ranklens.text import phrases
from ranklens.wording.votes import record

_MOST_ROWS = 50


def layout_of_ratings(result: RankingRecord, inseparable_are: str) -> PaperTable:
    methods, sets = shown_methods(result, _MOST_ROWS), views.rank_sets(result).get("votes")
    ratings = result.ratings_of(methods)
    texts = views.rating_columns(result, methods)
    texts["W–L–T"] = list(map(record, ratings.iter_rows(named=True)))
    caption = [
        f"Ratings from {views.size_text(result)}.",
        *result.recipe_words,
        *(each.fact for each in result.findings if each.code == "vote_clusters"),
        "W–L–T are the wins, losses and ties. The best rating is bold.",
    ]
    if sets:
        kind = plausible_kind(result, sets)
        ranges = under_noise("votes", sets, kind)
        texts[RANGE_TITLES[kind]] = list(map(ranges.text, methods))
        caption += [
            f"Others that could be first, with {phrases.percent(sets.level)} confidence, are "
            f"{inseparable_are}.",
            ranges.meaning,
        ]
    if ratings["provisional"].any():
        caption.append("† marks a provisional rating, which is finite only by an added tie.")
    rows = []
    for method, provisional, (rating, *others) in zip(
        methods, ratings["provisional"], zip(*texts.values(), strict=True), strict=True
    ):
        could_be_first = sets is not None and method in sets.possible_winners
        marks = Entry(best=method in result.winners, inseparable=could_be_first, failed=provisional)
        rows.append((method, [Cell(rating, entry=marks), *map(Cell, others)]))
    caption.append(methods_note(result, methods))
    return PaperTable("Method", list(texts), [Block("", rows)], phrases.paragraph(*caption))
