"""Which comparisons go on the page, which way round, and the caption that explains them."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from ranklens.core.stages.choices import CHOICES
from ranklens.report import views
from ranklens.report.lettering import in_place
from ranklens.report.paper.comparisons import (
    Comparison,
    Entry,
    Spread,
    by_group,
    by_metric,
    by_score,
    overall,
)
from ranklens.report.selection import aim, is_bounded, shown_methods
from ranklens.results import MetricUsed, RankingRecord
from ranklens.sections.measurements.result import MOST_ROWS
from ranklens.text import phrases

# What fits a page in legible type. A column with errors is about half as wide again.
_MOST_COLUMNS, _MOST_COLUMNS_WITH_ERRORS = 12, 8


@dataclass(frozen=True)
class Cell:
    value: str
    # Such as `± 0.2` or `(0.02)`.
    error: str = ""
    entry: Entry = Entry()  # noqa: RUF009 (it is frozen)


@dataclass(frozen=True)
class Block:
    """Rows that belong together, each a label and its cells."""

    heading: str
    rows: list[tuple[str, list[Cell]]]


@dataclass(frozen=True)
class PaperTable:
    corner: str
    columns: list[str]
    blocks: list[Block]
    caption: str


def layout_of(result: RankingRecord, inseparable_are: str) -> PaperTable:
    """`inseparable_are` is how the format marks those that cannot be told from the best."""
    grouped = list(by_group(result))
    comparisons, total = grouped[:MOST_ROWS] or _comparisons(result), overall(result)
    has_errors = any(each.spread for each in comparisons)
    most_columns = _MOST_COLUMNS_WITH_ERRORS if has_errors else _MOST_COLUMNS
    turned = len(comparisons) <= most_columns and len(comparisons) < result.shape.methods
    methods = shown_methods(result, MOST_ROWS if turned else most_columns)
    headings = list(dict.fromkeys(each.heading for each in comparisons))
    summary = [(total.label, next(_cells([total], methods)))]
    marks = views.incomplete_marks(result)
    if marks.keys() & methods:
        summary.append(("Results", [Cell(marks.get(method, "all")) for method in methods]))
    what = _of_groups(grouped) if grouped else _of_scenarios(result, comparisons)
    caption = " ".join([*what, *_marks(result, comparisons, total, methods, inseparable_are)])
    by_heading = {h: [each for each in comparisons if each.heading == h] for h in headings}
    blocks = []
    for heading, alike in by_heading.items():
        labels = [_label(result, each, len(headings)) if turned else each.label for each in alike]
        rows = list(zip(labels, _cells(alike, methods), strict=True))
        blocks.append(Block(heading if len(headings) > 1 else "", rows))
    layout = PaperTable(
        "Group" if grouped else "Scenario", methods, [*blocks, Block("", summary)], caption
    )
    return _turned(layout) if turned else layout


def _turned(layout: PaperTable) -> PaperTable:
    labels, columns = zip(*(row for block in layout.blocks for row in block.rows), strict=True)
    rows = [(name, [cells[at] for cells in columns]) for at, name in enumerate(layout.columns)]
    return PaperTable("Method", list(labels), [Block("", rows)], layout.caption)


def _comparisons(result: RankingRecord) -> list[Comparison]:
    """Every metric in its own units if that fits, and otherwise the scenarios' scores."""
    scenarios, n_metrics = list(result.scenario_weights), result.shape.metrics
    wanted = dict.fromkeys([*views.heavy_scenarios(result, MOST_ROWS), *scenarios])
    listed = list(wanted)[:MOST_ROWS]
    one_each = n_metrics == 1 or (len(scenarios) == 1 and n_metrics <= MOST_ROWS // 2)
    if one_each or n_metrics * (len(scenarios) + 1) <= MOST_ROWS:
        return list(by_metric(result, listed))
    return list(by_score(result, listed))


def _label(result: RankingRecord, comparison: Comparison, n_measures: int) -> str:
    if result.shape.scenarios == 1:
        return comparison.heading
    return comparison.label if n_measures == 1 else f"{comparison.label}: {comparison.heading}"


def _cells(comparisons: list[Comparison], methods: list[str]) -> Iterator[list[Cell]]:
    """For each comparison of one measure, with the same decimals as the others where that suits."""
    shown = [[each.entries[method] for method in methods] for each in comparisons]
    spread = comparisons[0].spread
    wanted = [_decimals(entries, spread) for entries in shown]
    usual = statistics.median_high(wanted)
    for entries, own in zip(shown, wanted, strict=True):
        yield [_cell(entry, spread, usual if abs(own - usual) < 2 else own) for entry in entries]


def _cell(entry: Entry, spread: Spread | None, decimals: int) -> Cell:
    if entry.value is None:
        return Cell("failed" if entry.failed else "–")
    error = "" if entry.error is None else _number(entry.error, decimals)
    error = error and (f"± {error}" if spread == "SD" else f"({error})")
    return Cell(_number(entry.value, decimals), error, entry)


def _decimals(entries: list[Entry], spread: Spread | None) -> int:
    """Two digits of a typical standard error, or else three or four of a typical value."""
    sizes = [abs(entry.value) for entry in entries if entry.value] or [1.0]
    errors = [entry.error for entry in entries if entry.error]
    first = -math.floor(math.log10(statistics.median_low(sizes)))
    if not errors:
        return max(0, first + 3)
    of_error = -math.floor(math.log10(statistics.median_low(errors)))
    # An SD is wide beside the differences between means, so it may need a third digit.
    decimals = min(max(first + 2, of_error), of_error + 2) if spread == "SD" else of_error + 1
    return max(0, min(decimals, first + 5))


def _number(value: float, decimals: int) -> str:
    if decimals > 6 or abs(value) >= 1e7:
        return f"{value:z.3g}"
    return f"{value:z.{decimals}f}"


def _of_groups(grouped: list[Comparison]) -> Iterator[str]:
    measure = f"{in_place(grouped[0].measure)} ({aim(grouped[0].better)})"
    yield f"Mean {measure} over the scenarios of each group, under the ranking's weights."
    if len(grouped) > MOST_ROWS:
        yield f"Only the first {MOST_ROWS} of {len(grouped):,} groups are listed."


def _of_scenarios(result: RankingRecord, comparisons: list[Comparison]) -> Iterator[str]:
    first, shape = comparisons[0], result.shape
    if len({each.heading for each in comparisons}) > 1:
        what = "Results"
    elif shape.metrics > 1:
        what = f"The score that combines {shape.metrics} metrics ({aim(first.better)})"
    else:
        what = f"Results for {in_place(first.measure)} ({aim(first.better)})"
    yield f"{what}{' in each scenario' * (shape.scenarios > 1)}{_errors(result, comparisons)}."
    if shape.scenarios > MOST_ROWS:
        some = f"{MOST_ROWS} of {shape.scenarios:,} scenarios are listed"
        if heavy := len(views.heavy_scenarios(result, MOST_ROWS)):
            yield f"Only {some}, including the {heavy} with most weight."
        else:
            yield f"Only the first {some}."


def _marks(
    result: RankingRecord,
    comparisons: list[Comparison],
    total: Comparison,
    methods: list[str],
    inseparable_are: str,
) -> Iterator[str]:
    about, shape = result.measurements, result.shape
    bounded = any(isinstance(x.better, MetricUsed) and is_bounded(x.better) for x in comparisons)
    yield f"The best is in bold{', as are all that keep within the bound' * bounded}."
    if about and any(each.tested for each in comparisons):
        folds = " and for overlapping folds" if about.folds else ""
        if about.may_be_folds and not about.folds:
            folds = ", and allowing that the replicates may be overlapping folds"
        yield (
            f"Those that are not separable from it are {inseparable_are} (two-sided tests at "
            f"{phrases.percent(1 - about.level)}, corrected for all pairs of methods{folds})."
        )
        entries = (
            each.entries[method] for each in comparisons if each.spread for method in methods
        )
        if any(entry.value is not None and entry.error is None for entry in entries):
            yield "A result without an error is taken to be as noisy as the noisiest beside it."
    else:
        yield "Its differences from the others were not tested."
    if any(each.entries[method].failed for each in comparisons for method in methods):
        yield "† marks failed runs, and “failed” a cell with no successful run."
        yield _of_failed_runs(result, comparisons)
    could_win = f"; those that could be first are {inseparable_are}" if total.tested else ""
    yield f"Overall is the ranking's score ({aim(total.better)}){could_win}."
    if len(methods) < shape.methods:
        yield f"Of {shape.methods:,} methods {len(methods)} are listed, perhaps without the best."


def _of_failed_runs(result: RankingRecord, comparisons: list[Comparison]) -> str:
    measures = [each.better for each in comparisons]
    unfilled = {x.name: None for x in measures if isinstance(x, MetricUsed) and not x.shows_fills}
    if all(isinstance(each, MetricUsed) and not each.shows_fills for each in measures):
        return "The entries describe the successful runs."
    but = f", except for {phrases.listing(unfilled)}" if unfilled else ""
    return f"In the entries, {CHOICES['missing'][result.recipe['missing']].words}{but}."


def _errors(result: RankingRecord, comparisons: list[Comparison]) -> str:
    words = {
        "SD": f"{result.recipe['summary']} ± SD over the replicates",
        "SE": "estimate (standard error)",
        "MCSE": "estimate (Monte Carlo standard error)",
    }
    used = dict.fromkeys(words[each.spread] for each in comparisons if each.spread)
    return f", as {' or '.join(used)}" if used else ""
