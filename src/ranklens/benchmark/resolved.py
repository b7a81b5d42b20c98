"""The plan that a Benchmark was read under, with every flag and keyword folded in."""

from pathlib import PurePath

from ranklens.benchmark.metrics import Metric
from ranklens.benchmark.scores import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.plan import MetricPlan
from ranklens.plan.writing import Document, fixed_folder, named_files, with_files_renamed
from ranklens.text.labels import public_names


def stated_plan(bench: Benchmark | Votes) -> Document:
    """What the user stated, with each metric by its own name.

    A default is left out, since stating one can switch off the question that guards it.
    """
    stated = bench.plan.model_dump(
        mode="json",
        exclude_unset=True,
        exclude_none=True,
        # The number of threads changes no result.
        exclude={"version": True, "audit": {"jobs"}},
    )
    if isinstance(bench, Benchmark):
        # Each metric gets its own direction.
        stated.get("data", {}).pop("better", None)
        stated["metrics"] = {metric.name: _settings_of(metric) for metric in bench.specs}
    in_order = {name: stated[name] for name in type(bench.plan).model_fields if stated.get(name)}
    return {"schema": bench.plan.version} | in_order


def resolved_plan(bench: Benchmark | Votes) -> Document:
    """The stated plan without the folders of absolute paths, which may name their owner."""
    document = stated_plan(bench)
    patterns = named_files(document)
    names = public_names(map(_first_match, patterns))

    def public(pattern: str) -> str:
        if not PurePath(pattern).is_absolute():
            return pattern
        start = _first_match(pattern)
        return PurePath(names[start], PurePath(pattern).relative_to(start)).as_posix()

    return with_files_renamed(document, public)


def _first_match(pattern: str) -> str:
    """A pattern up to its first wildcard's file or folder. No less of it would match the same."""
    folder, rest = fixed_folder(pattern)
    return str(folder.joinpath(*rest.parts[:1]))


def _settings_of(metric: Metric) -> Document:
    settings = {key: getattr(metric, key) for key in MetricPlan.model_fields}
    if metric.side:
        del settings["better"]
    return MetricPlan.model_construct(**settings).model_dump(mode="json", exclude_defaults=True)
