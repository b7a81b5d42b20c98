"""The tables that go with a section's sentences, on the page, in Markdown and in the terminal."""

import polars as pl

from ranklens.report import failures, groups, views
from ranklens.report.selection import aim, methods_note, shown_methods
from ranklens.report.views import Remarked, View
from ranklens.results import AuditRecord, RankingRecord, RunLevel
from ranklens.text import phrases

MEASURE_TITLES = {
    "mean": "Mean",
    "median": "Median",
    "iqm": "Interquartile mean",
    "optimality_gap": "Optimality gap",
}


def _in_order(table: pl.DataFrame, methods: list[str]) -> pl.DataFrame:
    return pl.DataFrame({"method": methods}).join(table, "method", maintain_order="left")


def group_view(result: RankingRecord, n_groups: int, n_methods: int) -> View:
    """Each outermost group's weight, and the leaders' mean scores in it."""
    level, methods = result.groups[0], shown_methods(result, n_methods)
    weights = dict(zip(level.labels, level.weights, strict=True))
    scores = groups.group_scores(result).filter(pl.col("method").is_in(methods))
    by_group = scores.partition_by("group", maintain_order=True)
    rows = []
    for group in by_group[:n_groups]:
        name, own = group["group"][0], _in_order(group, methods)
        texts = failures.marked(views.numbers(own["score"].to_list(), 3), own["failed"])
        rows.append([name, phrases.percent(weights[name]), *texts])
    notes = [
        f"The mean {views.score_name(result)} in each group ({aim(result.scenario_better)}).",
        failures.key(scores["failed"]),
        views.showing(len(rows), len(by_group), "groups", "the first"),
        methods_note(result, methods),
    ]
    return View(["Group", "Weight", *methods], rows, note=" ".join(filter(None, notes)))


def worst_view(result: RankingRecord, n_methods: int) -> View:
    """For each metric with a target, where each method misses it by most."""
    methods, aims = shown_methods(result, n_methods), {m.name: aim(m) for m in result.metrics}
    worst = result.worst_scenarios.filter(pl.col("method").is_in(methods))
    rows = [
        (method, f"{metric} ({aims[metric]})", phrases.number(value, 3), scenario)
        for method, metric, scenario, value in worst.iter_rows()
        if result.shape.scenarios > 1
    ]
    header = ("Method", "Metric", "Worst value", "Scenario")
    return View(header, rows, (0, 1, 3), methods_note(result, methods))


def section_views(result: RankingRecord, section: str, most: int) -> list[View]:
    if not isinstance(result, AuditRecord):
        return []
    if section == "ordering":
        return [standing_view(result, most)]
    if section == "runs" and result.runs:
        return [view(result, result.runs, most) for view in (aggregates_view, improvement_view)]
    return []


def standings(audit: AuditRecord) -> dict[str, tuple[str, str | None]]:
    """For each rival, the verb that the subject takes, and the checks that their gap fails.

    The checks are None if the two are level, and so have no gap to check.
    """
    verbs, found = {"loses": "loses to", "level": "is level with"}, {}
    for rival, relation, fails in audit.standing.select("rival", "relation", "fails").iter_rows():
        checks = ", ".join(views.CHECK_TITLES.get(check, check).lower() for check in fails or ())
        found[rival] = verbs.get(relation, relation), None if relation == "level" else checks
    return found


def standing_view(audit: AuditRecord, most: int) -> View:
    """The rivals that are closest to the subject, in the order of the ranking."""
    table, words = audit.standing.with_row_index(), standings(audit)
    closest = table.sort(abs(table["lead"]), maintain_order=True).head(most).sort("index")
    leads = views.numbers(closest["lead"].to_list(), 3)
    rows = [
        (words[rival][0], rival, lead, words[rival][1] or "–")
        for rival, lead in zip(closest["rival"], leads, strict=True)
    ]
    note = (
        "“Beats” and “loses to” survive every check; “leads” and “trails” do not. "
        + views.showing(len(rows), len(table), "rivals", "the closest")
    )
    subject = views.subject_of(audit)
    header = (
        subject if len(subject) <= 24 else "The subject",
        "Method",
        "Lead",
        "Checks that the gap fails",
    )
    return View(header, rows, (0, 1, 3), note.strip())


def run_methods(audit: AuditRecord, runs: RunLevel, most: int) -> list[str]:
    measured = set(runs.aggregates["method"])
    return [method for method in shown_methods(audit, most) if method in measured]


def _with_intervals(table: pl.DataFrame, column: str) -> list[Remarked]:
    """`0.50` and `(0.44 to 0.56)`, all to the same decimals."""
    texts = views.aligned([*table[column], *table["low"], *table["high"]])
    n = len(table)
    return [
        Remarked(value, "" if low == "–" else f"({low} to {high})")
        for value, low, high in zip(texts[:n], texts[n : 2 * n], texts[2 * n :], strict=True)
    ]


def aggregates_view(audit: AuditRecord, runs: RunLevel, most: int) -> View:
    methods = run_methods(audit, runs, most)
    shown = _in_order(runs.aggregates, methods)
    columns = {
        MEASURE_TITLES[str(measure)]: _with_intervals(own, "value")
        for (measure,), own in shown.group_by("measure", maintain_order=True)
    }
    note = f"{aggregates_key(runs)} {methods_note(audit, methods)}"
    rows = list(zip(methods, *columns.values(), strict=True))
    return View(["Method", *columns], rows, note=note.strip())


def aggregates_key(runs: RunLevel) -> str:
    gap = "optimality_gap" in runs.aggregates["measure"]
    best = 1 if runs.better == "higher" else 0
    parts = [
        "The mean and median are over the scenarios, and the interquartile mean is that of the "
        f"middle half of all runs; {aim(runs.better)}.",
        f"The optimality gap is how far runs fall short of a score of {best}; lower is better."
        * gap,
        f"Each interval holds on its own with {phrases.percent(runs.level)} confidence, given the "
        "noise between replicates.",
        _single_runs_note(runs),
    ]
    return " ".join(filter(None, parts))


def _single_runs_note(runs: RunLevel) -> str:
    notes = {
        "With one run in each scenario, there is no interval for {}.": runs.one_run,
        "For the single runs of {}, intervals borrow the noisiest rival's spread.": runs.borrowing,
    }
    return " ".join(note.format(phrases.listing(names)) for note, names in notes.items() if names)


def improvement_view(audit: AuditRecord, runs: RunLevel, most: int) -> View:
    """The subject's pairs come first."""
    subject = views.subject_of(audit)
    others = (pl.col("a") != subject) & (pl.col("b") != subject)
    pairs = runs.improvement.sort(others, maintain_order=True).head(most)
    texts = (" ".join(views.parts_of(cell)) for cell in _with_intervals(pairs, "probability"))
    rows = list(zip(pairs["a"], pairs["b"], texts, strict=True))
    notes = (
        "The probability that a run of the first method beats a run of the second in the same "
        f"scenario, with its {phrases.percent(runs.level)} interval. A tie counts as half.",
        _single_runs_note(runs),
        views.showing(len(rows), len(runs.improvement), "pairs", "the first"),
    )
    header = ("Method", "Against", "Probability of improvement")
    return View(header, rows, (0, 1), " ".join(filter(None, notes)))
