"""A task may be scored once for each filter, which is a way to find the answer in a response."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from ranklens.errors import Answer, InputError, Question, valid_names
from ranklens.io.formats.documents import Json
from ranklens.io.formats.harness.evaluation import NO_FILTER, Evaluation
from ranklens.io.names import listed
from ranklens.text import phrases
from ranklens.text.mentions import setting


def with_filters_chosen(
    runs: list[Evaluation], chosen: Sequence[str], metrics: Collection[str]
) -> tuple[list[Evaluation], list[Question]]:
    """Each task's chosen or only filter gives the metric. Others are named like `acc,strict`."""
    filters: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for run in runs:
        for row in run.rows:
            filters[row["task"], row["metric"]][row["filter"]] = None
    known = dict.fromkeys(name for names in filters.values() for name in names)
    for name in chosen:
        if name not in known:
            raise InputError(
                f"{setting('filters')}: no task has {name!r}. {valid_names(name, known)}"
            )
    usual = {
        key: next((name for name in (*chosen, NO_FILTER) if name in names), None)
        if len(names) > 1
        else next(iter(names))
        for key, names in filters.items()
    }

    def is_kept(row: Json) -> bool:
        applied = usual[row["task"], row["metric"]]
        return applied not in chosen or row["filter"] == applied

    def named(row: Json) -> Json:
        is_usual = row["filter"] == usual[row["task"], row["metric"]]
        return row if is_usual else row | {"metric": f"{row['metric']},{row['filter']}"}

    undecided: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for (task, metric), names in filters.items():
        if metric in metrics and usual[task, metric] is None:
            undecided[tuple(names)][task] = None
    questions = [
        Question(
            f"Which filter counts in {phrases.listing(tasks)}? The harness gave a score for each.",
            [Answer({"filters": [*chosen, name]}, f"the scores under {name}") for name in names],
        )
        for names, tasks in undecided.items()
    ]
    runs = [replace(run, rows=[named(row) for row in run.rows if is_kept(row)]) for run in runs]
    for run in runs:
        if not run.rows:
            raise InputError(
                f"{run.file.name} has no score under {listed(chosen)}. Choose another with "
                f"{setting('filters')}, or leave the file out."
            )
    return runs, questions
