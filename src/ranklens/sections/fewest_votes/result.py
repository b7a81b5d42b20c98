"""The fewest votes that the claim rests on."""

from ranklens.records.base import Result


class FewestVotes(Result):
    """Votes whose removal flips the claim. A refit has verified them, but fewer may do.

    Attributes
    ----------
    count, share : int, float or None
        How many, and their share of all votes. None if the search found none.
    rival : str or None
        The rival that then draws level or changes places with the subject.
    rows : tuple of int
        Their rows in the input, from 0 after the header.
    votes_by_row : tuple of int
        How many votes go from each of those rows. It is 1 unless rows have `counts`.
    """

    count: int | None
    share: float | None
    rival: str | None
    rows: tuple[int, ...] = ()
    votes_by_row: tuple[int, ...] = ()
