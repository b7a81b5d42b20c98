"""Bring an audit that an earlier release stored up to today's fields. Nothing stored is changed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from ranklens.core.losses import Losses
from ranklens.core.stages.pooling import Conventions
from ranklens.records.base import DETAIL
from ranklens.results.audit import AuditRecord
from ranklens.sections.ranking.compute.tables import by_group

Document = dict[str, Any]

# Release 0.1.0 stored sentences without ids. Here are each section's first, and its priority.
_FIRST_SENTENCES: dict[tuple[str, ...], tuple[str, int]] = {
    (): ("ranking", 0),
    ("score_vs_rank",): ("score_vs_rank", DETAIL),
    ("weights", "scenario"): ("scenario_shift", 0),
    ("weights", "metric"): ("metric_shift", 0),
    ("weights",): ("weights", 0),
    ("scaling",): ("anchor", 1),
    ("influence",): ("fewest", 1),
    ("choices",): ("single_changes", DETAIL),
    ("failures",): ("policies", DETAIL),
    ("variance", "overall"): ("variance_overall", 3),
    ("variance", "by_scenario"): ("variance_by_scenario", 0),
    ("variance",): ("variance_overall", 3),
    ("uncertainty", "replicates"): ("rank_sets_replicates", DETAIL),
    ("uncertainty", "scenarios"): ("rank_sets_scenarios", DETAIL),
    ("uncertainty",): ("rank_sets", DETAIL),
    ("significance",): ("friedman", DETAIL),
    ("verdict",): ("paragraph", DETAIL),
}


def migrated(document: Any) -> Any:
    """Anything that is no audit passes through, for validation to refuse."""
    if not isinstance(document, dict):
        return document
    for row in _objects_at(document, ("weights", "by_trait")):
        row.setdefault("is_range", _is_range(row.get("level")))
    for trait in _objects_at(document, ("sliders", "traits")):
        if isinstance(levels := trait.get("levels"), list):
            trait.setdefault("ranges", list(filter(_is_range, levels)))
    if "sentences" in document:
        return document
    for path, (first_id, priority) in _FIRST_SENTENCES.items():
        for section in _objects_at(document, path):
            texts = section.get("statements")
            if isinstance(texts, list) and texts:
                first = {"id": first_id, "text": texts[0], "priority": priority}
                section["sentences"] = [first, *({"id": "detail", "text": t} for t in texts[1:])]
    return document


def _is_range(level: object) -> bool:
    """Up to release 0.2.0, only its spelling said that a trait's level is a range."""
    return str(level).startswith(("≤ ", "> ", "in ("))


def missing_by_group(audit: AuditRecord) -> pl.DataFrame:
    """Release 0.2.0 stored no scores of groups. They follow from those of the scenarios."""
    weights = np.array(list(audit.scenario_weights.values()))
    scores = audit.scenarios["score"].to_numpy().reshape(len(weights), -1)
    methods = audit.scenarios["method"].head(scores.shape[1]).to_list()
    sign = 1 if audit.scenario_better == "lower" else -1
    return by_group(
        Losses.of(sign * scores), Conventions(sign=sign), weights, audit.groups, methods
    )


def _objects_at(part: Any, path: tuple[str, ...]) -> Iterator[Document]:
    """The section at this path, or the rows of the table there."""
    for key in path:
        part = part.get(key) if isinstance(part, dict) else None
    yield from (
        each for each in (part if isinstance(part, list) else [part]) if isinstance(each, dict)
    )
