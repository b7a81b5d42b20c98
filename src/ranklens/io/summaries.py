"""Rows and columns such as Average and Total, which are not results."""

from collections.abc import Collection, Sequence

import numpy as np

from ranklens import phrases
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import as_flag
from ranklens.findings import Finding, warning
from ranklens.io.axes import Axis
from ranklens.io.names import is_summary, is_total

_MOST_DECIMALS = 12


def summary_labels(axis: Axis, noun: str, keep: Collection[str]) -> tuple[Bools, list[Finding]]:
    """Which scenarios or replicates are named like a summary of the others."""
    chosen = np.array(
        [
            _names_a_summary([part for part in parts if part]) and not {label, *parts} & {*keep}
            for label, parts in zip(axis.labels, axis.parts.iter_rows(), strict=True)
        ]
    )
    if chosen.all() or not chosen.any():
        return np.zeros(len(axis), dtype=bool), []
    names = [axis.labels[at] for at in np.flatnonzero(chosen)]
    return chosen, [_set_aside(names, noun, "named like a summary")]


def _names_a_summary(parts: list[str]) -> bool:
    return bool(parts) and (all(map(is_summary, parts)) or any(map(is_total, parts)))


def summary_methods(
    runs: Floats, methods: Sequence[str], keep: Collection[str]
) -> tuple[list[int], list[Finding]]:
    """The methods that are named like a summary and are one: `mean` is also an imputation."""
    named = [at for at, name in enumerate(methods) if is_summary(name) and name not in keep]
    if not named:
        return [], []
    others = np.delete(runs, named, axis=0)
    summaries = [at for at in named if len(others) > 1 and _sums_up(runs[at], others)]
    findings = []
    if summaries:
        names = [methods[at] for at in summaries]
        findings.append(_set_aside(names, "method", "the mean or sum of the others"))
    # A method called mean, median or rank is ordinary; one called Total is worth a look.
    if ranked := [
        repr(methods[at]) for at in named if at not in summaries and is_total(methods[at])
    ]:
        message = (
            f"Ranked as a method, since it is not the mean or sum of the others: "
            f"{phrases.listing(ranked)}. To leave it out, add {as_flag('exclude_methods')}."
        )
        findings.append(warning("summary_ranked", message))
    return summaries, findings


def _sums_up(own: Floats, others: Floats) -> bool:
    """Whether `own` is everywhere their mean or their sum, to within the printed digits."""
    present = np.isfinite(others)
    compared = np.isfinite(own) & present.any(0)
    if not compared.any():
        return False
    own, others, counts = own[compared], others[:, compared], present.sum(0)[compared]
    total = np.where(np.isfinite(others), others, 0).sum(0)
    decimals = _decimals(others)
    # Whole numbers are taken as exact, and a round mean as having lost only trailing zeros.
    rounding = 0.5 * 10.0**-decimals if decimals else 0.0
    own_rounding = 0.5 * 10.0 ** -max(_decimals(own), min(decimals, 2))
    if not decimals and not _decimals(own) and np.abs(own).max() < 100:
        own_rounding = 0.0
    return any(
        np.allclose(
            own, total / divisor, rtol=1e-9, atol=own_rounding + rounding * counts / divisor
        )
        for divisor in (counts, 1)
    )


def _decimals(values: Floats) -> int:
    values = values[np.abs(values) < 1e15]
    enough = (d for d in range(_MOST_DECIMALS) if (np.round(values, d) == values).all())
    return next(enough, _MOST_DECIMALS)


def _set_aside(names: list[str], noun: str, why: str) -> Finding:
    return warning(
        "summary_set_aside",
        f"Set aside {phrases.count(len(names), noun)}, {why}: "
        f"{phrases.listing(map(repr, names))}. To keep one, add {as_flag('keep', names[0])}.",
    )
