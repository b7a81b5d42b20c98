"""Run the Friedman and Wilcoxon tests over the scenarios.

Returns
-------
Significance or None
    None with fewer than two scenarios in which every method has a value.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.significance(bench).pairs.select("wins", "ties", "losses").row(0)
(1, 0, 1)
"""
