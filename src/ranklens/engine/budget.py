"""How much work an audit takes on. It is counted in array elements, so that results repeat."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    # How many leading methods the pairwise listings cover.
    top: int
    resamples: int
    seed: int
    # Set to cut nothing down.
    full: bool
    # Set for a test that shares an allowance with others.
    most_resamples: int | None = None

    def affords(self, wanted: int, each: float, allowance: float, least: int = 1) -> int:
        """How many of the wanted items, which cost `each`, fit in the allowance."""
        return wanted if self.full else min(wanted, max(least, int(allowance / each)))

    def affords_resamples(self, each: float, allowance: float, least: int) -> int:
        """How many resamples a test of noise gets. Fewer than `resamples` means that it was cut."""
        return self.affords(self.most_resamples or self.resamples, each, allowance, least)
