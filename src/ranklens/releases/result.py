"""What changed between two releases of a board."""

from typing import Annotated, Literal

import polars as pl
from pydantic import Field

from ranklens.records.base import Names, Record, Result
from ranklens.records.columns import Columns
from ranklens.results.audit import InputFile
from ranklens.sections.ranking.result import Better

Step = Literal[
    "old", "methods_left", "scenarios_left", "revised", "recipe", "scenarios_came", "methods_came"
]
Gate = Literal["worse", "winner", "revised"]

# A change below this share of a value is none: files are often saved again with fewer digits.
ROUNDING = 1e-6

REVISED = Columns(method=str, scenario=str, metric=str, old=float, new=float, improved=bool)
FAILED_RUNS = Columns(
    method=str,
    scenario=str,
    metric=str,
    old_failed=int,
    old_runs=int,
    new_failed=int,
    new_runs=int,
    newly_failed=int,
)
REVISED_VOTES = Columns(method=str, rival=str, old=float, new=float)
RENAMED = Columns(old=str, new=str)
MOVES = Columns(
    method=str,
    old_rank=float,
    new_rank=float,
    old_among_shared=float,
    new_among_shared=float,
    old_score=float,
    new_score=float,
)
STEPS = Columns(step=str, winners=list[str], lead=float, change=float, merged=list[str])
PARTS = Columns(step=str, method=str, scenario=str, change=float)
WORSE = Columns(
    method=str, scenario=str, metric=str, reason=str, old=float, new=float, p_value=float
)
NOISE = Columns(check=str, outcome=str, p_value=float)


class Turnover(Record):
    """The labels that only the new release has, and those that only the old one has."""

    came: Names = ()
    left: Names = ()

    @property
    def changed(self) -> bool:
        return bool(self.came or self.left)


class ReleaseRead(Record):
    """One of the two inputs, and who is first on its own board."""

    size: str
    n_scenarios: int
    n_metrics: int
    winners: Names
    better: Better
    # The methods whose scores may count what was filled in for failed runs.
    with_failed_runs: Names = ()
    reading: Names
    recipe_words: Names
    inputs: tuple[InputFile, ...]


class DiffRecord(Result):
    """What changed between two releases, and why the order did.

    Attributes
    ----------
    headline : str
        The answer, in at most 60 words.
    passed : bool
        Whether none of the conditions in `fail_on` is met. `failed_on` has those that are.
    ranked : bool
        False if a default would decide a release's winner, and `fail_on` does not need one. There
        are then no winners, ranks, scores or leads, and the question is among the findings.
    subject : str or None
        The method that a stated claim names. No other counts for the gate `worse`.
    methods, scenarios, metrics : Turnover
        Which `came` and which `left`.
    renamed : polars.DataFrame
        A method that left (`old`) and one that came (`new`) with the same results.
    revised : polars.DataFrame
        The results that changed, appeared or vanished, or that rest on other runs, largest first.
    failed_runs : polars.DataFrame
        The shared cells that have failed runs, or no runs, in either release.
    filled : bool
        Whether `revised` and `worse` count failed runs as a stated penalty or fallback.
    revised_votes : polars.DataFrame
        For votes instead: each `method`'s wins against a `rival`, where they changed.
    moves : polars.DataFrame
        Each method's ranks among all methods and among the shared ones, and its scores.
    pair : tuple of str
        The two methods whose lead is followed. It is empty if only one is shared.
    steps : polars.DataFrame
        From the old board to the new: the `winners` among the shared methods, the `lead` of the
        first of the pair, and its `change`, which is null where the units change. `merged` has
        the steps before it that could not be ranked.
    parts : polars.DataFrame
        Under a mean, each step's change by scenario, and for `revised` also by method.
    worse : polars.DataFrame
        The evidence that a method got worse. The `reason` is "lost" for a result that is gone,
        "overall" for the test over all scenarios, "cell" for the test of one result, "slower" for
        the medians of timings from one sitting, and "untested" for a worse result whose noise
        nothing shows. For "failed", `old` and `new` are the shares of runs that failed.
    noise : polars.DataFrame
        The audit's checks of noise on the new board.
    """

    version: Literal[1] = Field(default=1, alias="schema")
    kind: Literal["diff"] = "diff"
    title: str | None = None
    headline: str = ""
    passed: bool = True
    fail_on: tuple[Gate, ...] = ()
    failed_on: tuple[Gate, ...] = ()
    ranked: bool = True
    subject: str | None = None
    old: ReleaseRead
    new: ReleaseRead
    methods: Turnover
    scenarios: Turnover = Turnover()
    metrics: Turnover = Turnover()
    renamed: Annotated[pl.DataFrame, RENAMED] = RENAMED.empty_by_default()
    revised: Annotated[pl.DataFrame, REVISED] = REVISED.empty_by_default()
    failed_runs: Annotated[pl.DataFrame, FAILED_RUNS] = FAILED_RUNS.empty_by_default()
    filled: bool = False
    revised_votes: Annotated[pl.DataFrame, REVISED_VOTES] = REVISED_VOTES.empty_by_default()
    moves: Annotated[pl.DataFrame, MOVES]
    pair: Names
    steps: Annotated[pl.DataFrame, STEPS]
    parts: Annotated[pl.DataFrame, PARTS] = PARTS.empty_by_default()
    worse: Annotated[pl.DataFrame, WORSE] = WORSE.empty_by_default()
    noise: Annotated[pl.DataFrame, NOISE] = NOISE.empty_by_default()

    @property
    def winner_changed(self) -> bool:
        return {*self.old.winners} != {*self.new.winners}

    @property
    def newly_failed(self) -> pl.DataFrame:
        """The cells with new failures that still have a result. The others are among `worse`."""
        has_result = pl.col("new_failed") < pl.col("new_runs")
        return self.failed_runs.filter(pl.col("newly_failed") > 0, has_result)

    def has_gaps(self, method: str, scenario: str | None, metric: str | None) -> list[bool]:
        """In the old release and in the new, whether a run failed or there is none. None is any."""
        labels = {"method": method, "scenario": scenario, "metric": metric}
        cells = self.failed_runs.filter(**{key: x for key, x in labels.items() if x is not None})
        return [
            ((cells[f"{side}_failed"] > 0) | (cells[f"{side}_runs"] == 0)).any()
            for side in ("old", "new")
        ]

    @property
    def has_ranks(self) -> bool:
        return self.ranked and len(self.moves) > 1

    @property
    def has_several_scenarios(self) -> bool:
        return max(self.old.n_scenarios, self.new.n_scenarios) > 1

    @property
    def has_several_metrics(self) -> bool:
        return max(self.old.n_metrics, self.new.n_metrics) > 1
