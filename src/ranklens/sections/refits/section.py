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

from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.refits.compute import refits
from ranklens.sections.refits.show import show
from ranklens.sections.refits.words import of_refits
from ranklens.votes.study import VoteStudy

SECTION = Section(
    title="Other analyses and removals",
    study=VoteStudy,
    compute=refits,
    words=of_refits,
    show=show,
    chapter=RECIPES,
    informs_verdict=True,
)
