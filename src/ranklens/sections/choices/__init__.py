"""Rank the methods under every recipe in the product of the alternatives.

Returns
-------
Choices
    Each recipe's ranking, and the single changes that overturn the claim.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> found = rl.choices(bench, alternatives={"scale": [], "pool": ["worst_case"]})
>>> found.flips.rows()
[('pool', 'worst_case', ['B'])]
"""
