from ranklens.report.blocks import RECIPES
from ranklens.sections.choices.compute import choices
from ranklens.sections.choices.show import show
from ranklens.sections.choices.words import of_choices
from ranklens.sections.definition import Section
from ranklens.tables.study import TableStudy

SECTION = Section(
    "Other analyses", TableStudy, choices, of_choices, show, RECIPES, informs_verdict=True
)
