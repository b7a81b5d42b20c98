"""Find the least change of scenario or metric weights that overturns the claim.

Returns
-------
Weights
    The shift, the tilt and the tipping weights, with weights that prove them.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> round(rl.weights(bench).scenario.tilt, 3)
1.333
"""

from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.sliders.compute import sliders
from ranklens.sections.weights.compute.analysis import weights
from ranklens.sections.weights.show import show
from ranklens.sections.weights.words import of_weights
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Weights",
    study=TableStudy,
    compute=weights,
    words=of_weights,
    show=show,
    chapter=Chapter("weights", "Weights", "What if the weights were different?"),
    informs_verdict=True,
    more_fields=lambda study: {"sliders": sliders(study.baseline)},
)
