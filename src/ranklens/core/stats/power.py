"""The power of a two-sided t test."""

from bisect import bisect_left
from collections.abc import Callable

_MOST_UNITS = 10**12


def detectable_gap(se: float, df: float, alpha: float, power: float) -> float:
    """The true gap that the test finds, in the right direction, with probability `power`."""
    from scipy.special import nctdtrinc, stdtrit

    # Beyond this the t distribution is normal to six digits, and the noncentral one is unsteady.
    df = min(df, 1e6)
    return float(se * nctdtrinc(df, 1 - power, stdtrit(df, 1 - alpha / 2)))


def fewest_units(enough: Callable[[int], bool], least: int) -> int | None:
    """The first number from `least` on that is enough, if every larger one is too."""
    if not enough(_MOST_UNITS):
        return None
    return least + bisect_left(range(least, _MOST_UNITS), True, key=enough)
