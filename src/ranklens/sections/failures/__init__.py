"""Show who failed where, and what each way of counting failed runs gives.

Returns
-------
Failures or None
    None if no run failed.

Examples
--------
>>> import ranklens as rl
>>> values = [[1, 2], [5, float("nan")], [6, 7]]
>>> bench = rl.Benchmark.from_array(values, better="lower", methods=["A", "B", "C"])
>>> rl.failures(bench).counts.rows()
[('B', 'scenario_2', 1, True)]
"""
