"""What the verdict says."""

import ranklens as rl

from helpers import (
    bench,
)


def test_the_verdict_says_where_the_winner_loses():
    text = rl.audit(bench([[2, 8], [5, 6]])).verdict.text
    assert "A ranks first, with 5 against 5.5 for B" in text
    assert "B is better in scenario 2" in text
