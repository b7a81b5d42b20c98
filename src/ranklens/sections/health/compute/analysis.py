"""Put the findings about the benchmark together."""

import numpy as np

from ranklens.sections.health.compute.agreement import metric_agreement, scenario_agreement
from ranklens.sections.health.compute.cuts import cuts_of
from ranklens.sections.health.compute.families import counting_once, families_of, winners_under
from ranklens.sections.health.compute.reliability import reliability
from ranklens.sections.health.compute.saturation import saturation
from ranklens.sections.health.compute.splits import SplitSearch
from ranklens.sections.health.compute.terms import Terms
from ranklens.sections.health.result import FAMILIES, Health
from ranklens.tables.study import TableStudy

_HEAVY_FAMILIES = 1 / 3 + 1e-9


def health(study: TableStudy) -> Health | None:
    """None if the table is too small for every question."""
    baseline, terms = study.baseline, Terms.of(study.baseline)
    weighted = np.asarray(np.atleast_2d(baseline.pipeline.metric_shares > 0).any(0))
    saturated, bounded_metrics = saturation(baseline, weighted)
    agreement, metrics = scenario_agreement(baseline, terms), metric_agreement(baseline, weighted)
    halves, caveats = reliability(baseline, terms)

    families = families_of(baseline)
    are_heavy = sum(each.weight for each in families) > _HEAVY_FAMILIES
    settings = counting_once(baseline, families) if are_heavy else {}

    search = SplitSearch(baseline, terms)
    traits = cuts_of(baseline, terms) if len(search.methods) > 1 else []
    split, cut_down = search.best(traits)
    conditional = search.explained_by_clusters(split, traits) if split else None

    # That a lone scenario is not saturated is no news.
    judged = bounded_metrics if len(terms.scenarios) > 1 else saturated
    if not (judged or families or traits or len(agreement) or len(metrics) or len(halves)):
        return None
    return Health(
        saturated=saturated,
        bounded_metrics=bounded_metrics,
        agreement=agreement,
        metrics=metrics,
        families=FAMILIES.of_rows(map(vars, families)),
        family_winners=winners_under(baseline, settings) if are_heavy else None,
        family_settings=settings,
        reliability=halves,
        split=None if conditional else split,
        conditional_split=conditional,
        split_traits=tuple(each.trait for each in traits),
        split_methods=len(search.methods),
        pool=terms.pipeline.recipe.pool,
        caveats=(*caveats, *cut_down),
    )
