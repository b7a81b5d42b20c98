"""Find the nearest value of each fixed anchor that overturns the claim.

Returns
-------
Scaling or None
    None unless some metric has `anchors`.

Examples
--------
>>> import ranklens as rl
>>> values = [[[1, 40]], [[3, 10]]]
>>> bench = rl.Benchmark.from_array(values, better="lower", anchors=(0, 100))
>>> round(rl.scaling(bench).anchors["value"][-1])
1500
"""
