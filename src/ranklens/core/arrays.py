"""Array types, and reductions that pass over NaN without a warning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

# Any table of values up to this size can be added up without overflow.
LARGEST_VALUE = 1e300
_SHORT_ROW = 24


def lowest(values: Floats) -> Floats:
    """The minimum over the last axis, which is kept."""
    return _over_last_axis(np.fmin, values)


def highest(values: Floats) -> Floats:
    """The maximum over the last axis, which is kept."""
    return _over_last_axis(np.fmax, values)


def _over_last_axis(extreme: np.ufunc, values: Floats) -> Floats:
    *others, length = values.shape
    if length > _SHORT_ROW:
        return np.asarray(extreme.reduce(values, axis=-1, keepdims=True))
    # NumPy is several times as fast on a few long rows as on many short ones.
    by_column = np.ascontiguousarray(values.reshape(-1, length).T)
    return np.asarray(extreme.reduce(by_column).reshape(*others, 1))


def zero_filled(values: Floats) -> Floats:
    missing = np.isnan(values)
    return np.where(missing, 0.0, values) if missing.any() else values


def divide(top: ArrayLike, bottom: ArrayLike, otherwise: float = np.nan) -> Floats:
    """top / bottom, and `otherwise` where bottom is zero. A ratio beyond range is infinite."""
    zero = np.equal(bottom, 0)
    with np.errstate(over="ignore"):
        if not zero.any():
            return np.asarray(np.divide(top, bottom))
        ratio = np.asarray(np.divide(top, np.where(zero, 1, bottom)))
    np.copyto(ratio, otherwise, where=zero)
    return ratio


def n_present(values: Floats) -> Ints:
    """How many values along the last axis are not NaN."""
    return np.asarray(np.sum(~np.isnan(values), axis=-1, keepdims=True))


def partly_missing(values: Floats) -> Bools:
    """Whether some values along the last axis are NaN, and some are not."""
    missing = np.isnan(values)
    return np.asarray(missing.any(-1) & ~missing.all(-1))


def average(values: Floats) -> Floats:
    """The mean over the last axis, which is kept."""
    return divide(zero_filled(values).sum(-1, keepdims=True), n_present(values))


def weigh(weights: Floats, values: Floats) -> Floats:
    """Σ weights[..., k] values[..., k, m]: a weighted sum over the axis before the methods."""
    if values.ndim == 2:
        return weights @ values
    if weights.ndim == values.ndim == 3:
        # One matrix product for each scenario, not one for each item of the batch.
        return np.ascontiguousarray((weights.swapaxes(0, 1) @ values).swapaxes(0, 1))
    return (weights[..., None, :] @ values)[..., 0, :]


def taken(values: Any, places: Any) -> Floats:
    """`take_along_axis` on the last axis, with leading axes broadcast, and faster."""
    row_starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    return np.asarray(values.take(row_starts + places))


def weights_at(weights: Floats, labels: Ints) -> Floats:
    """Weights (..., label), in each method's own order of the labels (..., method, place)."""
    return weights[..., labels] if labels.ndim == 2 else taken(weights[..., None, :], labels)


def weighted_mean(weights: Floats, values: Floats) -> Floats:
    """Like `weigh`, with each method's weights rescaled over the values that it has."""
    missing = np.isnan(values)
    if not missing.any():
        return weigh(divide(weights, weights.sum(-1, keepdims=True)), values)
    total = weigh(weights, np.where(missing, 0.0, values))
    return divide(total, weigh(weights, (~missing).astype(float)))


def sum_of_others(values: Floats) -> Floats:
    """For each row, the sum of the other rows. Subtracting a huge row from the total loses them."""
    others = np.zeros_like(values)
    others[1:] += np.cumsum(values[:-1], axis=0)
    others[:-1] += np.cumsum(values[:0:-1], axis=0)[::-1]
    return others


def squares_safely(values: Floats) -> bool:
    """Whether no square overflows or vanishes. If one would, `np.hypot` is the slow way round."""
    sizes = np.abs(values)
    return not ((sizes > 1e140) | ((sizes < 1e-140) & (sizes > 0))).any()


def satterthwaite(errors: Floats, df: Floats | Ints) -> Floats:
    """The degrees of freedom of a sum, from its parts' standard errors and theirs (first axis)."""
    share = divide(errors, np.hypot.reduce(errors, axis=0), 0.0) ** 2
    return np.where(share.any(0), divide(1, (share**2 / df).sum(0)), df.min(0))
