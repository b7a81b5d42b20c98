"""Mirror: "A beats B" and "B beats A" have the same flip points, removals and p-values."""

import numpy as np
import pytest

from ranklens.core.stages.pooling import POOLS

from laws.boards import SEEDS, draw_board, refused
from laws.facts import differences, has_exact_intervals, intervals_of, noise_of, p_values


def about_the_pair(audit):
    facts = {}
    for axis, flips in audit.weights.by_axis().items():
        if flips.exact:
            facts["shift", axis] = flips.shift
            for label, weight in flips.tipping.select("label", "weight").iter_rows():
                facts["tipping", axis, label] = weight
        if flips.tilt_exact:
            facts["tilt", axis] = flips.tilt
    for trait, level, weight in audit.weights.by_trait.select("trait", "level", "weight").rows():
        facts["tipping", trait, level] = weight
    if audit.scaling and audit.scaling.exact:
        for metric, side, value in audit.scaling.anchors.select("metric", "side", "value").rows():
            facts["anchor", metric, side] = value
    for axis, label, flips in audit.influence.without.select("axis", "label", "flips").rows():
        facts["without", axis, label] = flips
    if audit.influence.fewest_exact:
        facts["fewest removals",] = len(audit.influence.fewest_scenarios or ())
    for over in noise_of(audit):
        facts["p", over] = p_values(audit, over).get(audit.claim.beats[0])
    found, sign = audit.head_to_head, 1 if audit.claim.method < audit.claim.beats[0] else -1
    facts["gap",] = sign * found.gap
    for label, gap in found.parts.select("label", "gap").drop_nulls().rows():
        facts["gap", label] = sign * gap
    facts["items",] = (found.only_subject, found.only_rival)[::sign]
    # The ends of a gap that was tested in logs depend on whose score is held fixed.
    if has_exact_intervals(audit) and not POOLS[audit.recipe["pool"]].in_logs:
        for label, *ends, p in intervals_of(found):
            facts["p", "of the gap", label] = p
            facts["low", label], facts["high", label] = [x and sign * x for x in ends[::sign]]
    return facts


@pytest.mark.parametrize("seed", SEEDS)
def test_a_claim_and_its_reverse_turn_at_the_same_points(seed):
    board = draw_board(seed).without_claim()
    a, b = map(str, np.random.default_rng(seed).permutation(board.methods)[:2])
    only = ["weights", "scaling", "influence", "uncertainty", "head_to_head"]
    forward, backward = (board.run(claim=x, beats=y, only=only) for x, y in ((a, b), (b, a)))
    if refused(forward) or refused(backward):
        # A tie makes both claims false, so a default may decide one of them and not the other.
        assert type(forward) is type(backward) or "the claim is" in f"{forward}{backward}"
        return
    assert not (forward.claim.true and backward.claim.true)
    facts = about_the_pair(forward), about_the_pair(backward)
    if not forward.claim.true and not backward.claim.true:
        # Each of two level methods is helped by other changes.
        facts = [{key: x for key, x in each.items() if key[0] == "p"} for each in facts]
    assert differences(*facts) == {}
