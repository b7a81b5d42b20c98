"""`93.1%` is read as 93.1, which is safe only if nothing else means it as 0.931."""

from collections.abc import Sequence

import numpy as np

from ranklens import phrases
from ranklens.errors import InputError
from ranklens.findings import Finding, info
from ranklens.io.layout.numerals import Numbers
from ranklens.io.layout.selection import Selection
from ranklens.mentions import setting
from ranklens.plan import Plan, matches


def check_percentages(
    rows: Selection, columns: Sequence[str], metrics: Sequence[str], numbers: Numbers, plan: Plan
) -> list[Finding]:
    if not any(column.any() for column in numbers.percent):
        return []
    table, axis = rows.table, rows.axes.get("metric")
    in_percent = []
    for at, metric in enumerate(metrics if axis else metrics[: len(columns)]):
        column = 0 if axis else at
        values = np.where(axis.codes == at if axis else True, numbers.values[column], np.nan)
        percent = numbers.percent[column] & np.isfinite(values)
        if not percent.any():
            continue
        if (bare := ~percent & np.isfinite(values) & (values != 0)).any():
            first, second = (
                f"{table.place(row, columns[column])} has {table.text(columns[column])[row]!r}"
                for row in (int(np.argmax(percent)), int(np.argmax(bare)))
            )
            raise InputError(
                f"{first}, but {second}, which could be a fraction or a percentage. Write every "
                f"value of {metric!r} with a percent sign, or none."
            )
        if np.abs(values[percent]).max() > 1:
            _refuse_fractions(metric, plan)
        in_percent.append(repr(metric))
    message = f"Percentages in {phrases.listing(in_percent)} are read as written: 93% is 93."
    return [info("percentages", message)]


def _refuse_fractions(metric: str, plan: Plan) -> None:
    for pattern, entry in (*plan.metrics.items(), *plan.origin.adjustments.items()):
        stated = {"metrics": entry.better, "anchors": entry.anchors and entry.anchors[1]}
        for name, value in stated.items():
            if matches(pattern, metric) and isinstance(value, float) and 0 < value <= 1:
                raise InputError(
                    f"{metric!r} is in percent, where 93% is read as 93, but {setting(name)} "
                    f"gives it {value:g}. If that means {value:.0%}, write {100 * value:g}; if "
                    "not, remove the percent signs."
                )
