"""The claim, and the pairs of methods that keep their order under every check."""

from ranklens.records.base import Names, Result
from ranklens.records.columns import Columns

STANDING = Columns(
    ("low", "high", "p_value"),
    rival=str,
    lead=float,
    relation=str,
    fails=list[str],
    low=float,
    high=float,
    p_value=float,
)
ORDER = Columns(better=str, worse=str)
RANK_RANGES = Columns(method=str, best=int, worst=int)


class Ordering(Result):
    """The order that survives every check, in words.

    Attributes
    ----------
    tiers : tuple of tuples
        The leaders in groups, best first. Each method beats all those in later tiers.
    """

    tiers: tuple[Names, ...]
