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

    def affords(self, wanted: int, each: float, allowance: float, least: int = 1) -> int:
        """How many of the wanted items, which cost `each`, fit in the allowance."""
        return wanted if self.full else min(wanted, max(least, int(allowance / each)))
