"""Checked votes between pairs of methods."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ranklens.benchmark.scores import Source
from ranklens.core.arrays import Floats, Ints
from ranklens.plan import Plan
from ranklens.text import phrases

MOST_ROWS, MOST_METHODS = 10_000_000, 2_000
# In a condition, a row's position from 0, unless a column has this name.
ROW = "row"


@dataclass(frozen=True)
class Grouping:
    """The values of one column, and each row's position among them."""

    labels: tuple[str, ...]
    codes: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Votes:
    """Votes between pairs of methods, as `read` returns them. Arrays have one entry for each row.

    Attributes
    ----------
    methods : tuple of str
        The methods that are ranked. `first` and `second` are positions among them.
    share : numpy.ndarray
        The first side's share of the win: 1, 0, a half for a tie, or a grade between.
    counts, weights : numpy.ndarray
        How many votes each row is, and how much each of them matters.
    rows : numpy.ndarray
        Each row's position in the input, from 0.
    """

    methods: tuple[str, ...]
    first: Ints
    second: Ints
    share: Floats
    counts: Floats
    weights: Floats
    rows: Ints
    plan: Plan
    controls: Mapping[str, Floats] = field(default_factory=dict)
    # The columns that `clusters` names or, if it is unstated, those that are named like clusters.
    clusters: Mapping[str, Grouping] = field(default_factory=dict)
    # The columns, such as a language, within whose values the methods are ranked again.
    categories: Mapping[str, Grouping] = field(default_factory=dict)
    # The methods that were set aside.
    unranked: tuple[str, ...] = ()
    can_name_rows: bool = True
    source: Source = field(default_factory=Source)

    def __repr__(self) -> str:
        return f"Votes({self.size})"

    @property
    def size(self) -> str:
        return f"{phrases.count(self.n_votes, 'vote')} on {len(self.methods):,} methods"

    @cached_property
    def n_votes(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def is_weighted(self) -> bool:
        return bool(np.ptp(self.weights))

    @property
    def reference(self) -> int | None:
        """The method that is rated 1000."""
        references = self.plan.data.references
        return self.methods.index(references[0]) if references else None
