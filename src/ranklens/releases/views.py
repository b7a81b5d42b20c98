"""The tables of a diff, as people read them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from math import isclose
from typing import Any

import polars as pl

from ranklens.releases.result import ROUNDING, DiffRecord
from ranklens.releases.words.changes import signed
from ranklens.report import failures, views
from ranklens.report.views import AGAINST, METHOD, View, rank_text, showing
from ranklens.text import phrases

CELL = ["method", "scenario", "metric"]
_STEP_TITLES = {
    "old": "The old board",
    "methods_left": "Methods left",
    "scenarios_left": "Scenarios or metrics left",
    "revised": "Results were revised",
    "recipe": "The recipe changed",
    "scenarios_came": "Scenarios or metrics came",
    "methods_came": "Methods came",
}
_REASONS = {
    "lost": "result gone",
    "slower": "medians, beyond drift",
    "untested": "no noise measured",
}


def step_titles(diff: DiffRecord) -> list[str]:
    titles = _STEP_TITLES | ({"revised": "The votes changed"} if len(diff.revised_votes) else {})
    for step, verb in (("scenarios_left", "left"), ("scenarios_came", "came")):
        if not getattr(diff.metrics, verb):
            titles[step] = f"Scenarios {verb}"
        elif not getattr(diff.scenarios, verb):
            titles[step] = f"Metrics {verb}"
    return [
        ", ".join([titles[name] for name in (*merged, step)]).capitalize()
        for step, merged in diff.steps["step", "merged"].iter_rows()
    ]


def has_failed_runs(diff: DiffRecord, methods: Iterable[str]) -> list[bool]:
    """In either release."""
    failing = {*diff.old.with_failed_runs, *diff.new.with_failed_runs}
    return [method in failing for method in methods]


def _move(old: float | None, new: float | None) -> str:
    if old is None:
        return "–"
    return rank_text(new) if old == new else f"{rank_text(old)} → {rank_text(new)}"


def _scores(moves: pl.DataFrame) -> tuple[list[str], list[str]]:
    """The new and the old, to the same digits. Those that rounding could explain earn no more."""
    new, old = pl.col("new_score"), pl.col("old_score")
    old = pl.when((new - old).abs() <= ROUNDING * new.abs()).then(new).otherwise(old)
    texts = views.numbers([*moves["new_score"], *moves.select(old).to_series()])
    return texts[: len(moves)], texts[len(moves) :]


def moves_view(diff: DiffRecord, most: int) -> View:
    """The new leaders, with the old winner and the pair wherever they rank."""
    named = pl.col("method").is_in([diff.old.winners[0], *diff.pair])
    shown = diff.moves.filter((pl.int_range(pl.len()) < most) | named)
    columns = {
        "Rank": ["left" if rank is None else rank_text(rank) for rank in shown["new_rank"]],
        METHOD: shown["method"].to_list(),
        "Was": ["new" if rank is None else rank_text(rank) for rank in shown["old_rank"]],
    }
    if diff.methods.changed:
        among_shared = shown["old_among_shared", "new_among_shared"].iter_rows()
        columns["Among shared"] = [_move(*ranks) for ranks in among_shared]
    for title, scores, release in zip(
        ("Score", "Old score"), _scores(shown), (diff.new, diff.old), strict=True
    ):
        columns[title] = failures.marked(scores, shown["method"].is_in(release.with_failed_runs))
    better = f"{diff.new.better.title()} is better"
    if diff.old.better != diff.new.better:
        better += f", and for the old scores {diff.old.better}"
    note = f"{showing(len(shown), len(diff.moves), 'methods')} {better}. "
    note += failures.key(has_failed_runs(diff, shown["method"]))
    return View(list(columns), list(zip(*columns.values(), strict=True)), (1,), note.strip())


def steps_view(diff: DiffRecord) -> View:
    steps, failed = diff.steps, has_failed_runs(diff, diff.pair)
    first, second = failures.marked(map(phrases.short, diff.pair), failed)
    rows = zip(
        step_titles(diff),
        (phrases.listing(winners, 2) for winners in steps["winners"].to_list()),
        views.numbers(steps["lead"].to_list(), 3),
        (views.or_dash(signed, change) for change in steps["change"]),
        strict=True,
    )
    who = "First among shared" if diff.methods.changed else "First"
    note = f"The lead is that of {first} over {second}. {failures.key(failed)}".strip()
    return View(("Step", who, "Lead", "Change"), list(rows), (0, 1), note)


def parts_view(diff: DiffRecord, most: int) -> View:
    titles = dict(zip(diff.steps["step"], step_titles(diff), strict=True))
    shown = diff.parts.filter(pl.int_range(pl.len()).over("step") < min(most, 10))
    failed = [
        method is not None and any(diff.has_gaps(method, scenario, None))
        for method, scenario in shown["method", "scenario"].iter_rows()
    ]
    columns = {
        "Step": [titles[step] for step in shown["step"]],
        METHOD: shown["method"].fill_null("–").to_list(),
        "Scenario": shown["scenario"].to_list(),
        "Change": failures.marked(map(signed, shown["change"]), failed),
    }
    if not diff.has_several_scenarios:
        del columns["Scenario"]
    note = showing(len(shown), len(diff.parts), "parts", "those that push furthest in each step")
    rows = list(zip(*columns.values(), strict=True))
    return View(
        list(columns), rows, range(len(columns) - 1), f"{note} {failures.key(failed)}".strip()
    )


def _old_and_new(old: float | None, new: float | None) -> list[str]:
    if old is not None and new is not None and isclose(old, new, rel_tol=ROUNDING):
        return [phrases.number(old, 3), phrases.number(old, 3), "0%"]
    digits = phrases.digits_apart([x for x in (old, new) if x is not None], 3)
    values = ["–" if x is None else phrases.number(x, digits) for x in (old, new)]
    if not old or new is None:
        return [*values, "–"]
    return [*values, f"{'+' if new > old else '-'}{phrases.percent(abs(new / old - 1))}"]


def _keys(diff: DiffRecord) -> list[str]:
    """The labels that tell cells apart."""
    varies = len(diff.moves) > 1, diff.has_several_scenarios, diff.has_several_metrics
    return list(compress(CELL, varies))


def _titles(keys: Iterable[str]) -> list[str]:
    return [METHOD if key == "method" else key.title() for key in keys]


def _marks(diff: DiffRecord, row: dict[str, Any]) -> list[bool]:
    """Whether the old value and the new one rest on failed runs."""
    if row.get("reason") == "failed":
        return [False, False]
    has_gaps = diff.has_gaps(row["method"], row["scenario"], row["metric"])
    return [so and row[side] is not None for side, so in zip(("old", "new"), has_gaps, strict=True)]


def results_view(diff: DiffRecord, table: pl.DataFrame, most: int) -> View:
    """Of revised or worse results. Every method gets a row before any gets its second."""
    turn = pl.int_range(pl.len()).over("method")
    is_other = pl.col("method").ne_missing(diff.subject)
    shown = table.sort(is_other, turn, maintain_order=True).head(most)
    keys, evidence = _keys(diff), ["evidence"] if "evidence" in table else []
    rows, all_marks = [], []
    for row in shown.iter_rows(named=True):
        labels = ["overall" if row[key] is None else row[key] for key in keys]
        *values, change = _old_and_new(row["old"], row["new"])
        marks = _marks(diff, row)
        rows.append([*labels, *failures.marked(values, marks), change, *(row[x] for x in evidence)])
        all_marks += marks
    header = _titles([*keys, "old", "new", "change", *evidence])
    note = showing(len(rows), len(table), "rows", "the largest changes of each method")
    note = f"{note} {failures.key(all_marks)}".strip()
    return View(header, rows, [*range(len(keys)), *range(len(keys) + 3, len(header))], note)


def failed_view(diff: DiffRecord, table: pl.DataFrame, most: int) -> View:
    keys = _keys(diff)
    rows = [
        [
            *(row[key] for key in keys),
            *(
                f"{row[f'{side}_failed']:,} of {runs:,}" if (runs := row[f"{side}_runs"]) else "–"
                for side in ("old", "new")
            ),
        ]
        for row in table.head(most).iter_rows(named=True)
    ]
    note = showing(len(rows), len(table), "rows", "those with most new failures")
    return View([*_titles(keys), "Failed before", "Failed now"], rows, range(len(keys)), note)


def worse_view(diff: DiffRecord, most: int) -> View:
    if {*diff.worse["reason"]} == {"untested"}:
        view = results_view(diff, diff.worse, most)
        return replace(view, note=f"No noise could be measured. {view.note}".strip())
    evidence = [
        _REASONS.get(reason)
        or "share of runs that fail, " * (reason == "failed") + phrases.p_value(p)
        for reason, p in diff.worse["reason", "p_value"].iter_rows()
    ]
    table = diff.worse.with_columns(evidence=pl.Series(evidence, dtype=pl.String))
    if not diff.has_several_scenarios:
        # The test of the method and that of its one result would read alike.
        keys = ["method", "metric", pl.col("reason") == "failed"]
        table = table.filter(pl.struct(keys).is_first_distinct())
    view = results_view(diff, table, most)
    medians = "A busy machine disturbs medians less than the means by which results are revised. "
    return replace(view, note=f"{medians * ('slower' in table['reason'])}{view.note}".strip())


def revised_votes_view(diff: DiffRecord, most: int) -> View:
    rows = [
        (method, rival, phrases.number(old, 6), phrases.number(new, 6))
        for method, rival, old, new in diff.revised_votes.head(most).iter_rows()
    ]
    note = showing(len(rows), len(diff.revised_votes), "rows", "the largest changes")
    header = (METHOD, AGAINST, "Old wins", "New wins")
    return View(header, rows, (0, 1), f"A tie counts as half a win. {note}".strip())


def inputs_view(diff: DiffRecord, most: int) -> View:
    sides = (("old", diff.old), ("new", diff.new))
    rows = [(side, x.name, x.sha256) for side, release in sides for x in release.inputs[:most]]
    note = showing(len(rows), len(diff.old.inputs) + len(diff.new.inputs), "files", "the first")
    return View(("Release", "File", "SHA-256"), rows, (0, 1, 2), note)
