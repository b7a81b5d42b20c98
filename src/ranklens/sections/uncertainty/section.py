"""The section of rank sets. Its public function, which also takes `over`, is in `api`."""

from ranklens.checks.study import Study
from ranklens.context import Context
from ranklens.inference.assumptions import Over
from ranklens.report.blocks import NOISE
from ranklens.sections.definition import Section
from ranklens.sections.uncertainty.compute import over_units, uncertainty
from ranklens.sections.uncertainty.result import RankSets
from ranklens.sections.uncertainty.show import show
from ranklens.sections.uncertainty.words import of_rank_sets, of_uncertainty

SECTION = Section(
    title="Noise",
    study=Study,
    compute=uncertainty,
    words=of_uncertainty,
    show=show,
    chapter=NOISE,
    informs_verdict=True,
)


def rank_sets(study: Study, over: Over, context: Context) -> RankSets | None:
    """For one kind of noise alone."""
    sets = over_units(study, over)
    return sets and of_rank_sets(sets, over, context)
