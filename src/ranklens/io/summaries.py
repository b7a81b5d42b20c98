"""Rows and columns such as Average and Total, which are not results."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from ranklens import phrases
from ranklens.core.arrays import Bools, Floats
from ranklens.findings import Finding, warning
from ranklens.io.axes import Axis
from ranklens.io.names import is_summary_row, is_total, words
from ranklens.mentions import as_flag

_MOST_DECIMALS = 12
# Names that real methods and datasets have too, so that only the values can tell.
_MAY_SUM_UP = re.compile(
    r"(?i)all( (data ?sets|tasks|methods|models))?[ /]*|(average|avg\.?|mean|overall|total) .+"
)
_EXTREME = re.compile(
    r"best|worst|max|min|maximum|minimum|(best|worst) (score|result|value|overall)"
)
# What pandas calls the margins of a pivot table.
_MARGIN = "All"


def summary_labels(axis: Axis, noun: str, keep: Collection[str]) -> tuple[Bools, list[Finding]]:
    """Which scenarios or replicates are named like a summary of the others."""
    chosen = np.array(
        [
            _names_a_summary([part for part in parts if part], noun)
            and not {label, *parts} & {*keep}
            for label, parts in zip(axis.labels, axis.parts.iter_rows(), strict=True)
        ]
    )
    if chosen.all() or not chosen.any():
        return np.zeros(len(axis), dtype=bool), []
    names = [axis.labels[at] for at in np.flatnonzero(chosen)]
    return chosen, [_set_aside(names, noun, "named like a summary")]


def _names_a_summary(parts: list[str], noun: str) -> bool:
    if noun == "replicate" and parts == [_MARGIN]:
        return True
    return bool(parts) and (all(map(is_summary_row, parts)) or any(map(is_total, parts)))


def summaries_by_value(
    runs: Floats, methods: Sequence[str], scenarios: Sequence[str], keep: Collection[str]
) -> tuple[list[int], list[int], list[Finding]]:
    """The methods and the scenarios that are named like a summary and are one."""
    # Margins are means of the raw runs, which differ from those of the cells if some are missing.
    margins = all(
        len(labels) > 1 and labels[-1].rstrip(" /") == _MARGIN for labels in (methods, scenarios)
    )
    of_methods, findings = _summaries(runs, methods, "method", keep, margins)
    of_scenarios, more = _summaries(runs.swapaxes(0, 1), scenarios, "scenario", keep, margins)
    return of_methods, of_scenarios, findings + more


def _summaries(
    runs: Floats, labels: Sequence[str], noun: str, keep: Collection[str], margins: bool
) -> tuple[list[int], list[Finding]]:
    """`runs` has a row for each label. A name is not enough: `mean` is also an imputation."""
    clear = {at for at, name in enumerate(labels) if noun == "method" and is_summary_row(name)}
    extremes = {at for at, name in enumerate(labels) if _EXTREME.fullmatch(words(name))}
    named = clear | extremes
    # A doubtful name must also stand where a summary does, after the results.
    for at in reversed(range(len(labels))):
        if at not in named and not _MAY_SUM_UP.fullmatch(labels[at]):
            break
        named.add(at)
    if not (tried := [at for at in sorted(named) if labels[at] not in keep]):
        return [], []
    others = np.delete(runs, tried, axis=0)

    def is_one(at: int) -> bool:
        if margins and at == len(labels) - 1:
            return True
        if len(others) < 2:
            return False
        if at in extremes:
            return _is_extreme(runs[at], others)
        return _sums_up(runs[at], others, strictly=at not in clear)

    summaries, findings = list(filter(is_one, tried)), []
    if summaries:
        why = "the mean, sum, best or worst of the others"
        findings.append(_set_aside([labels[at] for at in summaries], noun, why))
    # A method called mean, median or rank is ordinary; one called Total is worth a look.
    kept = [labels[at] for at in tried if at not in summaries and len(others)]
    if ranked := [name for name in kept if is_total(name) or name == _MARGIN]:
        flag = (
            ("exclude_methods", ranked[0])
            if noun == "method"
            else ("where", f"scenario!={ranked[0]}")
        )
        message = (
            f"Read as a {noun}, since it is not the mean or sum of the others: "
            f"{phrases.listing(map(repr, ranked))}. To leave it out, add {as_flag(*flag)}."
        )
        findings.append(warning("summary_ranked", message))
    return summaries, findings


def _is_extreme(own: Floats, others: Floats) -> bool:
    """Whether `own` is everywhere the highest of the others or the lowest, metric by metric."""
    absent = ~np.isfinite(own)
    ends = [((own == end.reduce(others)) | absent).all((0, 2)) for end in (np.fmax, np.fmin)]
    return not absent.all() and bool(np.any(ends, axis=0).all())


def _sums_up(own: Floats, others: Floats, strictly: bool) -> bool:
    """Whether `own` is everywhere their mean or their sum, to within the printed digits."""
    present = np.isfinite(others)
    compared = np.isfinite(own) & present.any(0)
    if not compared.any():
        return False
    own, others, counts = own[compared], others[:, compared], present.sum(0)[compared]
    total = np.where(np.isfinite(others), others, 0).sum(0)
    decimals = _decimals(others)
    if strictly and decimals == 1 and np.abs(own).max() < 10:
        # To within one digit, much is the mean by chance.
        decimals = 2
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
