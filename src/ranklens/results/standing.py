"""The claim, and the pairs of methods that keep their order under every check."""

from ranklens.results.base import Names, Record, Result
from ranklens.results.columns import Columns

STANDING = Columns(
    rival=str, lead=float, relation=str, fails=list[str], low=float, high=float, p_value=float
)
ORDER = Columns(better=str, worse=str)
RANK_RANGES = Columns(method=str, best=int, worst=int)


class ClaimMade(Record):
    """The claim under audit: fewer than `within` rivals are level with `method` or ahead of it.

    Attributes
    ----------
    beats : tuple of str
        The rivals that count. If it is empty, all other methods do.
    stated : bool
        False for the default claim, that the winner is first.
    true : bool
        Whether it holds under the declared recipe.
    """

    method: str
    beats: Names
    within: int
    stated: bool
    true: bool


class Ordering(Result):
    """The order that survives every check, in words.

    Attributes
    ----------
    tiers : tuple of tuples
        The leaders in groups, best first. Each method beats all those in later tiers.
    """

    tiers: tuple[Names, ...]
