"""Tables as people read them, shared by the terminal, the page, Markdown and LaTeX."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from ranklens.core.stages.pooling import POOLS
from ranklens.report import failures
from ranklens.results import AuditRecord, ClaimMade, RankingRecord, RankSets
from ranklens.sections.uncertainty.result import LARGE_BOARD
from ranklens.sections.uncertainty.words import source_of_errors
from ranklens.text import phrases
from ranklens.text.parts import display_names
from ranklens.wording.votes import record

RangeKind = Literal["sets", "own", "spans"]
RANGE_TITLES: dict[RangeKind, str] = {"sets": "Rank set", "own": "Own ranks", "spans": "Span"}
# An even axis of more ranks than this would squeeze the first ones together.
MOST_EVEN_RANKS = 40
FACTOR_TITLES = {
    "missing": "Failed runs",
    "summary": "Mean or median",
    "scale": "Scaling",
    "metric_weights": "Metric weights",
    "combine": "Rule for metrics",
    "scenario_weights": "Scenario weights",
    "pool": "Rule for scenarios",
    "ties": "Tie rule",
    "data": "Resampled data",
    "weighting": "Metric weights",
    "aggregation": "Rule for metrics",
    "dataset": "Scenario",
    "interaction": "All interplay",
}


class Remarked(str):
    """A cell's text, with a remark that stands below it in small print."""

    remark: str

    def __new__(cls, text: str, remark: str) -> "Remarked":
        cell = super().__new__(cls, text)
        cell.remark = remark
        return cell


class MethodHeading(str):
    """The title of a column of methods, which the page shows in their colours."""


METHOD, AGAINST = MethodHeading("Method"), MethodHeading("Against")


def parts_of(cell: str) -> list[str]:
    """Its text, and its remark if it has one."""
    return [cell, cell.remark] if isinstance(cell, Remarked) and cell.remark else [cell]


@dataclass(frozen=True)
class View:
    """Formatted cells. `text` lists the columns that hold words, not numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text: Sequence[int] = (0,)
    note: str = ""

    def holds_methods(self, column: int) -> bool:
        return bool(self.header) and isinstance(self.header[column], MethodHeading)

    def shown(self) -> Iterator[list[list[str]]]:
        """The header and the rows, each cell in its parts. A label has its display name."""
        name = display_names().whole
        yield [list(map(name, parts_of(title))) for title in self.header]
        for row in self.rows:
            cells = enumerate(map(parts_of, row))
            yield [list(map(name, cell)) if at in self.text else cell for at, cell in cells]


def or_dash(show: Callable[[Any], str], value: Any) -> str:
    return "–" if value is None else show(value)


def rows_of(table: pl.DataFrame, most: int | None, columns: str) -> Iterator[tuple[Any, ...]]:
    return table.select(columns.split()).slice(0, most).iter_rows()


def towards(claim: ClaimMade | None) -> str:
    """How a flip's rival is introduced. If the claim is false, it is the one that is caught."""
    return "Level with" if claim and not claim.true else "To"


def rank_text(rank: float | None) -> str:
    return "–" if rank is None else f"{rank:g}"


def span(low: float, high: float) -> str:
    return rank_text(low) if low == high else f"{low:g}–{high:g}"


def spans_of(ranges: pl.DataFrame, methods: Sequence[str]) -> list[str]:
    spans = {method: span(low, high) for method, low, high in ranges.iter_rows()}
    return [spans.get(method, "–") for method in methods]


def numbers(values: Sequence[float | None], digits: int = 4) -> list[str]:
    """A column to the same decimals where sizes allow, in which different values look different."""
    known = [value for value in values if value is not None]
    digits = phrases.digits_apart(known, digits)
    sizes = [abs(value) for value in known if value]
    if sizes and 1e-3 <= max(sizes) < 1e6 and max(sizes) < 300 * min(sizes):
        decimals = max(0, digits - 1 - int(f"{max(sizes):e}".split("e")[1]))
        while decimals < 12 and len({f"{v:.{decimals}f}" for v in known}) < len(
            {f"{v:.12g}" for v in known}
        ):
            decimals += 1
        while decimals and all(f"{value:.{decimals}f}".endswith("0") for value in known):
            decimals -= 1
        return ["–" if value is None else f"{value:,.{decimals}f}" for value in values]
    return ["–" if value is None else phrases.number(value, digits) for value in values]


def aligned(values: Sequence[float | None]) -> list[str]:
    """Three digits of the largest value, and as many decimals for the others."""
    largest = max((abs(value) for value in values if value), default=1.0)
    if not 1e-3 <= largest < 1e3:
        return ["–" if value is None else phrases.number(value, 3) for value in values]
    decimals = min(4, 2 - math.floor(math.log10(largest)))
    return ["–" if value is None else f"{value:z.{decimals}f}" for value in values]


def showing(shown: int, total: int, noun: str, which: str = "the leaders") -> str:
    return f"Showing {shown:,} of {total:,} {noun}: {which}." if shown < total else ""


def rank_sets(result: RankingRecord) -> dict[str, RankSets]:
    """By unit, the plan's own sample first."""
    noise = result.uncertainty if isinstance(result, AuditRecord) else None
    if noise is None:
        return {}
    # A fixed design is no sample of scenarios, so their rank sets do not belong beside its ranking.
    order = ("scenarios", "replicates") if noise.resample == "scenarios" else (noise.resample,)
    return {over: getattr(noise, over) for over in order if getattr(noise, over)}


def noise_name(over: str, sets: RankSets) -> str:
    """For a heading: `scenarios`, `replicates`, or for single runs `errors` or `items`."""
    source = source_of_errors(sets) if over == "replicates" else None
    return over if source is None else "items" if source == "sampled_items" else "errors"


def noise_words(over: str, sets: RankSets) -> str:
    name = noise_name(over, sets)
    return "the reported errors" if name == "errors" else f"the noise between {name}"


def incomplete_marks(result: RankingRecord) -> dict[str, str]:
    """For each method that lacks results, what it has: `6 of 12`, or `3 runs short`.

    A provisional rating has its record.
    """
    marks = {}
    if result.ratings is not None:
        for row in result.ratings.filter("provisional").iter_rows(named=True):
            marks[row["method"]] = f"provisional, {record(row)}"
    for row in result.completeness.iter_rows(named=True):
        if row["results"] < row["of"]:
            marks[row["method"]] = f"{row['results']:,} of {row['of']:,}"
        elif row["missing_runs"]:
            marks[row["method"]] = f"{phrases.count(row['missing_runs'], 'run')} short"
    return marks


def meaning_of_marks(result: RankingRecord) -> str:
    """Completes `A tag marks ...`."""
    if result.kind == "votes":
        return "a rating that is finite only by an added tie, and gives its wins, losses and ties"
    return "a method that lacks some results or runs"


def score_title(result: RankingRecord) -> str:
    return "Rating" if result.kind == "votes" else "Score"


def rating_columns(result: RankingRecord, methods: Sequence[str]) -> dict[str, list[str]]:
    """For these methods, which are best first: their ratings, intervals and votes."""
    ratings = result.ratings_of(methods)
    ends = ratings.select("low", "high").iter_rows()
    return {
        "Rating": numbers(ratings["rating"].to_list()),
        f"{phrases.percent(result.level or 0)} interval": [
            "–" if low is None else f"{low:z,.0f} to {high:z,.0f}" for low, high in ends
        ],
        "Votes": [f"{n:,}" for n in ratings["votes"]],
    }


def score_name(result: RankingRecord) -> str:
    """What a scenario's score is: the metric itself, unless it was scaled or combined."""
    metric = result.metrics[0]
    as_measured = result.shape.metrics == 1 and metric.scale == "none"
    return metric.name if as_measured and isinstance(metric.better, str) else "score"


def is_weighted(result: RankingRecord) -> bool:
    """Whether some scenarios that count do so more than others."""
    return len({round(weight, 12) for weight in result.scenario_weights.values() if weight}) > 1


def claim_of(result: RankingRecord) -> ClaimMade | None:
    return result.claim if isinstance(result, AuditRecord) else None


def subject_of(result: RankingRecord) -> str:
    """The method that the claim is about."""
    claim = claim_of(result)
    return claim.method if claim else result.winners[0]


def tier_of(result: RankingRecord) -> dict[str, int]:
    """Each leader's tier, from 1. It is empty if there are no tiers to tell apart."""
    tiers = result.ordering.tiers if isinstance(result, AuditRecord) and result.ordering else ()
    if len(tiers) < 2:
        return {}
    return {method: number for number, tier in enumerate(tiers, 1) for method in tier}


def all_labels(result: RankingRecord) -> list[str]:
    """The names of the methods, the scenarios and the metrics."""
    metrics = (metric.name for metric in result.metrics)
    return [*result.ranking["method"], *result.scenario_weights, *metrics]


def plausible_ranks(result: RankingRecord, sets: RankSets) -> tuple[pl.DataFrame, RangeKind]:
    """The ranges to show. Those that hold all together say little on a large board."""
    if len(sets.spans):
        return sets.spans, "spans"
    large = result.shape.methods > LARGE_BOARD and len(sets.own_ranks) > 0
    return (sets.own_ranks, "own") if large else (sets.rank_sets, "sets")


def range_meaning(over: str, sets: RankSets, kind: RangeKind) -> str:
    if kind == "spans":
        return (
            "A span runs from a method's best to its worst rank in any one scenario. It is a "
            "description: the scenarios are too few for a confidence range."
        )
    holds = "Rank sets hold all true ranks together"
    if kind == "own":
        holds = "Each range holds its own method's true rank"
    return (
        f"{holds} with {phrases.percent(sets.level)} confidence, given {noise_words(over, sets)}."
    )


def ranking_view(result: RankingRecord, most: int, n_sets: int = 2) -> View:
    """The leaders, and the methods that the claim names wherever they rank."""
    claim = claim_of(result)
    named = [claim.method, *claim.beats[:most]] if claim else []
    top = result.ranking.filter((pl.int_range(pl.len()) < most) | pl.col("method").is_in(named))
    methods = top["method"].to_list()
    columns = {"Rank": list(map(rank_text, top["rank"])), METHOD: methods}
    if result.kind == "votes":
        columns |= rating_columns(result, methods)
    else:
        columns["Score"] = numbers(top["score"].to_list())
    marks = incomplete_marks(result)
    if any(method in marks for method in methods):
        title, unmarked = ("Note", "") if result.kind == "votes" else ("Results", "all")
        columns[title] = [marks.get(method, unmarked) for method in methods]
    both = result.score_vs_rank if isinstance(result, AuditRecord) else None
    if both:
        means = both.methods.filter(pl.col("method").is_in(methods))
        if not (POOLS[result.recipe["pool"]].averages_losses or both.on_different_scales):
            columns["Mean score"] = numbers(means["mean_score"].to_list())
        if not means["mean_rank"].equals(top["score"]):
            columns["Weighted mean rank" if is_weighted(result) else "Mean rank"] = [
                f"{value:.2f}" for value in means["mean_rank"]
            ]
    shown_sets, meanings = rank_sets(result), []
    # A description does not count as one of the sets.
    n_sets += any(len(sets.spans) for sets in shown_sets.values())
    shown_sets = dict(list(shown_sets.items())[:n_sets])
    for over, sets in shown_sets.items():
        ranges, kind = plausible_ranks(result, sets)
        noise = f" ({noise_name(over, sets)})" if len(shown_sets) > 1 else ""
        columns[RANGE_TITLES[kind] + noise] = spans_of(ranges, methods)
        meanings.append(range_meaning(over, sets, kind))
    which = "the leaders" if len(top) <= most else "the leaders and those in the claim"
    notes = [
        showing(len(top), len(result.ranking), "methods", which),
        f"{result.better.title()} is better.",
        *meanings,
    ]
    rows = list(zip(*columns.values(), strict=True))
    return View(list(columns), rows, (1,), " ".join(filter(None, notes)))


def heavy_scenarios(result: RankingRecord, most: int) -> list[str]:
    """Those with more than an equal share of the weight, heaviest first."""
    weights = result.scenario_weights
    equal_share = 1 / sum(weight > 0 for weight in weights.values())
    heavy = [name for name, weight in weights.items() if round(weight / equal_share, 9) > 1]
    return sorted(heavy, key=lambda name: -weights[name])[:most]


def shown_scenarios(result: RankingRecord, most: int) -> list[str]:
    """All in input order if they fit. Else the heaviest get up to half, and the hardest follow."""
    if result.shape.scenarios <= most:
        return list(result.scenario_weights)
    wanted = [*heavy_scenarios(result, most // 2), *_hardest_first(result)]
    return list(dict.fromkeys(wanted))[:most]


def _hardest_first(result: RankingRecord) -> list[str]:
    """A tie is no defeat, so only the rivals that are ahead count, and then the subject's score."""
    own = result.scenarios.filter(method=subject_of(result)).select("scenario", "score", own="rank")
    ahead = (
        own.join(result.scenarios.select("scenario", "rank"), "scenario", maintain_order="left")
        .group_by("scenario", maintain_order=True)
        .agg(pl.col("score").first(), ahead=(pl.col("rank") < pl.col("own")).sum())
    )
    worst_first = [True, result.scenario_better == "lower"]
    ordered = ahead.sort(
        "ahead", "score", descending=worst_first, nulls_last=True, maintain_order=True
    )
    return ordered["scenario"].to_list()


def scenario_grid(
    result: RankingRecord, n_scenarios: int, n_methods: int
) -> tuple[list[str], list[str], pl.DataFrame]:
    """The scenarios and methods to show, and their scores, ranks and failures."""
    scenarios = shown_scenarios(result, n_scenarios)
    methods = result.ranking["method"].head(n_methods).to_list()
    if subject_of(result) not in methods:
        methods[-1] = subject_of(result)
    shown = pl.col("scenario").is_in(scenarios) & pl.col("method").is_in(methods)
    return scenarios, methods, failures.scenario_scores(result).filter(shown)


def grid_note(result: RankingRecord, n_scenarios: int, n_methods: int) -> str:
    shape, parts = result.shape, []
    whose = (
        "the winner" if subject_of(result) in result.winners else phrases.short(subject_of(result))
    )
    if n_scenarios < shape.scenarios:
        some, where = f"{n_scenarios} of {shape.scenarios:,} scenarios", f"{whose} ranks lowest"
        if heavy := len(heavy_scenarios(result, n_scenarios // 2)):
            parts.append(f"{some} (the {heavy} with most weight, then those where {where})")
        else:
            parts.append(f"the {some} where {where}")
    if n_methods < shape.methods:
        parts.append(f"{n_methods} of {shape.methods:,} methods")
    return f"Showing {' and '.join(parts)}." if parts else ""


def scenario_view(result: RankingRecord, n_scenarios: int, n_methods: int) -> View:
    scenarios, methods, grid = scenario_grid(result, n_scenarios, n_methods)
    cells = {(row["scenario"], row["method"]): row for row in grid.iter_rows(named=True)}
    rows = []
    for scenario in scenarios:
        entries = [cells[scenario, method] for method in methods]
        scores = numbers([entry["score"] for entry in entries], 3)
        texts = (
            f"{score}{failures.MARK * entry['failed']} ({rank_text(entry['rank'])})"
            for score, entry in zip(scores, entries, strict=True)
        )
        rows.append([scenario, *texts])
    key = "Score (rank)" + (
        f"; {failures.MARK} marks failed runs." if grid["failed"].any() else "."
    )
    note = f"{key} {grid_note(result, len(scenarios), len(methods))}"
    return View(["Scenario", *methods], rows, note=note.strip())


def frame_view(frame: pl.DataFrame, most: int) -> View:
    """Any table of a result, as it is."""
    columns = []
    for column in frame.head(most):
        if column.dtype == pl.Float64:
            columns.append(["–" if v is None else phrases.number(v, 6) for v in column])
        elif column.dtype == pl.List:
            lists = column.to_list()
            columns.append([phrases.listing(map(str, items or ())) for items in lists])
        else:
            columns.append(["–" if value is None else str(value) for value in column])
    text = [index for index, dtype in enumerate(frame.dtypes) if not dtype.is_numeric()]
    note = showing(min(most, len(frame)), len(frame), "rows", "the first")
    return View(frame.columns, list(zip(*columns, strict=True)), text, note)


def manifest_rows(audit: AuditRecord) -> list[tuple[str, str]]:
    manifest = audit.manifest
    draws = f"{manifest.resamples:,}, from seed {manifest.seed}"
    planned = "; ".join(manifest.departures) or "none"
    return [
        ("Version", f"ranklens {manifest.version}"),
        ("Random draws", "none" if audit.kind == "votes" else draws),
        ("Plan, SHA-256", manifest.plan_sha256 or "no plan file was used"),
        *([("Departures from the plan", planned)] if manifest.plan_sha256 else []),
        *((f"{each.name}, SHA-256", each.sha256) for each in manifest.inputs),
    ]


def size_text(result: RankingRecord) -> str:
    shape = result.shape
    if result.kind == "votes":
        return f"{phrases.count(shape.votes, 'vote')} on {shape.methods:,} methods"
    sizes = {"method": shape.methods, "scenario": shape.scenarios, "metric": shape.metrics}
    parts = [phrases.count(n, noun) for noun, n in sizes.items()]
    if shape.replicates > 1:
        runs = (pl.col("n") + pl.col("failed")).filter(pl.col("n") > 0)
        fewest = result.cells.select(runs.min()).item()
        least = f"{fewest:,} to " if fewest != shape.replicates else ""
        parts.append(least + phrases.count(shape.replicates, "replicate"))
    return " × ".join(parts)
