"""Mirror: "A beats B" and "B beats A" have the same flip points, removals and p-values."""

import numpy as np
import pytest

from laws.boards import SEEDS, draw_board, refused
from laws.facts import differences, noise_of, p_values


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
    return facts


@pytest.mark.parametrize("seed", SEEDS)
def test_a_claim_and_its_reverse_turn_at_the_same_points(seed):
    board = draw_board(seed).without_claim()
    a, b = map(str, np.random.default_rng(seed).permutation(board.methods)[:2])
    only = ["weights", "scaling", "influence", "uncertainty"]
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
