"""The steps from the old board to the new, whatever kind of study they rank."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats
from ranklens.core.losses import Losses, difference, ranks, winners, zeroed
from ranklens.releases.result import PARTS, ROUNDING, STEPS, Step


@dataclass(frozen=True)
class Addends:
    """Scores that are weighted means. Arrays are (scenario, shared method)."""

    scenarios: Sequence[str]
    losses: Floats
    # Each method's add up to 1.
    weights: Floats


@dataclass(frozen=True)
class Ranked:
    """The shared methods' scores on one table of the chain."""

    scores: Losses
    # Leads can be subtracted where these are equal.
    units: Hashable = None
    addends: Addends | None = None


@dataclass(frozen=True)
class StepBoard:
    step: Step
    # None if its table cannot be ranked.
    ranked: Ranked | None
    # Whether it is known to change the table, whatever that does to the scores.
    changes_table: bool = False


@dataclass(frozen=True)
class Taken:
    step: Step
    ranked: Ranked
    merged: tuple[Step, ...] = ()

    def lead(self, pair: Sequence[int]) -> float:
        scores = self.ranked.scores
        return float(difference(scores[[pair[1]]], scores[[pair[0]]])[0])


def differ(one: Ranked | None, other: Ranked | None) -> bool:
    """By more than rounded results could explain."""
    if one is None or other is None:
        return one is not other
    a, b = one.scores, other.scores
    moved = np.abs(a.value - b.value) > 10 * ROUNDING * np.maximum(a.size, b.size)
    return bool(moved.any() or (ranks(a) != ranks(b)).any())


def steps_taken(links: Sequence[StepBoard]) -> list[Taken]:
    """Without those that change nothing. One that cannot be ranked is merged into the next."""
    taken: list[Taken] = []
    waiting: tuple[Step, ...] = ()
    last = None
    for link in links:
        if link.ranked is None:
            waiting += (link.step,) * link.changes_table
            continue
        if link.changes_table or waiting or differ(last, link.ranked):
            taken.append(Taken(link.step, link.ranked, waiting))
        waiting, last = (), link.ranked
    if last and len(taken) > 1:
        # So that the last lead is exactly the new board's, whatever rounding was skipped.
        taken[-1] = replace(taken[-1], ranked=last)
    return taken


def steps_table(taken: Sequence[Taken], shared: Sequence[str], pair: Sequence[int]) -> pl.DataFrame:
    rows = []
    for before, each in zip([None, *taken], taken, strict=False):
        comparable = pair and before and before.ranked.units == each.ranked.units
        rows.append(
            {
                "step": each.step,
                "winners": [
                    shared[at] for at in np.flatnonzero(winners(each.ranked.scores)).tolist()
                ],
                "lead": each.lead(pair) if pair else None,
                "change": _change(before, each, pair) if before and comparable else None,
                "merged": list(each.merged),
            }
        )
    return STEPS.of_rows(rows)


def _change(before: Taken, after: Taken, pair: Sequence[int]) -> float:
    change = np.array(after.lead(pair) - before.lead(pair))
    return float(zeroed(change, _size(before, after, pair)))


def _size(before: Taken, after: Taken, pair: Sequence[int]) -> Floats:
    """Of the terms behind the pair's scores, which sets the size of a rounding error."""
    return np.asarray(np.max([each.ranked.scores.size[list(pair)] for each in (before, after)]))


def parts_table(taken: Sequence[Taken], shared: Sequence[str], pair: Sequence[int]) -> pl.DataFrame:
    """Within each step, the parts that moved the lead furthest in its direction come first."""
    tables = [PARTS.of_rows(())]
    for before, after in pairwise(taken) if pair else ():
        if before.ranked.units != after.ranked.units:
            continue
        change = _change(before, after, pair)
        parts = PARTS.of_rows(
            {
                "step": after.step,
                "method": None if method is None else shared[method],
                "scenario": scenario,
                "change": part,
            }
            for method, scenario, part in _parts(before, after, pair)
        )
        tables.append(parts.sort(pl.col("change") * (-1 if change >= 0 else 1), "scenario"))
    return pl.concat(tables)


def _parts(
    before: Taken, after: Taken, pair: Sequence[int]
) -> Iterator[tuple[int | None, str, float]]:
    was, now = before.ranked.addends, after.ranked.addends
    if was is None or now is None:
        return
    scenarios = list(dict.fromkeys([*was.scenarios, *now.scenarios]))
    position = {name: at for at, name in enumerate(scenarios)}
    # Measured from the scores without it, a scenario that comes or leaves bears its whole effect.
    centre = (after if after.step == "scenarios_left" else before).ranked.scores.value[list(pair)]
    moved, counts = np.zeros((len(scenarios), 2)), np.zeros((len(scenarios), 2), dtype=bool)
    for side, (sign, addends) in enumerate(((-1, was), (1, now))):
        rows, weights = [position[x] for x in addends.scenarios], addends.weights[:, pair]
        moved[rows] += sign * weights * (addends.losses[:, pair] - centre)
        counts[rows, side] = weights.any(1)
    size = _size(before, after, pair)
    # The first method's loss lessens its lead, and the second's adds to it.
    moved *= [-1, 1]
    if after.step == "revised" and not after.merged:
        for row, side in np.argwhere(np.abs(moved) > ROUNDING * size / len(scenarios)):
            yield pair[side], scenarios[row], float(moved[row, side])
        return
    by_scenario, in_both = zeroed(moved.sum(1), size), counts.all(1)
    if not in_both.all() and not zeroed(by_scenario[in_both].sum(), size):
        by_scenario[in_both] = 0
    for row in np.flatnonzero(by_scenario):
        yield None, scenarios[row], float(by_scenario[row])
