from ranklens.sections.categories.compute import categories
from ranklens.sections.categories.show import show
from ranklens.sections.categories.words import of_categories
from ranklens.sections.definition import Section
from ranklens.sections.ratings.show import CHAPTER as RATINGS
from ranklens.votes.study import VoteStudy

SECTION = Section("By category", VoteStudy, categories, of_categories, show, RATINGS)
