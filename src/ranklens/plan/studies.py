"""The settings that have a meaning for only one kind of study."""

from collections.abc import Iterator

from ranklens.errors import InputError
from ranklens.plan.models import Plan
from ranklens.settings import SETTINGS
from ranklens.settings.annotations import StudyKind
from ranklens.text import phrases
from ranklens.text.mentions import setting

STUDY_NOUNS: dict[StudyKind, str] = {"table": "a table of results", "votes": "votes"}
# The plan's tables that votes have no use for.
ONLY_FOR_TABLES = ("metrics", "metric_weights", "scenario_weights", "alternatives", "simulation")
_MOST_CLUSTER_COLUMNS: dict[StudyKind, int] = {"table": 1, "votes": 2}


def refuse_other_settings(plan: Plan, kind: StudyKind) -> None:
    if names := list(dict.fromkeys(_without_meaning(plan, kind))):
        has, it = ("has", "it") if len(names) == 1 else ("have", "them")
        of_votes = f", or name the two columns of a vote's methods with {setting('sides')}"
        raise InputError(
            f"{phrases.joined(list(map(setting, names)))} {has} no meaning for "
            f"{STUDY_NOUNS[kind]}. Remove {it}{of_votes if kind == 'table' else ''}."
        )
    if len(plan.data.cluster_columns) > (most := _MOST_CLUSTER_COLUMNS[kind]):
        columns = phrases.few(most, "column")
        raise InputError(f"{setting('clusters')} takes at most {columns} for {STUDY_NOUNS[kind]}.")
    if kind == "votes" and isinstance(plan.data.groups, dict):
        raise InputError(f"For votes, {setting('groups')} takes a column, and not NAME=GLOB.")


def _without_meaning(plan: Plan, kind: StudyKind) -> Iterator[str]:
    for name, each in SETTINGS.items():
        if kind not in each.flag.studies and each.table not in ("", "metrics"):
            table = getattr(plan, each.table)
            if each.key in table.model_fields_set and getattr(table, each.key) not in (None, ()):
                yield name
    if kind == "votes":
        yield from (x for x in ONLY_FOR_TABLES if getattr(plan, x) != Plan.model_fields[x].default)
        yield from (
            key for each in plan.origin.adjustments.values() for key in each.model_fields_set
        )
        if plan.origin.scheduler:
            yield "scheduler"
