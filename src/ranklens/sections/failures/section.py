"""Show who failed where, and what each way of counting failed runs gives.

Returns
-------
Failures or None
    None if no run failed.

Examples
--------
>>> import ranklens as rl
>>> values = [[1, 2], [5, float("nan")], [6, 7]]
>>> bench = rl.Benchmark.from_array(values, better="lower", methods=["A", "B", "C"])
>>> rl.failures(bench).counts.rows()
[('B', 'scenario_2', 1, True)]
"""

from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.failures.compute import failures
from ranklens.sections.failures.show import show
from ranklens.sections.failures.words import of_failures
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Failed runs",
    study=TableStudy,
    compute=failures,
    words=of_failures,
    show=show,
    chapter=RECIPES,
)
