"""Rank, audit, and each analysis alone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, Unpack, get_args, overload

from ranklens import results
from ranklens.api import inputs
from ranklens.api.keywords import Location, Settings, with_keywords
from ranklens.api.saved import Audit, Ranking
from ranklens.api.sections import Sections
from ranklens.api.workers import workers_for
from ranklens.benchmark import Benchmark
from ranklens.errors import InputError, valid_names
from ranklens.inference.assumptions import Over


class Labelled(Protocol):
    """A pandas or polars frame, or an xarray array."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Readable = Location | Sequence[Location] | Labelled | Mapping[str, Any]
Data = Benchmark | Readable


@contextmanager
def _sections(
    source: Data, settings: Mapping[str, Any], *, only_ranking: bool = False
) -> Iterator[Sections]:
    bench = inputs.benchmark_of(source, settings)
    sections = Sections(bench, only_ranking=only_ranking)
    with workers_for(bench.plan):
        yield sections


@with_keywords
def read(source: Readable, **settings: Unpack[Settings]) -> Benchmark:
    """Read results into a Benchmark, which remembers its plan for `rank` and `audit`.

    Parameters
    ----------
    source : path, list of paths, frame, array or dict
        Result files or a folder of them, one plan, a pandas or polars frame, an xarray array, or a
        dict with a (runs, tasks) array for each method.
    **settings
        The plan's keys, such as `method="framework"` and `metrics={"acc": "higher"}`.

    Returns
    -------
    Benchmark
        Every run of every method, with its labels.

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
    return inputs.read(source, **settings)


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
    with _sections(source, settings, only_ranking=True) as sections:
        return sections.ranking()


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
    with _sections(source, settings) as sections:
        return sections.audit()


@with_keywords
def weights(source: Data, **settings: Unpack[Settings]) -> results.Weights:
    """Find the least change of scenario or metric weights that overturns the claim.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys. `top` sets how many methods get attainable ranks.

    Returns
    -------
    Weights
        The shift, the tilt and the tipping weights, with weights that prove them.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> round(rl.weights(bench).scenario.tilt, 3)
    1.333
    """
    with _sections(source, settings) as sections:
        return sections.weights


@with_keywords
def scaling(source: Data, **settings: Unpack[Settings]) -> results.Scaling | None:
    """Find the nearest value of each fixed anchor that overturns the claim.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys.

    Returns
    -------
    Scaling or None
        None unless some metric has `anchors`.

    Examples
    --------
    >>> import ranklens as rl
    >>> values = [[[1, 40]], [[3, 10]]]
    >>> bench = rl.Benchmark.from_array(values, better="lower", anchors=(0, 100))
    >>> round(rl.scaling(bench).anchors["value"][-1])
    1500
    """
    with _sections(source, settings) as sections:
        return sections.scaling


@with_keywords
def influence(source: Data, **settings: Unpack[Settings]) -> results.Influence:
    """Find the scenarios, metrics and rivals that the claim rests on.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys.

    Returns
    -------
    Influence
        Shares of the lead, and the winners without each scenario, metric or rival.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rl.influence(bench).fewest_scenarios
    ('scenario_1',)
    """
    with _sections(source, settings) as sections:
        return sections.influence


@with_keywords
def choices(source: Data, **settings: Unpack[Settings]) -> results.Choices:
    """Rank the methods under every recipe in the product of the alternatives.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys. `alternatives` lists the options to try.

    Returns
    -------
    Choices
        Each recipe's ranking, and the single changes that overturn the claim.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> found = rl.choices(bench, alternatives={"scale": [], "pool": ["worst_case"]})
    >>> found.flips.rows()
    [('pool', 'worst_case', ['B'])]
    """
    with _sections(source, settings) as sections:
        return sections.choices


@with_keywords
def failures(source: Data, **settings: Unpack[Settings]) -> results.Failures | None:
    """Show who failed where, and what each way of counting failed runs gives.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys.

    Returns
    -------
    Failures or None
        None if no run failed.

    Examples
    --------
    >>> import ranklens as rl
    >>> values = [[1, 2], [5, float("nan")], [6, 7]]
    >>> bench = rl.Benchmark.from_array(values, better="lower", methods=["A", "B", "C"])
    >>> rl.failures(bench).counts.rows()
    [('B', 'scenario_2', 1, True)]
    """
    with _sections(source, settings) as sections:
        return sections.failures


@with_keywords
def variance(source: Data, **settings: Unpack[Settings]) -> results.Variance:
    """Split the movement in rank between the analyst's choices and the data.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys. `resample` says what the data are a sample of.

    Returns
    -------
    Variance
        Each factor's share of the variance of the ranks.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rl.variance(bench).kendall_w
    0.0
    """
    with _sections(source, settings) as sections:
        return sections.variance


@with_keywords
def significance(source: Data, **settings: Unpack[Settings]) -> results.Significance | None:
    """Run the Friedman and Wilcoxon tests over the scenarios.

    Parameters
    ----------
    source : Benchmark, path, list of paths, frame or array
        The results, or a plan that names them. See `read`.
    **settings
        The plan's keys, such as `level` and `equivalence`.

    Returns
    -------
    Significance or None
        None with fewer than two scenarios in which every method has a value.

    Examples
    --------
    >>> import ranklens as rl
    >>> bench = rl.Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rl.significance(bench).pairs.select("wins", "ties", "losses").row(0)
    (1, 0, 1)
    """
    with _sections(source, settings) as sections:
        return sections.significance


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
    over : {"scenarios", "replicates"}, optional
        The one kind of noise to judge. By default both are, separately.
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
    with _sections(source, settings) as sections:
        found = sections.uncertainty if over is None else sections.rank_sets(over)
    if found is None:
        raise InputError(
            f"Uncertainty over {over} needs at least two {over} that the recipe can use."
        )
    return found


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
