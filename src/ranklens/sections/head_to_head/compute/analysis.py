"""The whole gap, with what a table adds to it."""

from ranklens.checks.study import Study
from ranklens.sections.head_to_head.compute import items, parts, units
from ranklens.sections.head_to_head.compute.overall import overall
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.tables.study import TableStudy


def whole_gap(study: Study) -> HeadToHead:
    """All that a headline needs, which leaves out the costly parts."""
    found = overall(study)
    return units.with_units(found, study) if isinstance(study, TableStudy) else found


def head_to_head(study: Study) -> HeadToHead:
    found = study.once(whole_gap)
    if not isinstance(study, TableStudy):
        return found
    split = items.split_items(study.baseline, study.claim)
    return parts.with_parts(items.with_items(found, study.baseline, split), study, split)
