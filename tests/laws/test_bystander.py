"""Bystander: a third method changes neither the gap of a pair nor its own test.

That holds under a recipe that does not depend on rivals, unless a value or an error was borrowed.
"""

import numpy as np
import polars as pl
import pytest

import ranklens as rl
from ranklens.core.stages.combining import RULES
from ranklens.core.stages.failures import POLICIES
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stages.scaling import SCALES

from laws.boards import SEEDS, draw_board, refused
from laws.facts import differences, noise_of, p_values


def ignoring_rivals(board, rng):
    """The board under a recipe in which no method's score follows from another's."""
    n_metrics = len(board.metrics)
    allowed = {
        "missing": [
            name
            for name, row in POLICIES.items()
            if row.fills_from != "rivals" and not row.drops_scenarios
        ],
        "scale": [
            name
            for name, row in SCALES.items()
            if row.depends_on == "nobody" and (n_metrics == 1 or row.against != "nothing")
        ],
        "combine": [name for name, row in RULES.items() if row.linear],
        "pool": [name for name, row in POOLS.items() if not row.depends_on_rivals],
    }
    recipe = {choice: str(rng.choice(options)) for choice, options in allowed.items()}
    against = SCALES[recipe["scale"]].against
    if not isinstance(board.settings.get("metric_weights"), dict):
        recipe["metric_weights"] = "equal"
    return board.but(
        **recipe,
        anchors=(0, 1) if against == "anchors" else None,
        clip=board.settings.get("clip") if against == "anchors" else None,
        references={"references": ["A", "B"], "one reference": ["A"]}.get(against),
        penalty=0.5,
        fallback="A" if recipe["missing"] == "fallback" else None,
        shift=1,
    )


def about_the_pair(audit):
    scores = dict(audit.ranking.select("method", "score").iter_rows())
    facts = {("gap",): scores["A"] - scores["B"]}
    for over in noise_of(audit):
        facts["p", over] = p_values(audit, over).get("B")
    return facts


def read_from_others(audit):
    """The kinds of noise whose test takes an error, or the design, from the whole table."""
    declared = POOLS[audit.recipe["pool"]], SCALES[audit.recipe["scale"]]
    # Where distances must stay positive, every method is given the noisiest one's noise.
    lends_noise = declared[0].in_logs or declared[1].needs_positive
    borrowing = {"single_runs", "copied_scenarios", *["noisy_distances"] * lends_noise}
    kinds = {over for over, sets in noise_of(audit).items() if borrowing & {*sets.assumed}}
    sampled = audit.uncertainty.scenarios
    takes_in_replicates = sampled and "shared" in sampled.assumed and "replicates" in kinds
    return kinds | ({"scenarios"} if takes_in_replicates else set())


@pytest.mark.parametrize("seed", SEEDS)
def test_other_methods_change_neither_a_gap_nor_its_test(seed):
    rng = np.random.default_rng(seed)
    boards = (draw_board([seed, attempt]) for attempt in range(100))
    board = next(each for each in boards if len(each.methods) > 2)
    board = ignoring_rivals(board, rng).without_claim().but(claim="A", beats="B")
    # A scenario, a metric or a trial that only the others have would be a gap for the pair.
    pair = board.table.filter(pl.col("method").is_in(["A", "B"]))
    complete = pair.filter(pl.all_horizontal(pl.col(board.metrics).is_not_nan()))
    keys = ["dataset", *[board.settings.get("replicate")] * ("replicate" in board.settings)]
    if refused(table := board.run(rl.read)) or not table.paired:
        keys = keys[:1]
    board = board.with_table(board.table.join(complete, on=keys, how="semi"))
    alone = board.with_table(board.table.filter(pl.col("method").is_in(["A", "B"])))
    audits = [each.run(only=["uncertainty"]) for each in (alone, board)]
    if any(map(refused, audits)):
        # The others' values may be what the recipe cannot take.
        assert refused(audits[1]) or "two methods" in str(audits[0])
        return
    facts = [about_the_pair(audit) for audit in audits]
    exempt = read_from_others(audits[0]) | read_from_others(audits[1])
    facts = [{key: x for key, x in each.items() if key[-1] not in exempt} for each in facts]
    assert differences(*facts) == {}
