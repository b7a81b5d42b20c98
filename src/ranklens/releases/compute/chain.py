"""The steps from the old board to the new, whatever kind of study they rank."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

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
class _Taken:
    step: Step
    ranked: Ranked
    merged: tuple[Step, ...] = ()


def differ(one: Ranked | None, other: Ranked | None) -> bool:
    """By more than rounded results could explain."""
    if one is None or other is None:
        return one is not other
    a, b = one.scores, other.scores
    moved = np.abs(a.value - b.value) > 10 * ROUNDING * np.maximum(a.size, b.size)
    return bool(moved.any() or (ranks(a) != ranks(b)).any())


def steps_and_parts(
    links: Sequence[StepBoard], shared: Sequence[str], pair: list[int]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Within each step, the parts that moved the lead furthest in its direction come first."""
    steps: list[dict[str, Any]] = []
    parts, before = [PARTS.of_rows(())], None
    for each in _steps_taken(links):
        scores, change = each.ranked.scores, None
        lead = float(difference(scores[pair[1:]], scores[pair[:1]])[0]) if pair else None
        if pair and before and before.units == each.ranked.units:
            # Of the terms behind the pair's scores, which sets the size of a rounding error.
            size = np.max([before.scores.size[pair], scores.size[pair]])
            change = float(zeroed(np.array(lead - steps[-1]["lead"]), size))
            own = PARTS.of_rows(
                {"step": each.step, "method": method, "scenario": scenario, "change": part}
                for method, scenario, part in _parts(before, each, shared, pair, size)
            )
            parts.append(own.sort("change", "scenario", descending=[change >= 0, False]))
        steps.append(
            {
                "step": each.step,
                "winners": list(compress(shared, winners(scores))),
                "lead": lead,
                "change": change,
                "merged": list(each.merged),
            }
        )
        before = each.ranked
    return STEPS.of_rows(steps), pl.concat(parts)


def _steps_taken(links: Sequence[StepBoard]) -> list[_Taken]:
    """Without those that change nothing. One that cannot be ranked is merged into the next."""
    taken: list[_Taken] = []
    waiting: tuple[Step, ...] = ()
    last = None
    for link in links:
        if link.ranked is None:
            waiting += (link.step,) * link.changes_table
            continue
        if link.changes_table or waiting or differ(last, link.ranked):
            taken.append(_Taken(link.step, link.ranked, waiting))
        waiting, last = (), link.ranked
    if last and len(taken) > 1:
        # So that the last lead is exactly the new board's, whatever rounding was skipped.
        taken[-1] = replace(taken[-1], ranked=last)
    return taken


def _parts(
    before: Ranked, after: _Taken, shared: Sequence[str], pair: list[int], size: Floats
) -> Iterator[tuple[str | None, str, float]]:
    """What each scenario adds to the change of the lead, for a revision also by method."""
    was, now = before.addends, after.ranked.addends
    if was is None or now is None:
        return
    scenarios = list(dict.fromkeys([*was.scenarios, *now.scenarios]))
    position = {name: at for at, name in enumerate(scenarios)}
    # Measured from the scores without it, a scenario that comes or leaves bears its whole effect.
    centre = (after.ranked if after.step == "scenarios_left" else before).scores.value[pair]
    moved, counts = np.zeros((len(scenarios), 2)), np.zeros((len(scenarios), 2), dtype=bool)
    for side, (sign, addends) in enumerate(((-1, was), (1, now))):
        rows, weights = [position[x] for x in addends.scenarios], addends.weights[:, pair]
        moved[rows] += sign * weights * (addends.losses[:, pair] - centre)
        counts[rows, side] = weights.any(1)
    # The first method's loss lessens its lead, and the second's adds to it.
    moved *= [-1, 1]
    if after.step == "revised" and not after.merged:
        for row, side in np.argwhere(np.abs(moved) > ROUNDING * size / len(scenarios)):
            yield shared[pair[side]], scenarios[row], float(moved[row, side])
        return
    by_scenario, in_both = zeroed(moved.sum(1), size), counts.all(1)
    if not in_both.all() and not zeroed(by_scenario[in_both].sum(), size):
        by_scenario[in_both] = 0
    for row in np.flatnonzero(by_scenario):
        yield None, scenarios[row], float(by_scenario[row])
