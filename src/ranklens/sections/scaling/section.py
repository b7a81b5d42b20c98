from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.scaling.compute import scaling
from ranklens.sections.scaling.show import show
from ranklens.sections.scaling.words import of_scaling
from ranklens.tables.study import TableStudy

SECTION = Section("Anchors", TableStudy, scaling, of_scaling, show, RECIPES)
