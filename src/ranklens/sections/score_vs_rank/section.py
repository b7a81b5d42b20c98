from ranklens.report.blocks import RECIPES
from ranklens.sections.definition import Section
from ranklens.sections.score_vs_rank.compute import score_vs_rank
from ranklens.sections.score_vs_rank.show import show
from ranklens.sections.score_vs_rank.words import of_score_vs_rank
from ranklens.tables.study import TableStudy

SECTION = Section(
    "Mean score against mean rank",
    TableStudy,
    score_vs_rank,
    of_score_vs_rank,
    show,
    RECIPES,
    comes_with="ranking",
)
