"""Split the movement in rank between the analyst's choices and the data.

Returns
-------
Variance
    Each factor's share of the variance of the ranks.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.variance(bench).kendall_w
0.0
"""
