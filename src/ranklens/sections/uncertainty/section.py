from ranklens.checks.study import Study
from ranklens.report.blocks import NOISE
from ranklens.sections.definition import Section
from ranklens.sections.uncertainty.compute import uncertainty
from ranklens.sections.uncertainty.show import show
from ranklens.sections.uncertainty.words import of_uncertainty

SECTION = Section("Noise", Study, uncertainty, of_uncertainty, show, NOISE, informs_verdict=True)
