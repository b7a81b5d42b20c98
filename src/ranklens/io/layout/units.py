"""Values in different units. Times are converted, and any others are asked about."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from ranklens.benchmark.metrics import stated_for
from ranklens.cards import find_card
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import InputError
from ranklens.findings import warning
from ranklens.io.layout.columns import free_columns
from ranklens.io.layout.keys import Layout
from ranklens.io.layout.selection import Selection
from ranklens.io.names import card_behind, find_name, is_time, listed, words
from ranklens.io.table import STACKED, Table
from ranklens.plan import Plan
from ranklens.text.mentions import setting

_SECONDS = {
    "ps|picoseconds?": 1e-12,
    "ns|nsecs?|nanos|nanoseconds?": 1e-9,
    "[uμ]s|[uμ]secs?|micros|microseconds?": 1e-6,
    "ms|msecs?|millis|milliseconds?": 1e-3,
    "s|secs?|seconds?": 1.0,
    "mins?|minutes?": 60.0,
    "h|hrs?|hours?": 3600.0,
    "days?": 86400.0,
}
_UNIT_WORDS = {"unit", "units"}
_IN_HEADER = r"[(\[_ ]([a-zµμ]+)[)\]]?$"


def in_base_unit(unit: str) -> tuple[str, float]:
    """A unit with seconds for its time, and the factor: `ms/op` is 0.001 `s/op`."""
    parts, factor = [part.strip() for part in unit.split("/", 1)], 1.0
    for at, part in enumerate(parts):
        for spellings, seconds in _SECONDS.items():
            if re.fullmatch(spellings, part.casefold()):
                parts[at] = "s"
                factor *= 1 / seconds if at else seconds
    return "/".join(parts), factor


def _is_unit_of_time(unit: str) -> bool:
    return in_base_unit(unit)[0].split("/")[0] == "s"


def conversions(
    rows: Selection, layout: Layout, metrics: Sequence[str], values: Floats, plan: Plan
) -> Floats | None:
    """For each value, the factor that gives its metric one unit. None if all have one already."""
    table, factors = rows.table, None
    # A format with a fixed layout has converted its own.
    if table.implied.settings:
        return None
    sources = [_column_of_units(table, layout, column) for column in layout.values]
    of_columns = [_units(table, layout, source) for source in sources]
    for metric, at, its_rows in rows.by_metric(metrics):
        if (units := of_columns[at]) is None:
            continue
        failure_codes = stated_for(metric, plan).get("failed", ())
        own = its_rows & np.isfinite(values[at]) & ~np.isin(values[at], failure_codes)
        if by_unit := _factors(rows, units, own, metric, sources[at], plan):
            factors = np.ones_like(values) if factors is None else factors
            factors[at, own] = units.filter(own).replace_strict(by_unit).to_numpy()
    return factors


def _column_of_units(table: Table, layout: Layout, column: str) -> str | None:
    """`time_unit` belongs to the columns with `time` in their names, and `unit` to any."""
    bare = None
    for name in free_columns(table, layout.keys, but=layout.numbers):
        said = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).split()
        if not said or said[-1] not in _UNIT_WORDS or not table.holds_labels(name):
            continue
        stem = {*said} - _UNIT_WORDS
        owners = [n for n in table.columns if n != name and stem <= {*words(n).split()}]
        if stem and column in owners:
            return name
        if not stem or not any(map(table.holds_numbers, owners)):
            bare = bare or name
    return bare


def _units(table: Table, layout: Layout, source: str | None) -> pl.Series | None:
    """Each row's, from this column, or from headers such as `old (us)` if they all are times."""
    if source:
        return table.text(source).str.strip_chars().fill_null("")
    if layout.values != [STACKED] or layout.keys["metric"]:
        return None
    units = table.origins["column"].str.extract(_IN_HEADER)
    found = units.unique().to_list()
    # Alone, s and h may be the sizes of a model.
    are_times = all(unit and _is_unit_of_time(unit) for unit in found) and max(map(len, found)) > 1
    return units if are_times else None


def _factors(
    rows: Selection, units: pl.Series, own: Bools, metric: str, source: str | None, plan: Plan
) -> dict[str, float]:
    """The factor of each unit in which the rows `own` give this metric, if they differ."""
    table, stated = rows.table, stated_for(metric, plan)
    bases = {unit: in_base_unit(unit) for unit in units.filter(own).unique(maintain_order=True)}
    card = find_card(metric) or card_behind(metric)
    if not bases or (card and card.high is not None and "%" not in bases):
        return {}
    first, *others = bases
    base = bases[first][0]

    def place(unit: str) -> str:
        return table.cell((own & (units == unit).to_numpy()).argmax(), source or STACKED)

    ignore = setting("ignore_columns", source)
    unless = f"If {source!r} is not the unit of {metric!r}, add {ignore}."
    if unlike := [unit for unit in others if bases[unit][0] != base]:
        raise InputError(
            f"{place(first)} and {place(unlike[0])} give {metric!r} in units that ranklens cannot "
            f"convert. Give it one unit, or choose the rows of one with "
            f"{setting('where', f'{source}=UNIT')}. {unless}"
        )
    if card and card.name == "runtime" and base.endswith("/s") and "better" not in stated:
        raise InputError(
            f"{place(first)} is a rate, but the card of {metric!r} is for a time. Is higher or "
            f"lower better? For a rate, add {setting('metrics', {metric: 'higher'})}."
        )
    if len({factor for _, factor in bases.values()}) == 1:
        return {}
    if source and _may_belong_to_another(table, source, metric):
        raise InputError(
            f"{place(first)} and {place(others[0])} differ. If they are the units of {metric!r}, "
            f"call their column {f'{metric}_unit'!r}. {unless}"
        )
    for name in (stated.get("penalty"), *stated.get("anchors", ())):
        if isinstance(name, str) and find_name(name, table.columns):
            raise InputError(
                f"{metric!r} is in {listed(bases)}, so the unit of {name!r} is unknown. Give both "
                "in one unit."
            )
    message = (
        f"Converted {metric!r} from {listed(bases)} to {base!r}. Any target, anchor or penalty is "
        f"read in {base!r} too."
    )
    rows.findings.append(warning("units_converted", message))
    return {unit: factor for unit, (_, factor) in bases.items()}


def _may_belong_to_another(table: Table, source: str, metric: str) -> bool:
    """A unit of time is not for a count or a size that stands beside a time."""
    if is_time(metric) or words(metric) in words(source):
        return False
    beside = (name for name in table.columns if name != source and is_time(name))
    return metric in table.columns and any(map(table.holds_numbers, beside))
