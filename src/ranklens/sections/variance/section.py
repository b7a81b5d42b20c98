from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.variance.compute.analysis import variance
from ranklens.sections.variance.show import show
from ranklens.sections.variance.words import of_variance
from ranklens.tables.study import TableStudy

SECTION = Section(
    "Choices or data",
    TableStudy,
    variance,
    of_variance,
    show,
    Chapter("variance", "Choices or data", "Is it the choices or the data?"),
)
