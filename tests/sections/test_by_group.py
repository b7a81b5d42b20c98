"""The scores in each group of scenarios."""

import ranklens as rl

from helpers import bench


def test_a_group_has_the_mean_of_its_scenarios():
    data = bench([[1, 3, 9], [4, 6, 5]], "higher", traits={"kind": ["x", "x", "y"]})
    assert rl.rank(data, groups="kind").by_group.rows() == [
        ("x", "A", 2, 2),
        ("x", "B", 5, 1),
        ("y", "A", 9, 1),
        ("y", "B", 5, 2),
    ]
