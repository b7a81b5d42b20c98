"""The aggregates of single runs, and the probabilities of improvement, as tables."""

import polars as pl

from ranklens.report import views
from ranklens.report.selection import aim, methods_note, shown_methods
from ranklens.report.summaries import in_order
from ranklens.report.views import AGAINST, METHOD, Remarked, View
from ranklens.results import AuditRecord, RunLevel
from ranklens.sections.runs.words import MEASURES
from ranklens.text import phrases

MEASURE_TITLES = {measure: name.capitalize() for measure, name in MEASURES.items()}


def run_methods(audit: AuditRecord, runs: RunLevel, most: int) -> list[str]:
    measured = set(runs.aggregates["method"])
    return [method for method in shown_methods(audit, most) if method in measured]


def _with_intervals(table: pl.DataFrame, column: str) -> list[Remarked]:
    """`0.50` and `(0.44 to 0.56)`, all to the same decimals."""
    texts = views.aligned([*table[column], *table["low"], *table["high"]])
    n = len(table)
    return [
        Remarked(value, f"({low} to {high})" if has_interval else "")
        for value, low, high, has_interval in zip(
            texts[:n], texts[n : 2 * n], texts[2 * n :], table["low"].is_not_null(), strict=True
        )
    ]


def aggregates_view(audit: AuditRecord, runs: RunLevel, most: int) -> View:
    methods = run_methods(audit, runs, most)
    shown = in_order(runs.aggregates, methods)
    columns = {
        MEASURE_TITLES[str(measure)]: _with_intervals(own, "value")
        for (measure,), own in shown.group_by("measure", maintain_order=True)
    }
    note = phrases.paragraph(aggregates_key(runs), methods_note(audit, methods))
    rows = list(zip(methods, *columns.values(), strict=True))
    return View([METHOD, *columns], rows, note=note)


def aggregates_key(runs: RunLevel) -> str:
    gap = "optimality_gap" in runs.aggregates["measure"]
    best = 1 if runs.better == "higher" else 0
    return phrases.paragraph(
        "The mean and median are over the scenarios, and the interquartile mean is that of the "
        f"middle half of all runs; {aim(runs.better)}.",
        f"The optimality gap is how far runs fall short of a score of {best}; lower is better."
        * gap,
        f"Each interval holds on its own with {phrases.percent(runs.level)} confidence, given the "
        "noise between replicates.",
        _single_runs_note(runs),
    )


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
    note = phrases.paragraph(
        "The probability that a run of the first method beats a run of the second in the same "
        f"scenario, with its {phrases.percent(runs.level)} interval. A tie counts as half.",
        _single_runs_note(runs),
        views.showing(len(rows), len(runs.improvement), "pairs", "the first"),
    )
    header = (METHOD, AGAINST, "Probability of improvement")
    return View(header, rows, (0, 1), note)
