"""Rate votes again under each other analysis, and without each rival or cluster.

Returns
-------
Refits
    The winners and the subject's lead after each change.

Examples
--------
>>> import polars as pl
>>> import ranklens as rl
>>> votes = pl.DataFrame({"left": ["A"] * 4, "right": ["B"] * 4, "winner": [*"AAB", "tie"]})
>>> rl.refits(votes).statements
('The winner is the same if ties are left out.',)
"""
