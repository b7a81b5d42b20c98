"""Which of a table's methods and scenarios are ranked."""

from collections.abc import Collection, Sequence

import numpy as np

from ranklens.benchmark.metrics import Metric
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, warning
from ranklens.plan import Plan
from ranklens.text import phrases
from ranklens.text.mentions import setting


def check_named_methods(
    methods: Sequence[str], excluded: Collection[str], references: Collection[str]
) -> None:
    for name, labels in (("exclude_methods", excluded), ("references", references)):
        for label in labels:
            if label not in methods:
                known = valid_names(label, methods)
                raise InputError(f"{setting(name)}: no method is called {label!r}. {known}")


def method_rows(
    methods: Sequence[str], excluded: Collection[str], references: Collection[str], fewest: int
) -> tuple[int, list[int], tuple[int, ...]]:
    """How many methods are ranked, the rows to keep, and the references' places among those."""
    check_named_methods(methods, excluded, references)
    excluded = set(excluded)
    ranked = [row for row, label in enumerate(methods) if label not in excluded]
    if len(ranked) < fewest:
        found = f"only one method, {methods[ranked[0]]!r}," if ranked else "no method"
        raise InputError(
            f"There is {found} to rank. A ranking needs at least two: add the others' results, "
            f"or name the column that holds the methods with {setting('method')}."
        )
    own_rows = [methods.index(label) for label in dict.fromkeys(references)]
    rows = ranked + [row for row in own_rows if methods[row] in excluded]
    return len(ranked), rows, tuple(rows.index(row) for row in own_rows)


def result_counts(runs: Floats) -> Ints:
    """For each method, the cells in which it has a successful run."""
    return np.asarray((~np.isnan(runs).all(-1)).sum(axis=(1, 2)))


def with_too_few_results(
    methods: Sequence[str], counts: Ints, min_results: float | None, noun: str = "result"
) -> tuple[list[str], list[Finding]]:
    """The methods to set aside. Below 1, `min_results` is a share of the most that any has."""
    if not min_results:
        return [], []
    # Rounded first, since 0.07 × 100 is just over 7.
    fewest = int(np.ceil(round(min_results * (counts.max() if min_results < 1 else 1), 9)))
    names = [name for name, count in zip(methods, counts, strict=True) if count < fewest]
    if names and len(methods) - len(names) < 2:
        raise InputError(
            f"{setting('min_results', min_results)} leaves fewer than two methods to rank. "
            f"Use at most {np.sort(counts)[-2:][0]}."
        )
    message = (
        f"Set aside {phrases.count(len(names), 'method')} with fewer than "
        f"{phrases.count(fewest, noun)}: {phrases.listing(names, 8)}."
    )
    return names, [warning("methods_set_aside", message)] if names else []


def states_missing(plan: Plan, specs: Sequence[Metric]) -> bool:
    """Whether the plan says what a gap in any metric counts as."""
    has_penalties = all(metric.penalty is not None for metric in specs)
    return has_penalties or "missing" in plan.recipe.model_fields_set or bool(plan.recipe.fallback)


def lone_scenarios(runs: Floats, recorded: Bools) -> Bools:
    """The scenarios in which one method has a result, and no other has a row."""
    has_rows = np.asarray(recorded.any(axis=(2, 3)))
    return np.asarray((has_rows.sum(0) == 1) & ~np.isnan(runs).all(axis=(0, 2, 3)))


def comparing_scenarios(recorded: Bools) -> Bools:
    """Those in which two methods have rows, or the only one that there is."""
    return np.asarray(np.asarray(recorded.any(axis=(2, 3))).sum(0) >= min(2, len(recorded)))


def usable_scenarios(
    runs: Floats, recorded: Bools, scenarios: Sequence[str], specs: Sequence[Metric], plan: Plan
) -> tuple[Bools, list[Finding]]:
    """Where only one method has rows, the others have a gap. That needs a stated policy."""
    measured = np.asarray(~np.isnan(runs).all(axis=(0, 3)))
    compared = comparing_scenarios(recorded)
    if not compared.any():
        raise InputError(
            "No scenario has results for two methods, so nothing can be compared. Check that "
            f"{setting('scenario')} names a column whose labels the methods share."
        )
    counts = compared | states_missing(plan, specs)
    usable = np.asarray(counts & measured.any(1))
    for metric, anywhere in zip(specs, np.asarray(measured[usable].any(0)), strict=True):
        if not anywhere:
            raise InputError(
                f"Metric {metric.name!r} has no value in any scenario that compares two methods. "
                f"Choose another with {setting('metrics')}."
            )
    findings = []
    for left_out, why in (
        (~counts, "fewer than two methods have rows"),
        (counts & ~usable, "no method has a value"),
    ):
        if names := [scenarios[index] for index in np.flatnonzero(left_out).tolist()]:
            how_many = phrases.count(len(names), "scenario")
            listed = phrases.listing(names)
            message = f"The analysis leaves out {how_many} in which {why}: {listed}."
            findings.append(warning("scenarios_left_out", message))
    return usable, findings
