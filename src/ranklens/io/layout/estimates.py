"""Measures of a simulation study, derived from each row's raw estimate."""

import numpy as np

from ranklens.core.arrays import Bools, Floats
from ranklens.core.stages.simulation import MEASURES, Estimates
from ranklens.errors import InputError
from ranklens.io.layout.numerals import read_numbers, score_remedy
from ranklens.io.names import column_named
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Plan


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
        if MEASURES[measure].needs_se and plan.simulation.se is None:
            raise InputError(
                f"{measure!r} needs standard errors. Name their column in [simulation], as in "
                'se = "se".'
            )
    return derived


def derive(table: Table, plan: Plan) -> dict[str, Floats]:
    """Each derived measure's value in every row."""
    study = plan.simulation
    if study is None or not (measures := derived_measures(plan).values()):
        return {}
    columns = {
        key: column_named(name, table.columns, f"{table.name}, simulation.{key}")
        for key in ("estimate", "se", "truth", "df")
        if isinstance(name := getattr(study, key), str)
    }
    numbers = read_numbers(table, list(columns.values()), plan.data.decimal, score_remedy).values
    read = dict(zip(columns, numbers, strict=True))
    estimated = np.isfinite(read["estimate"])

    def refuse(key: str, wrong: Bools, rule: str) -> None:
        if wrong.any():
            row = int(np.argmax(wrong))
            cell = table.text(columns[key])[row] or ""
            raise InputError(f"{table.place(row, columns[key])}: {cell!r} is not {rule}")

    if "truth" in read:
        missing = estimated & ~np.isfinite(read["truth"])
        refuse("truth", missing, "a true value. Give one beside every estimate.")
    if "se" in read:
        rule = "a standard error, which is 0 or more. Leave it blank if there is none."
        refuse("se", read["se"] < 0, rule)
    if "df" in read:
        refuse("df", read["df"] <= 0, "a number of degrees of freedom, which is above 0.")
    estimates = Estimates(
        estimate=read["estimate"],
        truth=read["truth"] if isinstance(study.truth, str) else study.truth,
        se=read.get("se"),
        df=read["df"] if isinstance(study.df, str) else study.df,
        level=study.level,
    )
    with np.errstate(over="ignore", invalid="ignore"):
        return {measure: MEASURES[measure].per_replicate(estimates) for measure in measures}
