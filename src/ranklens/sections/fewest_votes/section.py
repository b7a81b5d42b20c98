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

from ranklens.report.blocks import Sentences
from ranklens.sections.definition import Section
from ranklens.sections.fewest_votes.compute import fewest_votes
from ranklens.sections.fewest_votes.words import of_fewest_votes
from ranklens.sections.ratings.show import CHAPTER
from ranklens.votes.study import VoteStudy

_NO_CHECK = "This is no check, since any near tie flips after a few votes."

SECTION = Section(
    title="The fewest votes",
    study=VoteStudy,
    compute=fewest_votes,
    words=of_fewest_votes,
    show=lambda found, _: [Sentences(found.statements), Sentences([_NO_CHECK], "note")],
    chapter=CHAPTER,
)
