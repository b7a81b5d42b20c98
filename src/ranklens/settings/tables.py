"""The keys of the plan's tables: for each its type, default, flag, help and hint in `init`."""

from functools import partial
from typing import Annotated, Literal

from ranklens.settings import kinds, parsing
from ranklens.settings.annotations import BOTH_KINDS, Flag, Hint, PlanKeys, Valid
from ranklens.settings.kinds import Number, Switch, Text, Texts, Whole

# The groups of `--help`. Settings of the first three shape the data as it is read.
GROUPS = ("Table", "Metrics", "Votes", "Recipe", "Claim", "Audit")
READING_GROUPS = GROUPS[:3]
table, metric, recipe, audit = (partial(Flag, x) for x in ("Table", "Metrics", "Recipe", "Audit"))
votes = partial(Flag, "Votes", studies=("votes",))
claim = partial(Flag, "Claim", studies=BOTH_KINDS)


class DataKeys(PlanKeys):
    files: Annotated[
        Texts, table("Result files, - for standard input, or one plan.toml.", studies=BOTH_KINDS)
    ] = ()
    method: Annotated[Texts, table("Column of methods, or one part of their key.")] = ()
    scenario: Annotated[Texts, table("Column of scenarios.")] = ()
    replicate: Annotated[Texts, table("Column of replicates.")] = ()
    replicate_rows: Annotated[Switch, table("Repeated keys are unpaired replicates.")] = False
    latest: Annotated[Switch, table("Of a harness's repeated runs, keep the last.")] = False
    filters: Annotated[
        Texts, table("The harness's filter, for tasks with several.", name="--filter")
    ] = ()
    wide: Annotated[
        Literal["methods", "scenarios", "replicates", "metrics"] | None,
        table("What the value columns are:"),
    ] = None
    metric_column: Annotated[Text | None, table("Column that names each row's metric.")] = None
    value_column: Annotated[Text | None, table("Column that holds each row's value.")] = None
    split: Annotated[str | None, table("Keys in column names, as in {metric}_{scenario}.")] = None
    columns: Annotated[Texts, table("The result columns: a name, a glob or FIRST..LAST.")] = ()
    pairs: Annotated[
        Literal["mean", "first", "second"] | None, table("What 94.2/92.3 counts as:")
    ] = None
    percent: Annotated[
        Literal["mixed", "all"] | None,
        table("Which shares are percents: all, or mixed (those above 1)."),
    ] = None
    se: Annotated[Text | None, table("Column of reported errors, or a pattern: {}_err.")] = None
    spread: Annotated[Literal["se", "sd", "ci95"] | None, table("What those and a ± are:")] = None
    runs: Annotated[
        kinds.CountOrName | None,
        table("The runs behind an sd: a number or a column.", parse=parsing.count_or_name),
    ] = None
    items: Annotated[
        kinds.CountOrName | None,
        table("Test items behind a share: a number or a column.", parse=parsing.count_or_name),
    ] = None
    where: Annotated[
        Texts, table("Keep rows that pass, as in n<100.", studies=BOTH_KINDS, adds=True)
    ] = ()
    ignore_columns: Annotated[
        Texts, table("Leave a column out.", studies=BOTH_KINDS, name="--ignore-column", adds=True)
    ] = ()
    exclude_methods: Annotated[
        Texts, table("Do not rank it.", studies=BOTH_KINDS, name="--exclude-method", adds=True)
    ] = ()
    min_results: Annotated[
        kinds.NotNegative | None,
        table(
            "Set aside methods with fewer results. Below 1, a share of the most.",
            studies=BOTH_KINDS,
        ),
    ] = None
    keep: Annotated[
        Texts, table("A label that is a result, however it looks.", studies=BOTH_KINDS, adds=True)
    ] = ()
    failed_text: Annotated[Texts, table("A word that marks a failed run.", adds=True)] = ()
    failed_where: Annotated[
        Texts, table("Rows of failed runs, as in status!=ok.", adds=True), Hint(["status!=ok"])
    ] = ()
    traits: Annotated[Text | None, table("A side table with one row per scenario.")] = None
    traits_on: Annotated[
        dict[str, str], table("Its join: COLUMN=SIDE_COLUMN.", parse=parsing.traits_on)
    ] = {}
    encoding: Annotated[str | None, table("Text encoding, if not UTF-8.", studies=BOTH_KINDS)] = (
        None
    )
    decimal: Annotated[
        Literal[".", ","] | None, table("Decimal mark: point or comma.", studies=BOTH_KINDS)
    ] = None
    sheet: Annotated[Text | None, table("The sheet of a workbook.", studies=BOTH_KINDS)] = None
    sides: Annotated[Texts, votes("A column of methods. Give it twice.")] = ()
    outcome: Annotated[
        Texts, votes("Who won, or the first side's share. Twice, the two sides' scores.")
    ] = ()
    counts: Annotated[Text | None, votes("Column of how many votes a row is.")] = None
    vote_weights: Annotated[Text | None, votes("Column of how much a vote matters.")] = None
    better: Annotated[
        Literal["lower", "higher"] | None, metric("For metrics without a card:", studies=BOTH_KINDS)
    ] = None
    references: Annotated[
        Texts,
        metric("A method to scale by, or to rate 1000.", studies=BOTH_KINDS, name="--reference"),
    ] = ()
    groups: Annotated[
        dict[Text, Texts] | Texts,
        Valid(union_mode="left_to_right"),
        recipe(
            "Average within groups first: a TRAIT, or NAME=GLOB.",
            studies=BOTH_KINDS,
            parse=parsing.groups,
        ),
        Hint("TRAIT", 'to average within groups; or { NAME = "GLOB" }', studies=("table",)),
        Hint(["COLUMN"], "within whose values the methods are rated again", studies=("votes",)),
    ] = ()
    clusters: Annotated[
        Text | Texts | None,
        recipe(
            "A column whose scenarios or votes are sampled together, or none.",
            studies=BOTH_KINDS,
            parse=parsing.one_or_several,
        ),
        Hint("COLUMN"),
    ] = None
    resample: Annotated[
        Literal["scenarios", "replicates"],
        audit("The sample: scenarios (default) or replicates."),
        Hint(remark='or "replicates", if the scenarios are a fixed design'),
    ] = "scenarios"
    dependence: Annotated[
        Literal["independent", "shared", "folds"] | None,
        audit("Replicates are independent, shared or folds (all that may apply)."),
        Hint("independent", 'of the replicates; or "shared" or "folds"'),
    ] = None
    test_share: Annotated[
        kinds.Share | None, audit("Share of the data that one fold tests on.")
    ] = None


class MetricKeys(PlanKeys):
    better: Annotated[
        kinds.Direction | None,
        Hint("lower", 'REQUIRED: "lower", "higher", or a target such as 0.95'),
    ] = None
    at_most: Number | None = None
    at_least: Number | None = None
    group: Text | None = None
    anchors: Annotated[
        kinds.Anchors | None,
        metric("NAME=LOW:HIGH, each a number, a column or a method.", parse=parsing.anchors),
        Hint([0, 1], "a low and high that no rival moves: numbers, columns or methods"),
    ] = None
    scale: kinds.Scale | None = None
    clip: Annotated[
        Switch, metric("Clip this metric to its scaling range.", parse=parsing.clip)
    ] = False
    penalty: Annotated[
        kinds.Penalty | None,
        metric("What a failed run counts as: NAME=VALUE or NAME=COLUMN.", parse=parsing.penalty),
        Hint(0, "what a failed run counts as: a number or a column"),
    ] = None
    failed: Annotated[
        kinds.Numbers, metric("A value that marks a failure: NAME=VALUE.", parse=parsing.failed)
    ] = ()


class RecipeKeys(PlanKeys):
    missing: Annotated[kinds.Missing, recipe("What a failed run counts as:")] = "worst"
    summary: Annotated[kinds.Summary, recipe("From replicates to a cell:")] = "mean"
    scale: Annotated[kinds.Scale, recipe("How metrics are made comparable:")] = "declared"
    metric_weights: Annotated[Text, recipe("A set in the plan, a file, or:")] = ""
    combine: Annotated[kinds.Combine, recipe("How metrics are combined:")] = "weighted_sum"
    scenario_weights: Annotated[Text, recipe("A set in the plan, a column, a file, or:")] = ""
    pool: Annotated[kinds.Pool, recipe("How scenarios are pooled:")] = "mean"
    ties: Annotated[kinds.Ties, recipe("Ranks of tied methods:")] = "average"
    fallback: Annotated[
        Text | None, recipe("The method whose result a failed run takes."), Hint("METHOD")
    ] = None
    shift: Annotated[
        kinds.NotNegative | None, recipe("The shift of the shifted geometric mean."), Hint(1)
    ] = None
    control: Annotated[
        Texts, votes("Column of a number that favours the first side."), Hint(["COLUMN"])
    ] = ()
    side_advantage: Annotated[
        Switch | None,
        votes("Whether the first side has an advantage of its own.", negatable=True),
        Hint(True),
    ] = None


class ClaimKeys(PlanKeys):
    method: Annotated[
        Text | None,
        claim("The method that the claim is about (the winner).", keyword="claim"),
        Hint("NAME"),
    ] = None
    beats: Annotated[Texts, claim("A rival that it beats (all)."), Hint(["RIVAL"])] = ()
    within: Annotated[kinds.Count | None, claim("The rank that it keeps (its present one).")] = None


class CheckKeys(PlanKeys):
    min_tilt: Annotated[
        Number, Valid(ge=1), audit("Least tilt of the weights that passes."), Hint()
    ] = 1.5
    level: Annotated[kinds.Confidence, audit("Confidence level.", studies=BOTH_KINDS), Hint()] = (
        0.95
    )
    equivalence: Annotated[
        kinds.NotNegative, audit("Largest difference that ties.", studies=BOTH_KINDS)
    ] = 0.0
    require: Annotated[
        Texts | None,
        audit("A check that must hold (all).", studies=BOTH_KINDS, parse=parsing.comma_separated),
        Hint(["weights", "failures"], "for `ranklens check`; by default, all", studies=("table",)),
        Hint(["vote_noise"], "for `ranklens check`; by default, all", studies=("votes",)),
    ] = None


class AuditKeys(PlanKeys):
    only: Annotated[
        Texts, audit("Run only this section.", studies=BOTH_KINDS, parse=parsing.comma_separated)
    ] = ()
    top: Annotated[
        Whole, Valid(ge=2), audit("Leaders in pairwise listings.", studies=BOTH_KINDS)
    ] = 30
    resamples: Annotated[Whole, Valid(ge=20), audit("Random draws.")] = 1000
    seed: Annotated[Whole, Valid(ge=0), audit("Seed of those draws.")] = 0
    full: Annotated[
        Switch, audit("Cut no analysis down, however long it takes.", studies=BOTH_KINDS)
    ] = False
    jobs: Annotated[kinds.Count | None, audit("Threads (all cores).", studies=BOTH_KINDS)] = None


# Two flags are no table's key. One selects whole tables, and no plan may hold the other.
METRICS = metric(
    "NAME; NAME=lower, higher or a target; NAME<=X or NAME>=X.",
    name="--metric",
    parse=parsing.metrics,
)
SCHEDULER = audit("Address of a Dask scheduler.")
