"""Compare the subject with the rival that decides the claim.

Returns
-------
HeadToHead
    Their gap with its interval, and the same for each group or scenario.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> found = rl.head_to_head(bench)
>>> found.gap, found.parts["gap"].to_list()
(0.5, [4.0, -3.0])
"""
