"""Does it decide the answer what is left out, or how often it counts? Then ranklens asks."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.benchmark.selection import lone_scenarios, result_counts
from ranklens.cards import find_card
from ranklens.core.arrays import Bools
from ranklens.engine import Baseline, Claim
from ranklens.errors import InputError
from ranklens.plan import with_settings
from ranklens.records.base import Names
from ranklens.records.questions import TIMES_AS_MANY, Consequence, WinnerHasFewResults


@dataclass(frozen=True)
class LoneScenariosDecide:
    """Only one method has rows in each of these scenarios, which are left out by default."""

    scenarios: Names
    # Each metric's worst possible value. Empty unless all have one.
    penalties: dict[str, float]
    # What each policy for the others' gaps gives, with the one to suggest first.
    outcomes: dict[str, Consequence]


@dataclass(frozen=True)
class GroupsDecide:
    """What it gives to count each of a harness's groups once, and each of its tasks once."""

    by_group: Consequence
    by_task: Consequence


def _outcome(bench: Benchmark, **settings: object) -> Consequence | None:
    """What the table gives with these settings. None if it cannot then be ranked."""
    with suppress(InputError):
        baseline = Baseline(bench.selected_by(with_settings(bench.plan, settings)))
        return Consequence(baseline.names(baseline.places == 1), Claim.of(baseline).true)
    return None


def _agree(first: Consequence, second: Consequence, claim: Claim) -> bool:
    if claim.stated:
        return first.claim_holds == second.claim_holds
    return bool({*first.winners} & {*second.winners})


def groups_decide(baseline: Baseline, claim: Claim) -> GroupsDecide | None:
    bench, plan = baseline.bench, baseline.plan
    states_weights = plan.recipe.scenario_weights or plan.scenario_weights
    if not bench.source.scores_groups or states_weights or "groups" in plan.data.model_fields_set:
        return None
    by_task = Consequence(baseline.names(baseline.places == 1), claim.true)
    by_group = _outcome(bench, groups=["group"])
    if by_group is None or _agree(by_group, by_task, claim):
        return None
    return GroupsDecide(by_group, by_task)


def lone_scenarios_left_out(bench: Benchmark) -> Names:
    table = bench.unselected
    if table is None:
        return ()
    ranked = np.flatnonzero(np.isin(table.methods, bench.methods))
    is_lone = lone_scenarios(table.runs[ranked], table.recorded[ranked])
    is_lone &= ~np.isin(table.scenarios, bench.scenarios)
    return tuple(table.scenarios[index] for index in np.flatnonzero(is_lone).tolist())


def lone_scenarios_decide(baseline: Baseline, claim: Claim) -> LoneScenariosDecide | None:
    """They decide if counting the others' gaps there as failures changes the answer."""
    bench, table = baseline.bench, baseline.bench.unselected
    names = lone_scenarios_left_out(bench)
    if table is None or not names:
        return None
    penalties = dict(_worst_possible(table))
    if len(penalties) < len(table.specs):
        penalties = {}
    # What one of many methods ran alone is likelier an extra than a failure of all the rest.
    policies = (
        ["penalty", "drop", "worst"] if baseline.n_methods == 2 else ["drop", "worst", "penalty"]
    )
    declared = Consequence(baseline.names(baseline.places == 1), claim.true)
    outcomes, decides = {}, False
    for policy in policies:
        whole, without = (
            _outcome(_penalised(each, penalties) if policy == "penalty" else each, missing=policy)
            for each in (replace(table, plan=bench.plan), replace(bench, unselected=None))
        )
        if whole is not None:
            outcomes[policy] = whole
            # Other gaps, which the policy also fills, have a question of their own.
            decides |= not any(_agree(whole, x, claim) for x in (declared, without) if x)
    return LoneScenariosDecide(names, penalties, outcomes) if decides else None


def _worst_possible(bench: Benchmark) -> Iterator[tuple[str, float]]:
    """Each metric's stated penalty, or else the bad end of its card's range, if it has one."""
    for at, metric in enumerate(bench.specs):
        card = find_card(metric.name)
        if metric.fixed_penalty is not None:
            yield metric.name, metric.fixed_penalty
        elif card is not None and card.better == metric.better and card.high == 1:
            end = card.low if card.better == "higher" else card.high
            in_percent = np.nanmax(bench.values[:, :, at]) > 1
            if end is not None:
                yield metric.name, end * (100 if in_percent else 1)


def _penalised(bench: Benchmark, penalties: dict[str, float]) -> Benchmark:
    specs = tuple(replace(m, penalty=penalties.get(m.name, m.penalty)) for m in bench.specs)
    return replace(bench, specs=specs)


def have_few_results(bench: Benchmark) -> Bools:
    counts = result_counts(bench.values)
    return np.asarray(TIMES_AS_MANY * counts < np.median(counts))


def winner_has_few_results(baseline: Baseline, claim: Claim) -> WinnerHasFewResults | None:
    bench = baseline.bench
    if bench.plan.data.min_results is not None:
        return None
    counts = result_counts(bench.values)
    median = float(np.median(counts))
    # A method that only ties with a well-measured winner takes nothing from it.
    winner = max(np.flatnonzero(baseline.places == 1).tolist(), key=counts.__getitem__)
    if not have_few_results(bench)[winner] or winner not in (claim.subject, *claim.rivals):
        return None
    outcomes = {
        fewest: outcome
        for fewest in (math.ceil(median / TIMES_AS_MANY), 0)
        if (outcome := _outcome(bench, min_results=fewest))
    }
    return WinnerHasFewResults(baseline.name(winner), int(counts[winner]), median, outcomes)
