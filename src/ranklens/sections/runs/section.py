"""Aggregate single runs, as for reinforcement learning.

Returns
-------
RunLevel or None
    None unless there are replicates of one metric.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[[[1, 2]]], [[[2, 3]]]], better="lower")
>>> rl.runs(bench).improvement["probability"][0]
0.875
"""

from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.runs.compute import run_level
from ranklens.sections.runs.show import show
from ranklens.sections.runs.words import of_runs
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Single runs",
    study=TableStudy,
    compute=run_level,
    words=of_runs,
    show=show,
    chapter=Chapter("runs", "Runs", "What do the single runs show?"),
)
