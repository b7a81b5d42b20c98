"""Would a default decide the answer? Then ranklens asks instead."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ranklens.cards import find_card
from ranklens.core.arrays import Floats
from ranklens.core.losses import difference, leading
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import POLICIES
from ranklens.engine import Baseline, Claim, Experiment, Pipeline
from ranklens.engine.shared import Overlap, Overlaps
from ranklens.engine.table_properties import magnitudes, on_different_scales, raw_cells
from ranklens.inference.assumptions import Over
from ranklens.inference.table import pair_tests
from ranklens.records.base import Caveat, Names
from ranklens.records.questions import Consequence

_FEWEST_UNITS = 6
_WAYS_TO_POOL = (
    ("scale", "min_max"),
    ("pool", "geometric_mean"),
    ("pool", "mean_rank"),
    ("scale", "none"),
)


# By a choice and its option, with the one to suggest first.
Consequences = dict[tuple[str, str], Consequence]


@dataclass(frozen=True)
class MissingResultsDecide:
    """On the results that both have, `ahead` leads `behind`. The default has it the other way."""

    ahead: str
    behind: str
    consequences: Consequences


@dataclass(frozen=True)
class ScalesDecide:
    # The scenarios with the smallest and the largest values, and their typical sizes.
    smallest: tuple[str, float]
    largest: tuple[str, float]
    consequences: Consequences


@dataclass(frozen=True)
class CannotBeToldApart(Caveat):
    """Their overlaps with the subject order these rivals differently, but within the noise."""

    rivals: Names


def _consequences(
    baseline: Experiment, claim: Claim, changes: Iterable[tuple[str, str]]
) -> Consequences:
    found = {}
    for choice, option in changes:
        with suppress(CannotRun):
            scores = baseline.pipeline.under(**{choice: option}).complete_scores()
            winners = baseline.names(leading(scores))
            found[choice, option] = Consequence(winners, bool(claim.holds(scores)))
    return found


def scales_decide(baseline: Baseline, claim: Claim) -> ScalesDecide | None:
    declared = baseline.pipeline
    if declared.inputs.states("pool") or not scales_would_decide(baseline, claim, declared):
        return None
    sizes, counted = magnitudes(baseline), np.flatnonzero(baseline.counted)
    smallest, largest = (
        (baseline.bench.scenarios[counted[at]], float(sizes[at]))
        for at in (sizes.argmin(), sizes.argmax())
    )
    return ScalesDecide(smallest, largest, _consequences(baseline, claim, _WAYS_TO_POOL))


def scales_would_decide(baseline: Baseline, claim: Claim, raw_mean: Pipeline) -> bool:
    """Whether this mean gives its answer only because some scenarios have far larger values."""
    if not are_incomparable(baseline):
        return False
    raw, scaled = raw_mean.scores, raw_mean.under(scale="min_max").scores
    if claim.stated:
        return bool(claim.holds(scaled) != claim.holds(raw))
    return not (leading(scaled) & leading(raw)).any()


def are_incomparable(baseline: Baseline) -> bool:
    """Whether unscaled values differ widely by scenario, with no sign of a common unit."""
    if baseline.pipeline.inputs.states("scale") or not on_different_scales(baseline):
        return False
    return not _comparable_by_nature(baseline)


def _comparable_by_nature(baseline: Baseline) -> bool:
    """Rates share a scale however small some are, and so do values that are centred on zero."""
    (metric,), values = baseline.bench.specs, raw_cells(baseline)
    values = values[~np.isnan(values)]
    card = find_card(metric.name)
    bounded = card is not None and card.low is not None and card.high is not None
    percentage = metric.better == "higher" and values.min() >= 0 and values.max() <= 100
    centred = min((values < 0).mean(), (values > 0).mean()) >= 0.25
    return bool(bounded or percentage or centred or baseline.pipeline.inputs.is_rate[0])


def missing_results_decide(
    overlaps: Overlaps, claim: Claim
) -> MissingResultsDecide | CannotBeToldApart | None:
    if not overlaps.needed:
        return None
    baseline, within_noise = overlaps.experiment, []
    for subject in [claim.subject] if claim.stated else np.flatnonzero(claim.named).tolist():
        rivals = claim.rivals if claim.stated else baseline.order[baseline.order != subject]
        declared = difference(baseline.scores[rivals], baseline.scores[[subject]])
        shared, with_close_pairs, close = declared.copy(), declared.copy(), []
        for at, lead, overlap in _shared_leads(overlaps, subject, rivals):
            with_close_pairs[at] = lead
            if not (lead * declared[at] < 0 or (lead < 0 and declared[at] == 0)):
                shared[at] = lead if claim.stated else declared[at]
            elif _within_noise(baseline, overlap, subject, rivals[at]):
                close.append(baseline.name(rivals[at]))
            else:
                shared[at] = lead
        if _overlaps_disagree(claim, shared):
            at = int(np.argmax((shared <= 0) != (declared <= 0) if claim.stated else shared < 0))
            pair = baseline.name(rivals[at]), baseline.name(subject)
            ahead, behind = pair if shared[at] <= 0 else pair[::-1]
            return MissingResultsDecide(ahead, behind, _policies(baseline, claim))
        if _overlaps_disagree(claim, with_close_pairs):
            within_noise += close
    return CannotBeToldApart(tuple(dict.fromkeys(within_noise))) if within_noise else None


def _overlaps_disagree(claim: Claim, shared_leads: Floats) -> bool:
    if claim.stated:
        return bool(((shared_leads <= 0).sum() < claim.within) != claim.true)
    return bool((shared_leads < 0).any())


def _shared_leads(
    overlaps: Overlaps, subject: int, rivals: np.ndarray
) -> Iterator[tuple[int, float, Overlap]]:
    """Each rival's position, the subject's lead and their overlap, if they need and have one."""
    classes, incomplete = overlaps.classes, overlaps.incomplete
    needed = incomplete[rivals] | incomplete[subject]
    for other in overlaps.nearest_classes(rivals[needed]):
        if overlap := overlaps.of(classes[subject], other):
            positions = np.flatnonzero(needed & (classes[rivals] == other))
            scores, own = overlap.experiment.scores, overlap.index(np.array([subject]))
            leads = difference(scores[overlap.index(rivals[positions])], scores[own])
            yield from (
                (at, lead, overlap) for at, lead in zip(positions.tolist(), leads, strict=True)
            )


def _within_noise(baseline: Experiment, overlap: Overlap, subject: int, rival: int) -> bool:
    """Whether the pair has enough units to test, and neither the table nor the overlap parts it."""
    pair, alpha = np.array([subject, rival]), 1 - baseline.plan.checks.level
    fixed_design = baseline.plan.data.resample == "replicates"
    kinds: list[Over] = ["replicates"] if fixed_design else ["replicates", "scenarios"]
    most_units = 0
    for over in kinds:
        for each, (own, other) in ((baseline, pair), (overlap.experiment, overlap.index(pair))):
            if tests := pair_tests(each, over, np.array([own])):
                if tests.under().p[0, other] <= alpha:
                    return False
                if each is overlap.experiment:
                    most_units = max(most_units, tests.plain.n_units)
    return most_units >= _FEWEST_UNITS


def _policies(baseline: Experiment, claim: Claim) -> Consequences:
    """Those that compare like with like come first, since they are the ones to suggest."""
    usual = [name for name, row in POLICIES.items() if row.alternative or row.alternative_if]
    usual.sort(
        key=lambda name: (
            not POLICIES[name].alternative_if,
            not POLICIES[name].drops_scenarios,
            bool(POLICIES[name].fills_from),
        )
    )
    return _consequences(baseline, claim, [("missing", name) for name in usual])
