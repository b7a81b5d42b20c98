"""Find the scenarios, metrics and rivals that the claim rests on.

Returns
-------
Influence
    Shares of the lead, and the winners without each scenario, metric or rival.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.influence(bench).fewest_scenarios
('scenario_1',)
"""

from ranklens.report.blocks import SCENARIOS
from ranklens.sections.definition import Section
from ranklens.sections.influence.compute import influence
from ranklens.sections.influence.show import show
from ranklens.sections.influence.words import of_influence
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Influence",
    study=TableStudy,
    compute=influence,
    words=of_influence,
    show=show,
    chapter=SCENARIOS,
    informs_verdict=True,
)
