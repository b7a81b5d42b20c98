"""Whether the parts of a saved audit still fit together, as they may not after an edit."""

from collections.abc import Iterator

import polars as pl

from ranklens.results.audit import AuditRecord


def disagreements(audit: AuditRecord) -> Iterator[str]:
    methods, shape = audit.ranking["method"], audit.shape
    for part, found, expected in (
        ("ranking", methods.n_unique(), shape.methods),
        ("ranking", len(methods), shape.methods),
        ("scenario_weights", len(audit.scenario_weights), shape.scenarios),
        ("metrics", len(audit.metrics), shape.metrics),
    ):
        if found != expected:
            yield f"`{part}` has {found:,} entries, where `shape` says {expected:,}"
    if not audit.winners or {*audit.winners} != {*methods.head(len(audit.winners))}:
        yield "`winners` are not the first in `ranking`"
    # Scores that tie may differ by a rounding error, in either direction.
    places = audit.ranking.unique("rank", keep="first", maintain_order=True)
    in_order = places["score"].is_sorted(descending=audit.better == "higher")
    if places["score"].has_nulls() or not (in_order and places["rank"].is_sorted()):
        yield "`ranking` is not in the order of its scores"
    labels = {"method": methods.to_list(), "scenario": list(audit.scenario_weights)}
    for name, table in audit.tables().items():
        for column in labels.keys() & table.columns:
            unknown = table.filter(~pl.col(column).is_in(labels[column]))[column]
            if len(unknown):
                yield f"`{name}` names the unknown {column} {unknown[0]!r}"
