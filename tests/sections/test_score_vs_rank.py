"""Do scores and ranks name the same winner?"""

import ranklens as rl

from helpers import (
    bench,
    codes,
    column,
    exactly,
    statuses,
)


def test_mean_rank_hides_a_large_loss():
    data = bench([[1, 1, 1000], [2, 2, 10], [100, 100, 0]])
    assert column(rl.rank(data, pool="mean_rank"), "score") == exactly([5 / 3, 2, 7 / 3])
    audit = rl.audit(data)
    assert column(audit, "score") == exactly([334, 14 / 3, 200 / 3])
    both = audit.score_vs_rank
    assert (both.score_winners, both.rank_winners, both.scenarios) == (("B",), ("A",), ("3",))
    assert "scenario 3" in both.statements[1]
    assert statuses(audit)["aggregation"] == "fails"
    assert "scales_differ" in codes(audit)
