"""Set the mean score beside the mean rank.

Returns
-------
ScoreVsRank or None
    Who is first by each, and the scenarios that part them.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.score_vs_rank(bench).rank_winners
('A', 'B')
"""
