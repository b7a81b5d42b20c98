from ranklens.sections.definition import Section
from ranklens.sections.fewest_votes.compute import fewest_votes
from ranklens.sections.fewest_votes.show import show
from ranklens.sections.fewest_votes.words import of_fewest_votes
from ranklens.sections.ratings.show import CHAPTER as RATINGS
from ranklens.votes.study import VoteStudy

SECTION = Section("The fewest votes", VoteStudy, fewest_votes, of_fewest_votes, show, RATINGS)
