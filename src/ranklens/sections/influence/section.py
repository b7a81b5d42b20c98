from ranklens.report.blocks import SCENARIOS
from ranklens.sections.definition import Section
from ranklens.sections.influence.compute import influence
from ranklens.sections.influence.show import show
from ranklens.sections.influence.words import of_influence
from ranklens.tables.study import TableStudy

SECTION = Section(
    "Influence", TableStudy, influence, of_influence, show, SCENARIOS, informs_verdict=True
)
