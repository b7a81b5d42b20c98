"""Find the pairs of methods that keep their order under every check.

Returns
-------
Ordering
    The tiers of the leaders, and the subject's standing in words.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.ordering(bench).tiers
(('A', 'B'),)
"""

import polars as pl

from ranklens.checks.study import Study
from ranklens.report.blocks import Chapter
from ranklens.sections.definition import Section
from ranklens.sections.ordering.compute.analysis import standings
from ranklens.sections.ordering.show import show
from ranklens.sections.ordering.words import ordering


def _tables(study: Study) -> dict[str, pl.DataFrame]:
    found = study.once(standings)
    return {"standing": found.standing, "order": found.order, "rank_ranges": found.rank_ranges}


SECTION = Section(
    title="What holds",
    study=Study,
    compute=standings,
    words=ordering,
    show=show,
    chapter=Chapter("holds", "What holds", "What holds under every check?", leads=True),
    comes_with="verdict",
    more_fields=_tables,
)
