"""Audit the benchmark itself, and find which method is best when.

Returns
-------
Health or None
    Saturated scenarios, families, agreement, reliability, and the best split by a trait.

Examples
--------
>>> import ranklens as rl
>>> accuracy = [[1, 0.7], [0.999, 0.6], [0.998, 0.8], [0.62, 0.5]]
>>> rl.health(rl.Benchmark.from_array(accuracy, metrics=["accuracy"])).saturated
('scenario_1',)
"""

from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.health.compute.analysis import health
from ranklens.sections.health.show import show
from ranklens.sections.health.words import of_health
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="The benchmark's health",
    study=TableStudy,
    compute=lambda study: health(study.baseline),
    words=of_health,
    show=show,
    chapter=Chapter("health", "Benchmark", "Is the benchmark itself sound?"),
)
