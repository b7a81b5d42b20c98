"""Audit the benchmark itself, and find which method is best when.

Returns
-------
Health or None
    Saturated scenarios, families, agreement, reliability, and the best split by a trait.

Examples
--------
>>> import ranklens as rl
>>> accuracy = [[1, 0.7], [0.999, 0.6], [0.998, 0.8], [0.62, 0.5]]
>>> rl.health(rl.Benchmark.from_array(accuracy, metrics=["accuracy"])).saturated
('scenario_1',)
"""
