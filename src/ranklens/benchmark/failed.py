"""Which runs failed, and which were never there."""

from collections.abc import Sequence

import numpy as np

from ranklens.benchmark.metrics import Metric
from ranklens.core.arrays import LARGEST_VALUE, Bools, Floats
from ranklens.errors import InputError
from ranklens.findings import Finding, info
from ranklens.text import phrases
from ranklens.text.mentions import setting


def mark_failures(
    runs: Floats,
    specs: Sequence[Metric],
    methods: Sequence[str],
    scenarios: Sequence[str],
    by_reader: Bools | None,
) -> Bools:
    """Blank the values that stand for a failure. Gives the runs that are so marked."""
    marked = np.zeros(runs.shape, dtype=bool) if by_reader is None else by_reader
    runs[marked] = np.nan
    for index, metric in enumerate(specs):
        column = runs[:, :, index]
        if metric.failed:
            is_code = np.isin(column, metric.failed)
            column[is_code], marked[:, :, index][is_code] = np.nan, True
        extreme = (column > LARGEST_VALUE) | (column < -LARGEST_VALUE)
        if not extreme.any():
            continue
        infinite = np.isinf(column)
        if (too_large := extreme & ~infinite).any():
            method, scenario, _ = np.argwhere(too_large)[0]
            value = float(column[too_large][0])
            raise InputError(
                f"{methods[method]!r} has {metric.name} = {value!r} in scenario "
                f"{scenarios[scenario]!r}, and sums of values beyond {LARGEST_VALUE:g} overflow. "
                "Use a larger unit or, if the run failed, leave it blank or add "
                f"{setting('failed', {metric.name: value})}."
            )
        best = np.inf if metric.better == "higher" else -np.inf
        if metric.target is None and (column == best).any():
            method, scenario, _ = np.argwhere(column == best)[0]
            raise InputError(
                f"{methods[method]!r} has {metric.name} = {best} in scenario "
                f"{scenarios[scenario]!r}, which is infinitely good. Correct it, or leave it "
                "blank if the run failed."
            )
        column[infinite], marked[:, :, index][infinite] = np.nan, True
    return marked


def leave_out_absent(
    runs: Floats, recorded: Bools, marked: Bools, specs: Sequence[Metric]
) -> list[Finding]:
    """A paired replicate that is blank for all who have a row is no failure, so unrecord it.

    A penalty or a failure marker says otherwise.
    """
    blank = np.isnan(runs).all(0)
    if not blank.any():
        return []
    no_penalty = np.array([[metric.penalty is None] for metric in specs])
    # A metric that nobody has in a scenario has its own finding.
    some_values = ~blank.all(-1, keepdims=True)
    absent = blank & some_values & (recorded.sum(0) >= 2) & ~marked.any(0) & no_penalty
    if not absent.any():
        return []
    recorded &= ~absent
    how_many = phrases.count(int(absent.any(1).sum()), "replicate")
    message = f"Left out {how_many} on which every method is blank. A blank for all is no failure."
    return [info("replicates_absent", message)]
