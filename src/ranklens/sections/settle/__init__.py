"""Find how much more data would tell the lead from noise.

Returns
-------
Settle or None
    None if no noise can be measured.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.settle(bench).scenarios.have
2
"""
