"""From whatever the caller holds, and their settings, to a Benchmark and a Pipeline."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ranklens.benchmark import Benchmark
from ranklens.core.choices import CHOICES
from ranklens.core.chunks import Workers, using
from ranklens.engine import Pipeline
from ranklens.errors import InputError, setting
from ranklens.io import read_benchmark, read_weights
from ranklens.plan import READING_SETTINGS, Plan, load_plan, validated, with_settings

_CONNECT_SECONDS = 10


def demo_plan() -> Path:
    """The plan of the bundled simulation study."""
    return Path(__file__).parents[1] / "demo" / "plan.toml"


def read(source: Any, **settings: Any) -> Benchmark:
    """Read result files, a plan, a pandas or polars frame, or an xarray array.

    Keywords have the plan's names, as in `method="framework", metrics={"acc": "higher"}`. The
    Benchmark remembers its plan, which `rank` and `audit` then follow.
    """
    return _with_weight_files(_read(source, settings), settings)


def _read(source: Any, settings: dict[str, Any]) -> Benchmark:
    paths = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(paths, list | tuple) or not all(
        isinstance(path, str | os.PathLike) for path in paths
    ):
        return read_benchmark(source, with_settings(Plan(), settings))
    plans = [Path(path) for path in paths if Path(path).suffix.lower() == ".toml"]
    if not plans:
        return read_benchmark(None, with_settings(Plan(), {"files": paths, **settings}))
    if len(paths) > 1:
        raise InputError(f"Give {plans[0]} alone, and list the result files in its [data] files.")
    if settings.get("traits"):
        # A path typed beside a plan starts from here, not from the plan's folder.
        settings["traits"] = os.path.relpath(settings["traits"], plans[0].parent)
    plan = with_settings(load_plan(plans[0]), settings)
    if not plan.data.files:
        raise InputError(f'{plans[0]} names no results. Add files = ["results.csv"] under [data].')
    bench = read_benchmark(None, plan)
    return replace(
        bench, source=replace(bench.source, paths=(*bench.source.paths, str(plans[0].resolve())))
    )


def benchmark_of(source: Any, settings: Mapping[str, Any]) -> Benchmark:
    if not isinstance(source, Benchmark):
        return read(source, **settings)
    for name in READING_SETTINGS & {name for name, value in settings.items() if value is not None}:
        raise InputError(f"{setting(name)} shapes the Benchmark, so pass it where that is made.")
    return _with_weight_files(replace(source, plan=with_settings(source.plan, settings)), settings)


def _with_weight_files(bench: Benchmark, settings: Mapping[str, Any]) -> Benchmark:
    """Turn each weights option that names a file into a set of that name."""
    plan, source = bench.plan, bench.source
    recipe = {}
    for choice in ("metric_weights", "scenario_weights"):
        sets = dict(getattr(plan, choice))
        recipe[choice] = getattr(plan.recipe, choice) or next(iter(sets), "equal")
        typed = recipe[choice] if settings.get(choice) is not None else None
        for name in (recipe[choice], *(getattr(plan.alternatives, choice) or ())):
            path = Path(name) if name == typed else plan.origin.folder / name
            if name not in {*CHOICES[choice], *sets, *bench.traits} and os.path.isfile(path):  # noqa: PTH113
                values, sha256 = read_weights(path, plan)
                document = {choice: {"file": {"values": values}}}
                sets[name] = getattr(validated(document, lambda _, at=name: at), choice)["file"]  # type: ignore[misc]
                source = replace(
                    source,
                    inputs=(*source.inputs, (name, sha256)),
                    paths=(*source.paths, str(path.resolve())),
                )
        plan = plan.model_copy(update={choice: sets})
    plan = plan.model_copy(update={"recipe": plan.recipe.model_copy(update=recipe)})
    return replace(bench, plan=plan, source=source)


@contextmanager
def pipeline_of(source: Any, settings: Mapping[str, Any]) -> Iterator[Pipeline]:
    """The pipeline, in a context in which batched work goes to the workers that were asked for."""
    bench = benchmark_of(source, settings)
    pipeline, scheduler = Pipeline(bench), bench.plan.origin.scheduler
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_cluster(scheduler))
        stack.enter_context(using(Workers(bench.plan.audit.jobs, remote=bool(scheduler))))
        yield pipeline


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{setting('scheduler')} needs Dask. Install ranklens with its `dask` extra."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{setting('scheduler', address)}: no Dask scheduler answers there ({error}). "
            "Check the address, such as tcp://HOST:8786."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"{setting('scheduler', address)} has no workers. Start one."
            ) from None
        with parallel_config(backend="dask", client=client):
            yield
