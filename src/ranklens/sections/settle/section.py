from ranklens.checks.study import Study
from ranklens.report.blocks import NOISE
from ranklens.sections.definition import Section
from ranklens.sections.settle.compute import settle
from ranklens.sections.settle.show import show
from ranklens.sections.settle.words import of_settle

SECTION = Section(
    "What would settle it", Study, settle, of_settle, show, NOISE, comes_with="uncertainty"
)
