"""Split the movement in rank between the analyst's choices and the data.

Returns
-------
Variance
    Each factor's share of the variance of the ranks.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.variance(bench).kendall_w
0.0
"""

from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.variance.compute.analysis import variance
from ranklens.sections.variance.show import show
from ranklens.sections.variance.words import of_variance
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Choices or data",
    study=TableStudy,
    compute=variance,
    words=of_variance,
    show=show,
    chapter=Chapter("variance", "Choices or data", "Is it the choices or the data?"),
)
