"""Rank, audit, and each analysis alone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar, Unpack, cast, get_args, overload

from ranklens import results
from ranklens.api import inputs
from ranklens.api.analysis import Analysis
from ranklens.api.keywords import Location, Settings, with_keywords
from ranklens.api.saved import Audit, Ranking
from ranklens.api.workers import workers_for
from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.errors import InputError, valid_names
from ranklens.inference.assumptions import Over
from ranklens.sections import documentation


class Labelled(Protocol):
    """A pandas or polars frame, or an xarray array."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Readable = Location | Sequence[Location] | Labelled | Mapping[str, Any]
Data = Benchmark | Votes | Readable
Answer_co = TypeVar("Answer_co", covariant=True)
_PARAMETERS = """
Parameters
----------
source : Benchmark, path, list of paths, frame or array
    The results, or a plan that names them. See `read`.
**settings
    The plan's keys.
"""


class SectionFunction(Protocol[Answer_co]):
    def __call__(self, source: Data, **settings: Unpack[Settings]) -> Answer_co: ...


@contextmanager
def _analysis(
    source: Data, settings: Mapping[str, Any], *, only_ranking: bool = False
) -> Iterator[Analysis]:
    bench = inputs.benchmark_of(source, settings)
    analysis = Analysis(bench, only_ranking=only_ranking)
    with workers_for(bench.plan):
        yield analysis


@with_keywords
def read(source: Readable, **settings: Unpack[Settings]) -> Benchmark | Votes:
    """Read a Benchmark or Votes, which remember their plan for `rank` and `audit`.

    Parameters
    ----------
    source : path, list of paths, frame, array or dict
        Result files or a folder of them, one plan, a pandas or polars frame, an xarray array, or a
        dict with a (runs, tasks) array for each method.
    **settings
        The plan's keys, such as `method="framework"` and `metrics={"acc": "higher"}`.

    Returns
    -------
    Benchmark or Votes
        Every run of every method, or every vote, with its labels.

    Raises
    ------
    InputError
        If the input is bad, or a guess about it would decide the result. It names the remedy.

    Examples
    --------
    >>> import polars as pl
    >>> import ranklens as rl
    >>> table = pl.DataFrame({"dataset": ["small", "large"], "A": [1, 9], "B": [5, 6]})
    >>> rl.read(table, metrics={"error": "lower"})
    Benchmark(2 methods × 2 scenarios × 1 metric × 1 replicate)
    """
    return inputs.read(source, settings)


@with_keywords
def rank(source: Data, **settings: Unpack[Settings]) -> Ranking:
    """Rank the methods under one recipe.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys, such as `pool="median"` or `missing="drop"`.

    Returns
    -------
    Ranking
        The scores, the winners, and each scenario's own ranking.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rl.rank(bench).winners
    ('A',)
    >>> rl.rank(bench, scenario_weights={"scenario_1": 1, "scenario_2": 2}).winners
    ('B',)
    """
    with _analysis(source, settings, only_ranking=True) as analysis:
        return analysis.ranking()


@with_keywords
def audit(source: Data, **settings: Unpack[Settings]) -> Audit:
    """Rank the methods, and run every analysis that applies.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys, such as `pool="median"`, `min_tilt=2` or `only="weights"`.

    Returns
    -------
    Audit
        The ranking, each analysis, and a verdict with its checks.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rl.audit(bench).verdict.passed
    False
    """
    with _analysis(source, settings) as analysis:
        return analysis.audit()


def function_of(name: str) -> Callable[..., results.Result | None]:
    """The public function of a section."""

    def function(source: Data, **settings: Unpack[Settings]) -> results.Result | None:
        with _analysis(source, settings) as analysis:
            analysis.refuse_other_sections([name])
            return analysis.result(name)

    function.__name__ = function.__qualname__ = name
    function.__module__ = "ranklens"
    summary, _, rest = documentation(name).partition("\n\n")
    function.__doc__ = f"{summary}\n{_PARAMETERS}\n{rest}"
    return with_keywords(function)


@overload
def uncertainty(
    source: Data, *, over: None = None, **settings: Unpack[Settings]
) -> results.Uncertainty: ...
@overload
def uncertainty(source: Data, *, over: Over, **settings: Unpack[Settings]) -> results.RankSets: ...
@with_keywords
def uncertainty(
    source: Data, *, over: Over | None = None, **settings: Unpack[Settings]
) -> results.Uncertainty | results.RankSets:
    """Find the ranks that each method could truly hold, given the noise.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    over : {"scenarios", "replicates", "votes"}, optional
        The one kind of noise to judge. By default all that apply are, separately.
    **settings
        The plan's keys, such as `level`.

    Returns
    -------
    Uncertainty or RankSets
        The second if `over` is given.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rl.uncertainty(bench, over="scenarios").possible_winners
    ('A', 'B')
    """
    if over is not None and over not in get_args(Over):
        raise InputError(f"`over` is {over!r}. {valid_names(over, get_args(Over))}")
    from ranklens.sections.uncertainty.compute import over_units
    from ranklens.sections.uncertainty.words import of_rank_sets

    with _analysis(source, settings) as analysis:
        if over is None:
            return cast(results.Uncertainty, analysis.result("uncertainty"))
        found = over_units(analysis.study, over)
    if found is None:
        raise InputError(
            f"Uncertainty over {over} needs at least two {over} that the recipe can use."
        )
    return of_rank_sets(found, over, analysis.context)


@with_keywords
def init(
    source: Location | Sequence[Location], out: Location, **settings: Unpack[Settings]
) -> None:
    """Write a commented plan for these result files. It holds no result, and replaces no file.

    Parameters
    ----------
    source : path or list of paths
        The result files.
    out : path
        The plan to write, ending in `.toml`.
    **settings
        The plan's keys, which are written into it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import ranklens as rl
    >>> with tempfile.TemporaryDirectory() as name:
    ...     table, plan = pathlib.Path(name, "results.csv"), pathlib.Path(name, "plan.toml")
    ...     _ = table.write_text("method,dataset,rmse\\nA,x,1\\nB,x,2\\n")
    ...     rl.init(table, plan)
    ...     rl.rank(plan).winners
    ('A',)
    """
    from ranklens.report.plan_template import write_plan

    write_plan(lambda more: inputs.benchmark_of(source, {**settings, **more}), Path(out))
