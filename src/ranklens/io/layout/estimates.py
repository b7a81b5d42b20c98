"""Measures of a simulation study, derived from each row's raw estimate."""

from collections.abc import Callable

import numpy as np

from ranklens.core.arrays import Bools, Floats
from ranklens.core.stages.simulation import MEASURES, Estimates
from ranklens.errors import InputError
from ranklens.io.layout.numerals import read_numbers, score_remedy
from ranklens.io.names import column_named
from ranklens.io.table import Table
from ranklens.plan import Plan
from ranklens.text import phrases
from ranklens.text.mentions import setting

_NO_SPREAD = "is below 0. Leave it blank if there is none."
_RULES: dict[str, tuple[Callable[[Floats], Bools], str]] = {
    "se": (lambda x: x < 0, _NO_SPREAD),
    "variance": (lambda x: x < 0, _NO_SPREAD),
    "p_value": (lambda x: (x < 0) | (x > 1), "is not a p-value, which is from 0 to 1."),
    "df": (lambda x: x <= 0, "is not a number of degrees of freedom, which is above 0."),
}


def derived_measures(plan: Plan) -> dict[str, str]:
    """The plan's metrics that are derived, each with the name of its measure."""
    if plan.simulation is None:
        return {}
    if not plan.metrics:
        raise InputError(
            f"[simulation] needs a measure to rank by, as in {setting('metrics', 'mse')} or the "
            f"plan's [metrics.mse]. The measures are {', '.join(MEASURES)}."
        )
    measures = {name: name.strip().casefold() for name in plan.metrics}
    derived = {name: measure for name, measure in measures.items() if measure in MEASURES}
    for measure in derived.values():
        needs = MEASURES[measure].needs
        if not any(getattr(plan.simulation, key) for key in needs):
            keys = phrases.joined([key.replace("lower", "lower and upper") for key in needs], "or")
            raise InputError(
                f"{measure!r} needs {keys}. Name the column in [simulation], as in "
                f'{needs[0]} = "{needs[0]}".'
            )
    return derived


def derive(table: Table, plan: Plan) -> dict[str, Floats]:
    """Each derived measure's value in every row."""
    study = plan.simulation
    if study is None or not (measures := derived_measures(plan).values()):
        return {}
    columns = {
        key: column_named(name, table.columns, f"{table.name}, simulation.{key}")
        for key in type(study).model_fields
        if isinstance(name := getattr(study, key), str)
    }
    numbers = read_numbers(table, list(columns.values()), score_remedy).values
    read = dict(zip(columns, numbers, strict=True))
    if "truth" in read:
        results = [read[key] for key in ("estimate", "lower", "p_value") if key in read]
        missing = np.isfinite(results[0]) & ~np.isfinite(read["truth"])
        table.refuse(
            missing, columns["truth"], "is not a true value. Give one beside every estimate."
        )
    for key, (is_wrong, rule) in _RULES.items():
        if key in read:
            table.refuse(is_wrong(read[key]), columns[key], rule)
    if "lower" in read:
        swapped = read["lower"] > read["upper"]
        table.refuse(swapped, columns["lower"], "is not below its upper limit. Swap the two.")
    if "variance" in read:
        read["se"] = np.sqrt(read.pop("variance"))
    estimates = Estimates(**study.model_dump(include={"truth", "df", "level"}) | read)
    with np.errstate(over="ignore", invalid="ignore"):
        return {measure: MEASURES[measure].per_replicate(estimates) for measure in measures}
