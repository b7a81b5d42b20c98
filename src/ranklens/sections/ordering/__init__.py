"""Find the pairs of methods that keep their order under every check.

Returns
-------
Ordering
    The tiers of the leaders, and the subject's standing in words.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.ordering(bench).tiers
(('A', 'B'),)
"""
