from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.sliders.compute import sliders
from ranklens.sections.weights.compute.analysis import weights
from ranklens.sections.weights.show import show
from ranklens.sections.weights.words import of_weights
from ranklens.tables.study import TableStudy

SECTION = Section(
    "Weights",
    TableStudy,
    weights,
    of_weights,
    show,
    Chapter("weights", "Weights", "What if the weights were different?"),
    informs_verdict=True,
    more_fields=lambda study: {"sliders": sliders(study.baseline)},
)
