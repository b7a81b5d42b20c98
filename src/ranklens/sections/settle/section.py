"""Find how much more data would tell the lead from noise.

Returns
-------
Settle or None
    None if no noise can be measured.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.settle(bench).scenarios.have
2
"""

from ranklens.checks.study import Study
from ranklens.report.blocks import NOISE
from ranklens.sections.definition import Section
from ranklens.sections.settle.compute import settle
from ranklens.sections.settle.show import show
from ranklens.sections.settle.words import of_settle

SECTION = Section(
    title="What would settle it",
    study=Study,
    compute=settle,
    words=of_settle,
    show=show,
    chapter=NOISE,
    comes_with="uncertainty",
)
