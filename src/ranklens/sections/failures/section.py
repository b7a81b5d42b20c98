from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.failures.compute import failures
from ranklens.sections.failures.show import show
from ranklens.sections.failures.words import of_failures
from ranklens.tables.study import TableStudy

SECTION = Section("Failed runs", TableStudy, failures, of_failures, show, RECIPES)
