"""The Benchmark: every run of every method, checked once."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranklens.benchmark.failed import leave_out_absent, mark_failures
from ranklens.benchmark.metrics import Metric, describe_metrics
from ranklens.benchmark.named_values import Named, anchor_values, penalty_values
from ranklens.benchmark.precision import Reported, precision_of
from ranklens.benchmark.ranges import check_against_cards
from ranklens.benchmark.selection import (
    method_rows,
    result_counts,
    usable_scenarios,
    with_too_few_results,
)
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, info
from ranklens.plan import Plan, with_settings
from ranklens.text import phrases
from ranklens.text.mentions import setting

# The Benchmark's arrays that are laid out like `runs`, and are None if they would be all NaN.
PRECISION_FIELDS = ("errors", "error_df", "small_sample_errors", "items", "right_items")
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
class Sittings:
    """The files of a timing tool behind one result. Each was written in one sitting."""

    count: int
    median: float
    # The median time over that of the fastest run, which a busy machine raises. The largest of all.
    scatter: float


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
    # For a trait that holds a harness's groups, the trait that weights the scenarios within them.
    group_weights: Mapping[str, str] = field(default_factory=dict)
    # Whether the harness also scores its groups of tasks, which are the trait `group`.
    scores_groups: bool = False
    # Whether each scenario has one unit for all methods, as a harness's task does.
    units_by_scenario: bool = False
    # Each scenario's labels of paired runs, if a position means another label in each.
    run_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # Set for a log of items, whose reader puts the task before each id to keep the tasks apart.
    prefixed_items: bool = False
    # For timings, by method, scenario and metric.
    sittings: Mapping[tuple[str, str, str], Sittings] = field(default_factory=dict)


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
    # The test items behind each share, and how many of them it counts.
    items: Floats | None = None
    right_items: Floats | None = None
    # The label of each position on the replicate axis, with a part for each column of the key.
    # Empty if runs have no labels, or if a position means another label in each scenario.
    replicates: tuple[tuple[str, ...], ...] = ()
    # (2, scenario, metric): each metric's low and high anchor, or NaN.
    anchor_values: Floats = field(kw_only=True)
    # What each ranked run counts as if it failed, where a metric's penalty is a column.
    penalties: Floats | None = None
    # The runs (scenario, metric, replicate) of the methods that are excluded or set aside.
    unranked: Mapping[str, Floats] = field(default_factory=dict)
    # If methods were set aside or scenarios left out, the table that still has them.
    unselected: "Benchmark | None" = None

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(metric.name for metric in self.specs)

    @property
    def values(self) -> Floats:
        """The ranked methods' runs: (method, scenario, metric, replicate)."""
        return self.runs[: len(self.methods)]

    @property
    def runs_by_method(self) -> dict[str, Floats]:
        """(scenario, metric, replicate) for each method, whether it is ranked or not."""
        return dict(zip(self.methods, self.values, strict=True)) | dict(self.unranked)

    @cached_property
    def n_replicates(self) -> int:
        """The most runs in any cell."""
        return int(self.recorded[: len(self.methods)].sum(-1).max())

    @cached_property
    def failed_runs(self) -> Ints:
        """Runs that failed on some metric, by method and scenario. A cell short of rows is one."""
        recorded = self.recorded[: len(self.methods)]
        measured = np.asarray(~np.isnan(self.values).all(axis=(0, 3)))
        failed = (recorded & np.isnan(self.values) & measured[:, :, None]).any(2).sum(-1)
        needed = [2 if metric.statistic == "sd" else 1 for metric in self.specs]
        return np.asarray(np.maximum(failed, ((recorded.sum(-1) < needed) & measured).any(-1)))

    def run_label(self, scenario: int, position: int) -> str | None:
        """A paired run's label, or its number if it has none. None for a scenario's only run."""
        name = self.scenarios[scenario]
        if own := self.source.run_labels.get(name):
            label = own[position]
        elif self.replicates:
            label = " / ".join(self.replicates[position])
        else:
            return str(position + 1) if self.runs.shape[-1] > 1 else None
        return label.removeprefix(f"{name} ") if self.source.prefixed_items else label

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
        excluded, fewest = plan.data.exclude_methods, 2
        if plan.origin.is_release:
            excluded, fewest = tuple(name for name in excluded if name in methods), 1
        ranked, rows, references = method_rows(methods, excluded, plan.data.references, fewest)
        marked = mark_failures(runs, specs, methods, scenarios, marked)
        unranked = {name: runs[methods.index(name)].copy() for name in excluded}
        if rows != list(range(len(methods))):
            runs, recorded, marked = runs[rows], recorded[rows], marked[rows]
        labels = [methods[row] for row in rows]
        reported = (reported or Reported()).of_methods(rows)
        findings = check_against_cards(
            runs,
            reported.errors,
            unranked.values(),
            specs,
            labels,
            scenarios,
            plan,
            by_scenario=source.units_by_scenario,
        )
        if paired:
            findings += leave_out_absent(runs[:ranked], recorded[:ranked], marked[:ranked], specs)
        precision, noted = precision_of(runs, reported, specs, plan.data)
        findings += noted
        if excluded:
            message = f"Not ranked, as asked: {phrases.listing(excluded, 8)}."
            findings.append(info("methods_excluded", message))
        runs.flags.writeable = recorded.flags.writeable = False
        table = cls(
            methods=tuple(labels[:ranked]),
            scenarios=tuple(scenarios),
            specs=specs,
            runs=runs,
            recorded=recorded,
            paired=paired,
            reference_rows=references,
            traits=traits or {},
            plan=plan,
            errors=precision.errors,
            error_df=precision.df,
            small_sample_errors=precision.small_sample_errors,
            items=precision.items,
            right_items=precision.right_items,
            replicates=replicates,
            anchor_values=np.full((2, len(scenarios), len(specs)), np.nan),
            penalties=None if penalties is None else penalties[rows[:ranked]],
            unranked=unranked,
            source=replace(source, findings=(*source.findings, *findings)),
        )
        return table.selected_by(plan)

    def selected_by(self, plan: Plan) -> "Benchmark":
        """Under this plan, whose `min_results` and `missing` decide what is left out."""
        table = self.unselected or self
        counts = result_counts(table.values)
        too_few, findings = with_too_few_results(table.methods, counts, plan.data.min_results)
        bench = table._setting_aside(too_few) if too_few else table
        usable, noted = usable_scenarios(
            bench.values, bench.recorded[: len(bench.methods)], bench.scenarios, bench.specs, plan
        )
        findings += noted
        if not usable.all():
            bench = bench._of_scenarios(usable)
        named = Named(bench.scenarios, bench.runs_by_method, bench.traits)
        anchors, noted = anchor_values(named, bench.specs, bench.values)
        return replace(
            bench,
            plan=plan,
            anchor_values=anchors,
            penalties=penalty_values(named, bench.specs, bench.values, bench.penalties),
            unselected=None if bench is table else table,
            source=replace(
                self.source,
                findings=(*table.source.findings, *findings, *noted),
                left_out=table.source.left_out | ({*table.scenarios} - {*bench.scenarios}),
            ),
        )

    def _with_run_arrays(self, change: Callable[[Any], Any]) -> "Benchmark":
        """With this change to every array that is laid out like `runs`."""
        changed: dict[str, Any] = {}
        for name in ("runs", "recorded", *PRECISION_FIELDS):
            if (array := getattr(self, name)) is not None:
                changed[name] = change(array)
                changed[name].flags.writeable = False
                if name in PRECISION_FIELDS and np.isnan(changed[name]).all():
                    changed[name] = None
        return replace(self, **changed)

    def _setting_aside(self, names: Sequence[str]) -> "Benchmark":
        labels = self.methods
        ranked = [row for row, label in enumerate(labels) if label not in names]
        rows = ranked + [row for row in self.reference_rows if row not in ranked]
        return replace(
            self._with_run_arrays(lambda array: array[rows]),
            methods=tuple(labels[row] for row in ranked),
            reference_rows=tuple(map(rows.index, self.reference_rows)),
            penalties=None if self.penalties is None else self.penalties[ranked],
            unranked={**self.unranked, **{name: self.runs[labels.index(name)] for name in names}},
        )

    def _of_scenarios(self, kept: Bools) -> "Benchmark":
        return replace(
            self._with_run_arrays(lambda array: array[:, kept]),
            scenarios=tuple(compress(self.scenarios, kept)),
            traits={name: tuple(compress(levels, kept)) for name, levels in self.traits.items()},
            penalties=None if self.penalties is None else self.penalties[:, kept],
            unranked={name: runs[kept] for name, runs in self.unranked.items()},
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
