from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.health.compute.analysis import health
from ranklens.sections.health.show import show
from ranklens.sections.health.words import of_health
from ranklens.tables.study import TableStudy

SECTION = Section(
    "The benchmark's health",
    TableStudy,
    health,
    of_health,
    show,
    Chapter("health", "Benchmark", "Is the benchmark itself sound?"),
)
