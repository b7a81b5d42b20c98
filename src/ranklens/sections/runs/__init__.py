"""Aggregate single runs, as for reinforcement learning.

Returns
-------
RunLevel or None
    None unless there are replicates of one metric.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[[[1, 2]]], [[[2, 3]]]], better="lower")
>>> rl.runs(bench).improvement["probability"][0]
0.875
"""
