from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.refits.compute import refits
from ranklens.sections.refits.show import show
from ranklens.sections.refits.words import of_refits
from ranklens.votes.study import VoteStudy

SECTION = Section(
    "Other analyses and removals", VoteStudy, refits, of_refits, show, RECIPES, informs_verdict=True
)
