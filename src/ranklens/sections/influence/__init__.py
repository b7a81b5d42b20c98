"""Find the scenarios, metrics and rivals that the claim rests on.

Returns
-------
Influence
    Shares of the lead, and the winners without each scenario, metric or rival.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.influence(bench).fewest_scenarios
('scenario_1',)
"""
