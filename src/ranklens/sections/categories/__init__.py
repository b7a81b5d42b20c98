"""Find who leads the votes within each value of a column, such as a language.

Returns
-------
Categories or None
    None without such a column. `groups` names the columns.

Examples
--------
>>> import polars as pl
>>> import ranklens as rl
>>> votes = {"left": ["A"] * 4, "right": ["B"] * 4, "winner": [*"AAAB"], "topic": [*"xxxy"]}
>>> rl.categories(pl.DataFrame(votes)).leaders["winners"].to_list()
[['A'], ['B']]
"""
