"""Tables as people read them, shared by the terminal, the page, Markdown and LaTeX."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from ranklens.report import failures
from ranklens.results import AuditRecord, ClaimMade, RankingRecord, RankSets, Verdict
from ranklens.text import phrases
from ranklens.text.parts import display_names
from ranklens.wording.votes import record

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


def verdict_of(result: RankingRecord) -> Verdict | None:
    return result.verdict if isinstance(result, AuditRecord) else None


def subject_of(result: RankingRecord) -> str:
    """The method that the claim is about."""
    claim = claim_of(result)
    return claim.method if claim else result.winners[0]


def subject_in_words(result: RankingRecord) -> str:
    subject = subject_of(result)
    return "the winner" if subject in result.winners else phrases.short(subject)


def tier_of(result: RankingRecord) -> dict[str, int]:
    """Each leader's tier, from 1. It is empty if there are no tiers to tell apart."""
    tiers = result.ordering.tiers if isinstance(result, AuditRecord) and result.ordering else ()
    if len(tiers) < 2:
        return {}
    return {method: number for number, tier in enumerate(tiers, 1) for method in tier}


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
    shape, whose, parts = result.shape, subject_in_words(result), []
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
    note = phrases.paragraph(key, grid_note(result, len(scenarios), len(methods)))
    return View(["Scenario", *methods], rows, note=note)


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


def stored_plan(result: RankingRecord) -> Mapping[str, Any]:
    """It is empty for a plain ranking, and for an audit of release 0.1.0."""
    return (result.manifest.plan if isinstance(result, AuditRecord) else None) or {}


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
