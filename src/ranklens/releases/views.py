"""The tables of a diff, as people read them."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from ranklens.releases.result import ROUNDING, DiffRecord
from ranklens.releases.words.changes import signed
from ranklens.report import failures, views
from ranklens.report.views import AGAINST, METHOD, View, rank_text, showing
from ranklens.text import phrases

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
    rows = [
        (titles[step], method or "–", scenario, signed(change))
        for step, method, scenario, change in shown.iter_rows()
    ]
    note = showing(len(rows), len(diff.parts), "parts", "those that push furthest in each step")
    return View(("Step", METHOD, "Scenario", "Change"), rows, (0, 1, 2), note)


def _old_and_new(old: float | None, new: float | None) -> list[str]:
    digits = phrases.digits_apart([x for x in (old, new) if x is not None], 3)
    values = ["–" if x is None else phrases.number(x, digits) for x in (old, new)]
    if not old or new is None:
        return [*values, "–"]
    return [*values, f"{'+' if new > old else '-'}{phrases.percent(abs(new / old - 1))}"]


def results_view(diff: DiffRecord, table: pl.DataFrame, most: int) -> View:
    """Of revised or worse results. Every method gets a row before any gets its second."""
    turn = pl.int_range(pl.len()).over("method")
    is_other = pl.col("method").ne_missing(diff.subject)
    shown = table.sort(is_other, turn, maintain_order=True).head(most)
    keys = ["method"] * (len(diff.moves) > 1) + ["scenario"]
    keys += ["metric"] * diff.has_several_metrics
    evidence = ["evidence"] if "evidence" in table else []
    rows = [
        [
            *("overall" if row[key] is None else row[key] for key in keys),
            *_old_and_new(row["old"], row["new"]),
            *(row[key] for key in evidence),
        ]
        for row in shown.iter_rows(named=True)
    ]
    header = [
        METHOD if key == "method" else key.title()
        for key in (*keys, "old", "new", "change", *evidence)
    ]
    note = showing(len(rows), len(table), "rows", "the largest changes of each method")
    return View(header, rows, [*range(len(keys)), *range(len(keys) + 3, len(header))], note)


def worse_view(diff: DiffRecord, most: int) -> View:
    if {*diff.worse["reason"]} == {"untested"}:
        view = results_view(diff, diff.worse, most)
        return replace(view, note=f"No noise could be measured. {view.note}".strip())
    evidence = [
        _REASONS.get(reason) or phrases.p_value(p)
        for reason, p in diff.worse["reason", "p_value"].iter_rows()
    ]
    table = diff.worse.with_columns(evidence=pl.Series(evidence, dtype=pl.String))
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
