"""What change of scenario or metric weights would change the winner."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses import flip_points
from ranklens.analyses.attainable import Range, attainable_ranks
from ranklens.analyses.flip_points import NOBODY, Flip, Tipping
from ranklens.analyses.levers import Lever, grouped, metric_lever, scenario_lever
from ranklens.analyses.results import Names, Real, Result, Table, columns, exactness
from ranklens.analyses.sampled import Sampled, sampled_statement, sampled_weights
from ranklens.analyses.traits import describe_level, traits_of
from ranklens.core.losses import ranks
from ranklens.engine import Pipeline
from ranklens.findings import Finding, info

_CURVE_METHODS = 5


class WeightFlips(Result):
    """The flips of one set of weights. A flip is a rival drawing level with the winner."""

    exact: bool
    shift: Real
    rival: str | None
    witness: dict[str, float] | None
    tilt: Real
    tilt_rival: str | None
    tipping: Annotated[Table, columns(label=str, weight=float, rival=str, now=float)]
    attainable: Annotated[
        Table, columns(method=str, can_win=bool, best_rank=int, worst_rank=int, proven=bool)
    ]
    dominance: tuple[tuple[str, str], ...]
    sampled: tuple[Sampled, ...]
    # The statements of the shift and the nearest tipping weight.
    key_statements: Names
    # The leaders' scores as the weight of the label that is nearest to tipping rises from 0.
    curve: Annotated[Table, columns(label=str, weight=float, method=str, score=float)]


class Weights(Result):
    scenario: WeightFlips | None
    metric: WeightFlips | None
    trait_statements: Names
    by_trait: Annotated[
        Table,
        columns(
            trait=str,
            level=str,
            scenarios=int,
            now=float,
            winners=list[str],
            winner_rank=float,
            weight=float,
            rival=str,
        ),
    ]


def weights(pipeline: Pipeline) -> Weights:
    levers = scenario_lever(pipeline), metric_lever(pipeline)
    scenario, metric = (lever and _weight_flips(lever) for lever in levers)
    by_trait = list(_by_trait(levers[0])) if levers[0] else []
    parts = [part for part in (scenario, metric) if part]
    statements = [statement for part in parts for statement in part.statements]
    if metric is None and len(pipeline.bench.metrics) > 1:
        statements.append("The metric weights are derived from the scores, so none can be varied.")
    single = scenario and not pipeline.tied
    of_traits = _trait_statements(by_trait, scenario.exact) if scenario and single else []
    return Weights.model_validate(
        {
            "scenario": scenario,
            "metric": metric,
            "by_trait": by_trait,
            "trait_statements": of_traits,
            "statements": statements + of_traits,
            "findings": [finding for part in parts for finding in part.findings],
        }
    )


def _name(lever: Lever, method: int) -> str | None:
    return None if method == NOBODY else lever.pipeline.bench.methods[method]


def _weight_flips(lever: Lever) -> WeightFlips:
    pipeline = lever.pipeline
    tipping = flip_points.tipping(lever)
    shift, tilt = flip_points.shift(lever, tipping), flip_points.tilt(lever)
    ranges, sampled = attainable_ranks(lever), sampled_weights(lever)
    witness = None
    if shift.weights is not None:
        labels = pipeline.bench.scenarios if lever.noun == "scenario" else lever.labels
        witness = dict.fromkeys(labels, 0.0)
        witness |= zip(lever.labels, shift.weights.tolist(), strict=True)
    statements = list(_flip_statements(lever, shift, tilt, tipping))
    key_statements = list(dict.fromkeys([statements[0], statements[-1]]))
    if not lever.inert:
        statements += [_who_can_win(lever, ranges), sampled_statement(lever, sampled)]
    return WeightFlips.model_validate(
        {
            "exact": lever.linear,
            "shift": shift.amount,
            "rival": _name(lever, shift.rival),
            "witness": witness,
            "tilt": tilt.amount,
            "tilt_rival": _name(lever, tilt.rival),
            "tipping": {
                "label": [lever.labels[index] for index in tipping.examined],
                "weight": tipping.weight,
                "rival": [_name(lever, rival) for rival in tipping.rival],
                "now": lever.weights[tipping.examined],
            },
            "attainable": [asdict(each) for each in ranges],
            "dominance": [
                (_name(lever, better), _name(lever, worse))
                for better in pipeline.leaders
                for worse in pipeline.leaders[lever.dominated_by(better)[pipeline.leaders]]
            ],
            "sampled": sampled,
            "key_statements": key_statements,
            "curve": _curve(lever, tipping),
            "statements": statements,
            "findings": list(_limits(lever, tipping, ranges, sampled)),
        }
    )


def _nearest_tipping(lever: Lever, tipping: Tipping) -> int | None:
    distance = np.round(np.abs(tipping.weight - lever.weights[tipping.examined]), 9)
    return None if np.isnan(distance).all() else int(np.nanargmin(distance))


def _curve(lever: Lever, tipping: Tipping) -> Any:
    pipeline, nearest = lever.pipeline, _nearest_tipping(lever, tipping)
    if nearest is None:
        return []
    label = tipping.examined[nearest]
    marked = [tipping.weight[nearest], lever.weights[label]]
    grid = np.union1d(np.linspace(0, min(1, 3 * max(marked)) or 1, 41), marked)
    own = np.tile(np.arange(len(lever.labels)) == label, (len(grid), 1)).astype(float)
    path = flip_points.with_weight(lever.weights, own, grid)
    wanted = [*pipeline.order[:1], tipping.rival[nearest], *pipeline.order[1:_CURVE_METHODS]]
    shown = np.array(list(dict.fromkeys(wanted))[:_CURVE_METHODS])
    scores = np.array([lever.score(row[None]).value[0, shown] for row in path])
    return {
        "label": [lever.labels[label]] * scores.size,
        "weight": np.repeat(grid, len(shown)),
        "method": pipeline.names(shown) * len(grid),
        "score": pipeline.score_sign(pipeline.recipe) * scores.ravel(),
    }


def _flip_statements(lever: Lever, shift: Flip, tilt: Flip, tipping: Tipping) -> Iterator[str]:
    pipeline, noun, how = lever.pipeline, lever.noun, exactness(lever.linear)
    winner = _name(lever, pipeline.order[0])
    if lever.inert:
        yield "Metric weights have no effect, since no scenario has more than one metric (exact)."
    elif pipeline.tied:
        tied = phrases.listing(pipeline.names(pipeline.winning))
        yield f"{tied} are level already, with no change of {noun} weights (exact)."
    elif not len(lever.challengers):
        yield (
            f"No {noun} weights can put a rival ahead: {winner} is at least as good as every "
            f"rival in every {noun} (exact)."
        )
    elif shift.weights is None:
        proof = "(exact)" if lever.linear else "(by search; some may exist)"
        yield f"No {noun} weights were found that change the winner {proof}."
    else:
        change = shift.weights - lever.weights
        source, sink = (
            phrases.listing((lever.labels[i] for i in np.argsort(-c) if c[i] > 1e-15), 3)
            for c in (-change, change)
        )
        route = f", from {source} to {sink}," if source and sink else ""
        yield (
            f"Moving {phrases.percent(shift.amount)} of the {noun} weight{route} lets "
            f"{_name(lever, shift.rival)} draw level with {winner} {how}."
        )
        if tilt.rival != NOBODY:
            yield (
                f"{_name(lever, tilt.rival)} draws level if the {noun}s that favour "
                f"{'it' if lever.linear else 'a rival'} count {phrases.factor(tilt.amount)} times "
                f"as much {how}."
            )
        if (nearest := _nearest_tipping(lever, tipping)) is not None:
            label = tipping.examined[nearest]
            yield _tips_at(
                _name(lever, tipping.rival[nearest]),
                f"{noun} {lever.labels[label]}",
                tipping.weight[nearest],
                lever.weights[label],
                lever.linear,
            )


def _tips_at(rival: str | None, what: str, weight: float, now: float, exact: bool) -> str:
    then, at_present = phrases.percents_apart(weight, now)
    return (
        f"{rival} draws level once {what} carries {then} of the weight, instead of {at_present} "
        f"{exactness(exact)}."
    )


def _who_can_win(lever: Lever, ranges: list[Range]) -> str:
    n = len(lever.pipeline.order)
    among = f"the {len(ranges)} {'methods' if len(ranges) == n else 'leaders'}"
    able = [each.method for each in ranges if each.can_win]
    settled = all(each.can_win is not None for each in ranges)
    return (
        f"Under some {lever.noun} weights, {'' if settled else 'at least '}{len(able)} of {among} "
        f"can come first: {phrases.listing(able)} ({'exact' if settled else 'found by search'})."
    )


def _limits(
    lever: Lever, tipping: Tipping, ranges: list[Range], sampled: list[Sampled]
) -> Iterator[Finding]:
    noun, audit = lever.noun, lever.pipeline.plan.audit
    if not lever.linear and not lever.inert:
        yield info(
            "weights_searched",
            f"The score is not linear in the {noun} weights, so their flips come from a search "
            f"and are upper bounds. --full widens the search.",
        )
    if len(tipping.examined) < len(lever.labels):
        yield info(
            "cut_down",
            f"Tipping weights were searched for {len(tipping.examined)} of the "
            f"{len(lever.labels):,} {noun}s. --full searches all.",
        )
    if lever.linear and (bounds := sum(not each.proven for each in ranges)):
        yield info(
            "cut_down",
            f"For {phrases.count(bounds, 'method')}, the ranks attainable by {noun} weights are "
            "outer bounds. --full lets the solver go further.",
        )
    if sampled and sampled[0].draws < audit.resamples:
        yield info(
            "cut_down",
            f"{noun.capitalize()} weights were sampled {sampled[0].draws} times at each "
            f"concentration. --full draws all {audit.resamples:,}.",
        )


def _by_trait(lever: Lever) -> Iterator[dict[str, Any]]:
    for trait in traits_of(lever.pipeline):
        now, within = grouped(lever, trait.group)
        places = ranks(lever.score(within), "min")
        tipping = flip_points.tipping(lever, trait.group)
        for index, level in enumerate(trait.levels):
            yield {
                "trait": trait.name,
                "level": level,
                "scenarios": int((trait.group == index).sum()),
                "now": now[index],
                "winners": list(lever.pipeline.names(places[index] == 1)),
                "winner_rank": places[index, lever.pipeline.order[0]],
                "weight": tipping.weight[index],
                "rival": _name(lever, tipping.rival[index]),
            }


def _trait_statements(rows: list[dict[str, Any]], exact: bool) -> list[str]:
    """The nearest flip of each trait, nearest first. A rise is easier to picture than a fall."""
    tipping = [row for row in rows if row["rival"] is not None]
    tipping.sort(key=lambda r: (round(abs(r["weight"] - r["now"]), 9), r["weight"] < r["now"]))
    nearest: dict[str, dict[str, Any]] = {}
    for row in tipping:
        nearest.setdefault(row["trait"], row)
    return [
        _tips_at(r["rival"], describe_level(r["trait"], r["level"]), r["weight"], r["now"], exact)
        for r in list(nearest.values())[:3]
    ]
