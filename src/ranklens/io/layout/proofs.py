"""Whether some values were computed from others. NaN is passed over."""

import warnings
from collections.abc import Iterator

import numpy as np

from ranklens.core.arrays import Floats

_MOST_DECIMALS = 12
_MOST_COLUMNS = 40


def derivation(own: Floats, others: Floats) -> tuple[str, float]:
    """The statistic of `others` (a row each) that `own` is, and the chance of so close a fit.

    Without one, the name is empty.
    """
    compared = np.isfinite(own) & (np.isfinite(others).sum(0) > 1)
    if not compared.any():
        return "", 1.0
    own, others = own[compared], others[:, compared]
    unit = _last_digit(own)
    others_unit = max(unit, _last_digit(others))
    fits = {}
    with warnings.catch_warnings(action="ignore"):
        span = np.nanmax(others, 0) - np.nanmin(others, 0)
        for name, values, terms in _statistics(others):
            miss = np.abs(own - values)
            rounding = (unit + terms * others_unit) / 2 if terms else 0.0
            if (miss <= rounding + 1e-9 * np.abs(own)).all():
                window = max(2 * miss.max(), unit if terms else unit / 10)
                fits[name] = float(np.minimum(window / span, 1).prod())
    return min(fits.items(), key=lambda fit: fit[1], default=("", 1.0))


def _statistics(others: Floats) -> Iterator[tuple[str, Floats, int]]:
    """Each statistic, with the number of rounding errors that can add up in it."""
    yield "mean", np.nanmean(others, 0), 1
    yield "sum", np.nansum(others, 0), len(others)
    yield "highest", np.nanmax(others, 0), 0
    yield "lowest", np.nanmin(others, 0), 0
    yield "median", np.nanmedian(others, 0), 1
    for lost in (1, 0):
        yield "standard deviation", np.nanstd(others, 0, ddof=lost), 1
    yield "standard error", np.nanstd(others, 0, ddof=1) / np.sqrt(np.isfinite(others).sum(0)), 1


def averaged_part(own: Floats, others: Floats) -> slice | None:
    """The neighbouring rows of `others` whose mean `own` is, beyond chance."""
    for length in range(len(others) - 1, 1, -1) if len(others) <= _MOST_COLUMNS else ():
        for start in range(len(others) - length + 1):
            name, chance = derivation(own[:50], others[start : start + length, :50])
            if name == "mean" and chance < 1e-6:
                return slice(start, start + length)
    return None


def is_ranking(values: Floats) -> bool:
    """Whether these are places from 1 or from 0, with ties in any of the usual ways."""
    ordered = np.sort(values[np.isfinite(values)])
    first = np.searchsorted(ordered, ordered, "left") + 1
    last = np.searchsorted(ordered, ordered, "right")
    dense = np.unique(ordered, return_inverse=True)[1] + 1
    forms = (first, (first + last) / 2, dense, np.arange(len(ordered)))
    return 2 * len(np.unique(ordered)) > max(len(ordered), 2) and any(
        (ordered == form).all() for form in forms
    )


def _last_digit(values: Floats) -> float:
    """The unit to which these were rounded."""
    values = values[np.abs(values) < 1e15]
    enough = (d for d in range(_MOST_DECIMALS) if (np.round(values, d) == values).all())
    return 10.0 ** -next(enough, _MOST_DECIMALS)
