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

from ranklens.sections.categories.compute import categories
from ranklens.sections.categories.show import show
from ranklens.sections.categories.words import of_categories
from ranklens.sections.definition import Section
from ranklens.sections.ratings.show import CHAPTER
from ranklens.votes.study import VoteStudy

SECTION = Section(
    title="By category",
    study=VoteStudy,
    compute=categories,
    words=of_categories,
    show=show,
    chapter=CHAPTER,
)
