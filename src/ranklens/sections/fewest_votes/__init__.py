"""Find few votes whose removal overturns the claim.

Returns
-------
FewestVotes
    Their number and their rows.

Examples
--------
>>> import polars as pl
>>> import ranklens as rl
>>> votes = pl.DataFrame({"left": ["A"] * 4, "right": ["B"] * 4, "winner": [*"AABA"]})
>>> rl.fewest_votes(votes).rows
(0, 1)
"""
