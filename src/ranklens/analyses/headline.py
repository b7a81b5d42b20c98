"""Who wins and where the winner loses, in words."""

import numpy as np

from ranklens import phrases
from ranklens.core.losses import ranks
from ranklens.engine import Pipeline


def headline(pipeline: Pipeline) -> str:
    """`A ranks first, with 5 against 5.5 for B (lower is better)`."""
    sign = pipeline.score_sign(pipeline.recipe)
    leaders = pipeline.names(pipeline.winning)
    shown = pipeline.order[[0, min(len(leaders), len(pipeline.order) - 1)]]
    scores = sign * pipeline.declared.scores.value[shown]
    first, second = (phrases.number(score, phrases.digits_apart(scores)) for score in scores)
    verb = "ranks first" if len(leaders) == 1 else "tie for first"
    against = "" if pipeline.winning.all() else f" against {second} for {pipeline.names(shown)[1]}"
    direction = "lower" if sign > 0 else "higher"
    return f"{phrases.listing(leaders)} {verb}, with {first}{against} ({direction} is better)"


def where_it_loses(pipeline: Pipeline) -> str:
    counted = np.flatnonzero(pipeline.weights > 0)
    if len(counted) < 2:
        return _metrics_it_loses_on(pipeline, counted[0])
    winner = pipeline.order[0]
    name = pipeline.bench.methods[winner]
    combined = pipeline.declared.combined[counted]
    places = ranks(combined, "min")
    beaten = np.flatnonzero(places[:, winner] > 1)
    skipped = int(np.isnan(places[:, winner]).sum())
    absent = f" It has no result in {phrases.count(skipped, 'scenario')}." if skipped else ""
    if not len(beaten):
        return f"No rival beats {name} in any scenario.{absent}"
    deficit = combined.value[beaten, winner] - np.nanmin(combined.value[beaten], axis=1)
    by_leader: dict[str, list[str]] = {}
    for row in beaten[np.lexsort((-deficit, -places[beaten, winner]))[:3]]:
        leader = pipeline.order[np.nanargmin(places[row, pipeline.order])]
        scenario = pipeline.bench.scenarios[counted[row]]
        by_leader.setdefault(pipeline.bench.methods[leader], []).append(scenario)
    examples = "; ".join(
        f"{leader} is better in {phrases.named('scenario', scenarios)}"
        for leader, scenarios in by_leader.items()
    )
    return (
        f"{name} is beaten in {len(beaten):,} of the {len(counted):,} scenarios"
        f"{'. Where it ranks lowest,' if len(beaten) > 3 else ':'} {examples}.{absent}"
    )


def _metrics_it_loses_on(pipeline: Pipeline, scenario: int) -> str:
    winner = pipeline.order[0]
    beaten = ranks(pipeline.declared.cells[scenario], "min")[:, winner] > 1
    metrics = [pipeline.bench.metrics[index] for index in np.flatnonzero(beaten)]
    name = pipeline.bench.methods[winner]
    if not metrics:
        return f"Only one scenario counts, and no rival beats {name} there on any metric."
    return f"Only one scenario counts. There, {name} is beaten on {phrases.listing(metrics)}."
