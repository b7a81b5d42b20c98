from ranklens.report.blocks import NOISE
from ranklens.sections.definition import Section
from ranklens.sections.significance.compute import significance
from ranklens.sections.significance.show import show
from ranklens.sections.significance.words import of_significance
from ranklens.tables.study import TableStudy

SECTION = Section("Significance", TableStudy, significance, of_significance, show, NOISE)
