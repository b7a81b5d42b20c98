"""`93.1%` is read as 93.1, which is safe only if nothing else means it as 0.931."""

from collections.abc import Sequence

import numpy as np

from ranklens.errors import InputError
from ranklens.findings import Finding, info
from ranklens.io.layout.numerals import Numbers, in_percent
from ranklens.io.layout.selection import Selection
from ranklens.io.names import listed
from ranklens.plan import Plan, matches
from ranklens.text.mentions import setting


def check_percentages(
    rows: Selection, columns: Sequence[str], metrics: Sequence[str], numbers: Numbers, plan: Plan
) -> list[Finding]:
    if not numbers.spelt_out:
        return []
    table, names = rows.table, []
    signs = [in_percent(table, name) for name in columns]
    for metric, column, own in rows.by_metric(metrics):
        values = np.where(own, numbers.values[column], np.nan)
        percent = signs[column] & np.isfinite(values)
        if not percent.any():
            continue
        if (bare := ~percent & np.isfinite(values) & (values != 0)).any():
            first, second = (table.cell(x.argmax(), columns[column]) for x in (percent, bare))
            raise InputError(
                f"{first} is in percent, but {second} could be a fraction or a percentage. Write "
                f"every value of {metric!r} with a percent sign, or none."
            )
        if np.abs(values[percent]).max() > 1:
            _refuse_fractions(metric, plan)
        names.append(metric)
    message = f"Percentages in {listed(names)} are read as written: 93% is 93."
    return [info("percentages", message)] if names else []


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
