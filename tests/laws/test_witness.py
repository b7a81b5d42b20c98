"""Witness: feeding a witness back, with the settings that are shown, gives the flip."""

import numpy as np
import polars as pl
import pytest

import ranklens as rl
from ranklens.report.groups import witnesses

from laws.boards import SEEDS, draw_board, refused

COLUMN_OF = {"scenario": "dataset", "cluster": "source", "group": "family"}


def has_flipped(audit, ranking):
    """From the ranks alone. A method that has left the ranking is behind all others."""
    claim = audit.claim
    if not claim.stated:
        return set(ranking.winners) != set(audit.winners)

    def count_rivals(result):
        rank = dict.fromkeys(audit.ranking["method"], float("inf"))
        rank |= dict(result.ranking.select("method", "rank").iter_rows())
        rivals = [rank[x] for x in claim.beats or rank if x != claim.method]
        own = rank[claim.method]
        return sum(x < own for x in rivals), sum(x <= own for x in rivals)

    ahead, not_behind = count_rivals(ranking)
    if claim.true:
        return not_behind >= claim.within
    was_level = count_rivals(audit)[0] < claim.within
    return (not_behind if was_level else ahead) < claim.within


def totals_by(part_of, weights):
    totals = dict.fromkeys(part_of.values(), 0.0)
    for label, weight in weights.items():
        totals[part_of[label]] += weight
    return totals


def shared_out(of_parts, part_of, declared):
    """Each part's weight goes to its labels, which keep their proportions."""
    totals = totals_by(part_of, declared)
    return {
        label: weight and of_parts[part_of[label]] * weight / totals[part_of[label]]
        for label, weight in declared.items()
    }


def tipped(labels, weight, declared):
    """These labels together have this weight."""
    inside = {label: label in labels for label in declared}
    return shared_out({True: weight, False: 1 - weight}, inside, declared)


def changes_of_weight(board, audit):
    for axis, witness in witnesses(audit).items():
        if audit.weights.by_axis()[axis].shift:
            yield f"{axis} shift", {f"{witness.noun}_weights": dict(witness.weights)}
    by_scenario = dict(audit.scenario_weights)
    family = dict(board.table.select("dataset", "family").iter_rows())
    for axis, flips in audit.weights.by_axis().items():
        if not flips.shift:
            continue
        choice = "metric_weights" if axis == "metric" else "scenario_weights"
        declared = {x.name: x.weight for x in audit.metrics} if axis == "metric" else by_scenario
        part_of = family if axis == "group" else {label: label for label in declared}
        if flips.tilt is not None:
            yield f"{axis} tilt", {choice: shared_out(flips.tilt_witness, part_of, declared)}
        for part, weight in flips.tipping.drop_nulls().select("label", "weight").iter_rows():
            labels = [label for label in declared if part_of[label] == part]
            yield f"tipping {axis} {part}", {choice: tipped(labels, weight, declared)}
    tipping = audit.weights.by_trait.drop_nulls("weight").filter(pl.col("weight") != pl.col("now"))
    for trait, level, weight in tipping.select("trait", "level", "weight").iter_rows():
        labels = board.table.filter(pl.col(trait).cast(pl.String) == level)["dataset"]
        # A level that is a range of numbers matches no row.
        if len(labels):
            yield f"{trait} {level}", {"scenario_weights": tipped(set(labels), weight, by_scenario)}


def removals(board, audit):
    for axis, label in audit.influence.without.filter("flips").select("axis", "label").rows():
        if axis == "method":
            yield f"without {label}", {"exclude_methods": [label]}
        elif axis == "metric":
            yield f"without {label}", without_metric(board, audit, label)
        else:
            yield f"without {label}", without_rows(board, audit, COLUMN_OF[axis], [label])
    if fewest := audit.influence.fewest_scenarios:
        yield "fewest removals", without_rows(board, audit, "dataset", fewest)


def without_rows(board, audit, column, labels):
    """A method that has no score without them leaves the ranking."""
    already = audit.manifest.witness_settings.get("where")
    rest = board.table.filter(~pl.col(column).is_in(list(labels)))
    scores = audit.scenarios.filter(pl.col("scenario").is_in(rest["dataset"].implode()))
    scored, with_rows = set(scores.drop_nulls("score")["method"]), set(rest["method"])
    if scored - with_rows:
        # A filter would lose a method that has only filled values left. The page's weights do not.
        return {"scenario_weights": only_on(set(rest["dataset"]), board, audit)}
    return {
        "where": [f"{column}!={','.join(labels)}", *([already] if already else [])],
        "exclude_methods": sorted(with_rows - scored),
    }


def only_on(scenarios, board, audit):
    """The weight of each other scenario stays in its group, if any of that is left."""
    declared = dict(audit.scenario_weights)
    kept = {label: weight * (label in scenarios) for label, weight in declared.items()}
    if not audit.groups:
        return kept
    family = dict(board.table.select("dataset", "family").iter_rows())
    return shared_out(totals_by(family, declared), family, kept)


def without_metric(board, audit, metric):
    """The others keep their scaling."""
    rest = {
        name: {key: value for key, value in given.items() if key != metric}
        for name in ("metrics", "metric_weights", "penalty")
        if isinstance(given := board.settings.get(name), dict)
    }
    return rest | {"scale": next(x.scale for x in audit.metrics if x.name != metric)}


def other_recipes(audit):
    for choice, option in audit.choices.flips.select("choice", "option").iter_rows():
        yield f"{choice} = {option}", {choice: option}


def failed_witnesses(board, audit):
    changes = [*changes_of_weight(board, audit), *removals(board, audit), *other_recipes(audit)]
    for name, change in changes:
        ranking = board.run(rl.rank, **{**audit.manifest.witness_settings, **change})
        if refused(ranking):
            # A removal may leave one method, which is then first in no ranking.
            if "only one method" not in str(ranking):
                yield name, str(ranking)
        elif not has_flipped(audit, ranking):
            yield name, "does not flip"


def awkward_board(seed):
    """More often than other boards, these have a default that a change could make decide."""
    board, rng = draw_board(seed, resamples=20), np.random.default_rng([seed, 1])
    if rng.random() < 0.4:
        cells = board.table.select("method", "dataset").unique(maintain_order=True)
        kept = cells.filter(rng.random(len(cells)) > 0.25)
        board = board.with_table(board.table.join(kept, cells.columns, maintain_order="left"))
        board = board.but(missing=None)
    if rng.random() < 0.3:
        unit = {label: 10.0 ** rng.integers(3) for label in board.scenarios}
        values = pl.col(board.metrics) * pl.col("dataset").replace_strict(unit)
        board = board.with_table(board.table.with_columns(values)).but(items=None)
    if rng.random() < 0.4:
        # The subject, or its rank, is left to the ranking.
        board = board.but(**{"claim" if board.settings.get("beats") else "within": None})
    return board


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_every_witness_flips_the_claim_without_a_question(seed):
    board = awkward_board(seed)
    audit = board.run(only=["weights", "influence", "choices"])
    if not refused(audit):
        assert dict(failed_witnesses(board, audit)) == {}
