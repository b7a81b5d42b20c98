"""Set the mean score beside the mean rank.

Returns
-------
ScoreVsRank or None
    Who is first by each, and the scenarios that part them.

Examples
--------
>>> import ranklens as rl
>>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
>>> rl.score_vs_rank(bench).rank_winners
('A', 'B')
"""

from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.score_vs_rank.compute import score_vs_rank
from ranklens.sections.score_vs_rank.show import show
from ranklens.sections.score_vs_rank.words import of_score_vs_rank
from ranklens.tables.study import TableStudy

SECTION = Section(
    title="Mean score against mean rank",
    study=TableStudy,
    compute=score_vs_rank,
    words=of_score_vs_rank,
    show=show,
    chapter=RECIPES,
    comes_with="ranking",
)
