from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.runs.compute import run_level
from ranklens.sections.runs.show import show
from ranklens.sections.runs.words import of_runs
from ranklens.tables.study import TableStudy

SECTION = Section(
    "Single runs",
    TableStudy,
    run_level,
    of_runs,
    show,
    Chapter("runs", "Runs", "What do the single runs show?"),
)
