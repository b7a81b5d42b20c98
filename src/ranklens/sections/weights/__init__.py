"""Find the least change of scenario or metric weights that overturns the claim.

Returns
-------
Weights
    The shift, the tilt and the tipping weights, with weights that prove them.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> round(rl.weights(bench).scenario.tilt, 3)
1.333
"""
