"""The Benchmark: every run of every method, checked once."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranklens import phrases
from ranklens.benchmark.failed import leave_out_absent, mark_failures
from ranklens.benchmark.metrics import Metric, describe_metrics
from ranklens.benchmark.precision import Reported, precision_of
from ranklens.benchmark.ranges import check_against_cards
from ranklens.benchmark.yardsticks import Named, anchor_values, penalty_values
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, info, warning
from ranklens.mentions import setting
from ranklens.plan import Plan, with_settings

_LIMITS = {"methods": 10_000, "scenarios": 100_000, "metrics": 200, "values": 50_000_000}


def check_size(
    methods: int,
    scenarios: int,
    metrics: int,
    replicates: int,
    remedy: str = "Audit a part of it.",
    remedies: Mapping[str, str] | None = None,
) -> None:
    """Refuse a table past the limits. Call it before taking the memory.

    `remedies` has those that suit only too many "methods", "scenarios" or "metrics".
    """
    sizes = (methods, scenarios, metrics, methods * scenarios * metrics * replicates)
    for (what, limit), size in zip(_LIMITS.items(), sizes, strict=True):
        if size > limit:
            raise InputError(
                f"The table would hold {size:,} {what}, and the limit is {limit:,} ({methods:,} "
                f"methods × {scenarios:,} scenarios × {metrics:,} metrics × {replicates:,} "
                f"replicates). {(remedies or {}).get(what, remedy)}"
            )


@dataclass(frozen=True)
class Source:
    """How the table was read."""

    description: tuple[str, ...] = ()
    # The name and SHA-256 of each input.
    inputs: tuple[tuple[str, str], ...] = ()
    # Every file read, so that no output overwrites one.
    paths: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Scenarios and metrics that are in the input but not in the Benchmark. Weights may name them.
    left_out: frozenset[str] = frozenset()
    # For "method", "scenario" and "replicate", the user's names of the columns that form that key.
    keys: Mapping[str, tuple[str, ...]] = field(
        default_factory=lambda: {"method": (), "scenario": (), "replicate": ()}
    )


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """Scores by method, scenario, metric and replicate, with their labels in input order.

    Make one with `ranklens.read` or `Benchmark.from_array`.
    """

    methods: tuple[str, ...]
    scenarios: tuple[str, ...]
    specs: tuple[Metric, ...]
    # NaN is a failed run where `recorded`, and no run elsewhere. Excluded references come last.
    runs: Floats
    recorded: Bools
    # Whether a replicate's position means the same run for every method of a scenario.
    paired: bool = True
    reference_rows: tuple[int, ...] = ()
    traits: Mapping[str, tuple[str | None, ...]] = field(default_factory=dict)
    plan: Plan = field(default_factory=Plan)
    source: Source = field(default_factory=Source)
    # Standard errors, reported or from `items`, laid out like `runs`. NaN where there is none.
    errors: Floats | None = None
    # Their degrees of freedom, with NaN where the variance counts as known.
    error_df: Floats | None = None
    # The error for ten items, where a share reports an error of 0 and nothing implies a count.
    small_sample_errors: Floats | None = None
    # The label of each position on the replicate axis, with a part for each column of the key.
    # Empty if runs have no labels, or if a position means another label in each scenario.
    replicates: tuple[tuple[str, ...], ...] = ()
    # (2, scenario, metric): each metric's low and high anchor, or NaN.
    anchor_values: Floats = field(kw_only=True)
    # What each ranked run counts as if it failed, where a metric's penalty is a column.
    penalties: Floats | None = None
    # The runs (scenario, metric, replicate) of the methods that are excluded.
    unranked: Mapping[str, Floats] = field(default_factory=dict)

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(metric.name for metric in self.specs)

    @property
    def values(self) -> Floats:
        """The ranked methods' runs: (method, scenario, metric, replicate)."""
        return self.runs[: len(self.methods)]

    @cached_property
    def n_replicates(self) -> int:
        """The most runs in any cell."""
        return int(self.recorded[: len(self.methods)].sum(-1).max())

    @cached_property
    def replicate_units(self) -> Bools:
        """What is resampled: (scenario, method, replicate). One method stands for all if paired."""
        units = np.asarray(self.recorded.any(2)).swapaxes(0, 1)
        return np.asarray(units.any(1, keepdims=True) if self.paired else units)

    @cached_property
    def failed_runs(self) -> Ints:
        """Runs that failed on some metric, by method and scenario. A cell short of rows is one."""
        recorded = self.recorded[: len(self.methods)]
        measured = np.asarray(~np.isnan(self.values).all(axis=(0, 3)))
        failed = (recorded & np.isnan(self.values) & measured[:, :, None]).any(2).sum(-1)
        needed = [2 if metric.statistic == "sd" else 1 for metric in self.specs]
        return np.asarray(np.maximum(failed, ((recorded.sum(-1) < needed) & measured).any(-1)))

    @property
    def size(self) -> str:
        """In words, such as `2 methods × 3 scenarios × 1 metric × 1 replicate`."""
        sizes = (*self.values.shape[:3], self.n_replicates)
        nouns = ("method", "scenario", "metric", "replicate")
        return " × ".join(map(phrases.count, sizes, nouns))

    def __repr__(self) -> str:
        return f"Benchmark({self.size})"

    @classmethod
    def from_array(
        cls,
        values: ArrayLike,
        *,
        better: str | float | Sequence[str | float] | None = None,
        methods: Sequence[str] | None = None,
        scenarios: Sequence[str] | None = None,
        metrics: Sequence[str] | Mapping[str, Any] | None = None,
        traits: Mapping[str, Sequence[object]] | None = None,
        paired: bool = True,
        errors: ArrayLike | None = None,
        **settings: Any,
    ) -> "Benchmark":
        """From an array with axes method, scenario[, metric[, replicate]]. NaN is a failed run.

        `better` is one direction or target, or one per metric. `traits` has a value per scenario.
        `errors` holds reported standard errors in the shape of `values`, NaN where there is none.
        Other keywords are the plan's, such as `anchors={"error": (0, 1)}`. `items` is a number or
        the name of a trait, and so is `runs`, the runs behind each error.
        """
        runs: Any = _numbers("values", values)
        reported = None if errors is None else _standard_errors(errors, runs.shape)
        if not 2 <= runs.ndim <= 4 or runs.size == 0:
            raise InputError(
                f"`values` has shape {runs.shape}. Give the axes method, scenario[, metric"
                "[, replicate]], none of them empty."
            )
        runs = runs.reshape(runs.shape + (1,) * (4 - runs.ndim))
        check_size(*runs.shape)
        names = _labels("metric", metrics, runs.shape[2])
        stated = list(metrics.values()) if isinstance(metrics, Mapping) else [None] * len(names)
        entries = [dict(e) if isinstance(e, Mapping) else {"better": e} for e in stated]
        if isinstance(better, str):
            settings["better"] = better
        elif better is not None:
            each = [better] * len(names) if isinstance(better, int | float) else list(better)
            if len(each) != len(names):
                raise InputError(f"`better` has {len(each)} entries for {len(names)} metrics.")
            entries = [entry | {"better": one} for entry, one in zip(entries, each, strict=True)]
        plan = with_settings(Plan(), settings | {"metrics": dict(zip(names, entries, strict=True))})
        for name, levels in (traits or {}).items():
            if len(levels) != runs.shape[1]:
                raise InputError(f"Trait {name!r} needs one value for each scenario.")
        described = {name: tuple(map(_level, levels)) for name, levels in (traits or {}).items()}
        return cls.build(
            runs,
            np.ones(runs.shape, dtype=bool),
            _labels("method", methods, runs.shape[0]),
            _labels("scenario", scenarios, runs.shape[1]),
            names,
            plan,
            paired=paired,
            traits=described,
            reported=Reported(
                None if reported is None else reported.reshape(runs.shape),
                runs=_counts("runs", plan.data.runs, described, runs.shape),
                items=_counts("items", plan.data.items, described, runs.shape),
            ),
        )

    @classmethod
    def build(
        cls,
        runs: Floats,
        recorded: Bools,
        methods: Sequence[str],
        scenarios: Sequence[str],
        metrics: Sequence[str],
        plan: Plan,
        *,
        paired: bool = True,
        traits: Mapping[str, tuple[str | None, ...]] | None = None,
        source: Source | None = None,
        reported: Reported | None = None,
        replicates: tuple[tuple[str, ...], ...] = (),
        directions: Mapping[str, str] | None = None,
        marked: Bools | None = None,
        penalties: Floats | None = None,
    ) -> "Benchmark":
        """Apply the plan to a reader's arrays, which this takes over.

        It settles directions, marks failed values, excludes methods, and leaves out scenarios
        that compare nothing. `directions` are those that the files themselves state.
        `marked` and `penalties` are shaped like `runs`: the runs that a word or a condition marks
        as failed, and the values of a column of penalties.
        """
        specs = describe_metrics(metrics, plan, directions)
        source = source or Source()
        ranked, rows, references = _rows(methods, plan)
        marked = mark_failures(runs, specs, methods, scenarios, marked)
        unranked = {name: runs[methods.index(name)] for name in plan.data.exclude_methods}
        if rows != list(range(len(methods))):
            runs, recorded, marked = runs[rows], recorded[rows], marked[rows]
        labels = [methods[row] for row in rows]
        reported = (reported or Reported()).part(rows, np.ones(len(scenarios), dtype=bool))
        findings = check_against_cards(runs, reported.errors, specs, labels, scenarios, plan)
        usable, noted = _usable_scenarios(runs[:ranked], recorded[:ranked], scenarios, specs)
        findings += noted
        if paired:
            findings += leave_out_absent(runs[:ranked], recorded[:ranked], marked[:ranked], specs)
        if not usable.all():
            runs, recorded = runs[:, usable], recorded[:, usable]
            reported = reported.part(range(len(rows)), usable)
        precision = precision_of(runs, reported, specs, plan.data)
        findings += precision.findings
        if plan.data.exclude_methods:
            excluded = phrases.listing(plan.data.exclude_methods, 8)
            findings.append(info("methods_excluded", f"Not ranked, as asked: {excluded}."))
        runs.flags.writeable = recorded.flags.writeable = False
        kept = np.flatnonzero(usable).tolist()
        unranked = {name: each[usable] for name, each in unranked.items()}
        named = Named(
            scenarios=[scenarios[index] for index in kept],
            runs=dict(zip(labels, runs, strict=True)) | unranked,
            traits={name: [levels[i] for i in kept] for name, levels in (traits or {}).items()},
        )
        anchors, noted = anchor_values(named, specs, runs[:ranked])
        findings += noted
        by_run = None if penalties is None else penalties[rows[:ranked]][:, usable]
        return cls(
            methods=tuple(labels[:ranked]),
            scenarios=tuple(named.scenarios),
            specs=specs,
            runs=runs,
            recorded=recorded,
            paired=paired,
            reference_rows=references,
            traits={name: tuple(levels) for name, levels in named.traits.items()},
            plan=plan,
            errors=precision.errors,
            error_df=precision.df,
            small_sample_errors=precision.small_sample_errors,
            replicates=replicates,
            anchor_values=anchors,
            penalties=penalty_values(named, specs, runs[:ranked], by_run),
            unranked=unranked,
            source=replace(
                source,
                findings=(*source.findings, *findings),
                left_out=source.left_out | {scenarios[i] for i in np.flatnonzero(~usable).tolist()},
            ),
        )


def _numbers(name: str, given: ArrayLike) -> Floats:
    try:
        return np.asarray(np.ma.filled(np.ma.array(given, dtype=float, copy=True), np.nan))
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` must be a rectangular array of numbers: {error}") from None


def _standard_errors(given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    errors = _numbers("errors", given)
    if errors.shape != shape:
        raise InputError(f"`errors` has shape {errors.shape}. Give it that of `values`, {shape}.")
    if (errors < 0).any() or np.isinf(errors).any():
        raise InputError("`errors` must be finite and 0 or more. Use NaN where there is none.")
    return errors


def _counts(
    name: str,
    stated: int | str | None,
    traits: Mapping[str, Sequence[str | None]],
    shape: tuple[int, ...],
) -> Floats | None:
    """A setting that is a number or a trait, laid out like the runs."""
    if not isinstance(stated, str):
        return None if stated is None else np.full(shape, float(stated))
    if stated not in traits:
        known = valid_names(stated, traits)
        raise InputError(f"{setting(name)}: no trait is called {stated!r}. {known}")
    counts = _numbers(f"traits[{stated!r}]", [level or "nan" for level in traits[stated]])
    if (counts < 1).any() or np.isinf(counts).any():
        raise InputError(f"{setting(name)}: each value of trait {stated!r} must be 1 or more.")
    return np.broadcast_to(counts[:, None, None], shape)


def _level(value: object) -> str | None:
    """A trait's level, or None if it is missing in the way of Python, NumPy or pandas."""
    text = str(value)
    is_missing = not isinstance(value, str) and text in ("None", "nan", "NaN", "<NA>", "NaT", "--")
    return None if is_missing else text


def _labels(noun: str, given: Any, size: int) -> tuple[str, ...]:
    if given is None:
        return tuple(f"{noun}_{index + 1}" for index in range(size))
    labels = (given,) if isinstance(given, str) else tuple(map(str, given))
    if len(labels) != size:
        raise InputError(f"`{noun}s` has {len(labels)} labels, but that axis has length {size}.")
    if repeated := [label for label, times in Counter(labels).items() if times > 1]:
        raise InputError(f"`{noun}s` has {repeated[0]!r} twice. Give each its own label.")
    return labels


def _rows(methods: Sequence[str], plan: Plan) -> tuple[int, list[int], tuple[int, ...]]:
    """How many methods are ranked, the rows to keep, and the references' places among those."""
    for name in ("exclude_methods", "references"):
        for label in getattr(plan.data, name):
            if label not in methods:
                known = valid_names(label, methods)
                raise InputError(f"{setting(name)}: no method is called {label!r}. {known}")
    excluded = set(plan.data.exclude_methods)
    ranked = [row for row, label in enumerate(methods) if label not in excluded]
    if len(ranked) < 2:
        found = f"only one method, {methods[ranked[0]]!r}," if ranked else "no method"
        raise InputError(
            f"There is {found} to rank. A ranking needs at least two: add the others' results, "
            f"or name the column that holds the methods with {setting('method')}."
        )
    references = [methods.index(label) for label in dict.fromkeys(plan.data.references)]
    rows = ranked + [row for row in references if methods[row] in excluded]
    return len(ranked), rows, tuple(rows.index(row) for row in references)


def _usable_scenarios(
    runs: Floats, recorded: Bools, scenarios: Sequence[str], specs: Sequence[Metric]
) -> tuple[Bools, list[Finding]]:
    measured = np.asarray(~np.isnan(runs).all(axis=(0, 3)))
    compared = np.asarray(recorded.any(axis=(2, 3))).sum(0) >= 2
    usable = compared & measured.any(1)
    if not compared.any():
        raise InputError(
            "No scenario has results for two methods, so nothing can be compared. Check that "
            f"{setting('scenario')} names a column whose labels the methods share."
        )
    for metric, anywhere in zip(specs, measured[usable].any(0), strict=True):
        if not anywhere:
            raise InputError(
                f"Metric {metric.name!r} has no value in any scenario that compares two methods. "
                f"Choose another with {setting('metrics')}."
            )
    findings = []
    for left_out, why in (
        (~compared, "fewer than two methods have rows"),
        (compared & ~usable, "no method has a value"),
    ):
        if names := [scenarios[index] for index in np.flatnonzero(left_out).tolist()]:
            how_many = phrases.count(len(names), "scenario")
            message = f"Left out {how_many} in which {why}: {phrases.listing(names)}."
            findings.append(warning("scenarios_left_out", message))
    return usable, findings
