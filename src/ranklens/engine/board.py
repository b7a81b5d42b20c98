"""Methods and their scores under the declared analysis, whatever those were computed from."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.losses import Losses, ranks
from ranklens.engine.budget import Budget
from ranklens.plan import Plan


class Board:
    def __init__(
        self,
        plan: Plan,
        methods: tuple[str, ...],
        scores: Losses,
        shown_scores: Floats,
        set_aside: Collection[str] = (),
    ) -> None:
        """`set_aside` are methods that the input has, but that are not ranked."""
        self.plan, self.methods, self.set_aside = plan, methods, set_aside
        # As losses, and as people read them.
        self.scores, self.shown_scores = scores, shown_scores
        effort = plan.audit
        self.budget = Budget(effort.top, effort.resamples, effort.seed, effort.full)
        self.places = ranks(scores, "min")
        # The methods, best first.
        self.order: Ints = np.argsort(self.places, kind="stable")

    @cached_property
    def ranks(self) -> Floats:
        """Under the recipe's rule for ties."""
        return ranks(self.scores, self.plan.recipe.ties)

    def holding_ranks(self, methods: Ints, best: ArrayLike, worst: ArrayLike) -> tuple[Ints, Ints]:
        """Ranges of whole ranks, widened so that each holds its method's rank, even in a tie."""
        own = self.ranks[methods]
        low, high = np.floor(np.minimum(best, own)), np.ceil(np.maximum(worst, own))
        return low.astype(int), high.astype(int)

    @property
    def n_methods(self) -> int:
        return len(self.methods)

    @property
    def leaders(self) -> Ints:
        """The methods that pairwise listings cover, best first."""
        return self.order[: self.budget.top]

    def name(self, method: int | np.integer) -> str:
        return self.methods[method]

    def names(self, methods: Bools | Ints) -> tuple[str, ...]:
        """The labels of a mask or of indices."""
        indices = np.flatnonzero(methods) if methods.dtype == bool else methods
        return tuple(self.methods[index] for index in indices)
