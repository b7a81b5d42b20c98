"""A recipe and its options in plain words."""

from ranklens.benchmark import Metric
from ranklens.cards import find_card
from ranklens.context import Context
from ranklens.core.stages.choices import CHOICES, GROUPED, WEIGHT_CHOICES
from ranklens.core.stages.failures import POLICIES
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stages.scaling import SCALES
from ranklens.text import phrases
from ranklens.text.nouns import Nouns


def weights_in_words(choice: str, option: str) -> str:
    if option == GROUPED:
        return "equal weight for each group"
    known = CHOICES[choice].get(option)
    return known.words if known else f"the weights “{option}”"


def change_in_words(choice: str, option: str, nouns: Nouns) -> str:
    """Completes `The winner changes if ...`."""
    if choice in WEIGHT_CHOICES:
        if option == GROUPED:
            return "each group gets the same weight"
        noun = nouns.of(choice.removesuffix("_weights"))
        return f"the {noun}s get {weights_in_words(choice, option)}"
    words = CHOICES[choice][option].words
    templates = {
        "summary": f"each result is {words}",
        "scale": f"every metric is {words}",
        "combine": f"the metrics are combined by {words}",
        "pool": f"the scenarios are pooled by {words}",
    }
    return nouns.of(templates.get(choice, words))


def metric_name(metric: Metric) -> str:
    """As the user named it, unless that is an abbreviation of its card's name, such as `acc`."""
    card = find_card(metric.name) if metric.direction_from == "card" else None
    if (
        card
        and card.name != metric.name.casefold()
        and card.name.startswith(metric.name.casefold())
    ):
        return card.name.replace("_", " ")
    return "the table's values" if metric.name == "value" else phrases.short(metric.name)


def measure_name(metric: Metric) -> str:
    """What is ranked: `rmse`, `absolute bias`, or `excess of error rate over 0.05`."""
    name, target = metric_name(metric), metric.target
    if target is None:
        return name
    if metric.side:
        return (
            f"excess of {name} over {target:g}"
            if metric.side > 0
            else f"shortfall of {name} from {target:g}"
        )
    return f"distance of {name} from {target:g}" if target else f"absolute {name}"


def score_name(context: Context, pool: str | None = None) -> tuple[str, str]:
    """What the score is called, and what a reader must know beside its value."""
    if context.n_votes:
        return "rating", ""
    metric, *others = context.metrics
    called = POOLS[pool or context.recipe.pool].called if context.pool_matters else "{}"
    if others or SCALES[context.scales[0]].against != "nothing":
        name = called.format("scaled score")
        return name, f", where {context.better} is better" if "{}" in called else ""
    if metric.target is not None:
        return called.format(measure_name(metric)), ""
    if metric.shown_as:
        # Its name points the other way in some field.
        return called.format("score"), f" on {metric.shown_as}, {metric.direction}"
    return called.format("value" if metric.name == "value" else metric_name(metric)), ""


def metrics_in_words(context: Context) -> str:
    """The metrics grouped by their scaling: `error and runtime (scaled between fixed anchors)`."""
    by_scale: dict[str, list[str]] = {}
    scaled = zip(context.metrics, context.scales, strict=True)
    # A distance goes last, where no other name can seem to be a part of it.
    for metric, scale in sorted(scaled, key=lambda each: each[0].target is not None):
        name = measure_name(metric) if metric.target is None else f"the {measure_name(metric)}"
        by_scale.setdefault(_scale_in_words(metric, scale, context), []).append(name)
    return ", and ".join(f"{phrases.listing(names)} ({how})" for how, names in by_scale.items())


def _scale_in_words(metric: Metric, scale: str, context: Context) -> str:
    if SCALES[scale].against == "anchors" and metric.anchors and not metric.fixed_anchors:
        low, high = (x if isinstance(x, str) else f"{x:g}" for x in metric.anchors)
        return f"scaled from {low} to {high}"
    return context.nouns.of(SCALES[scale].words)


def policy_in_words(context: Context) -> str:
    recipe = context.recipe
    if recipe.fallback and POLICIES[recipe.missing].alternative_if == "fallback":
        return f"a failed run counts as {phrases.short(recipe.fallback)}'s result"
    return change_in_words("missing", recipe.missing, context.nouns)


def the_shift(context: Context) -> str:
    """Follows the name of the pool."""
    return f" (shift {context.recipe.shift:g})" if POOLS[context.recipe.pool].shifted else ""


def recipe_in_words(context: Context) -> tuple[str, ...]:
    """One sentence for each stage that does something on this data."""
    recipe, nouns = context.recipe, context.nouns
    steps = []
    if context.n_failed_runs:
        steps.append(policy_in_words(context))
    summarised = any(metric.statistic is None for metric in context.metrics)
    if context.n_replicates > 1 and summarised and not POOLS[recipe.pool].of_runs:
        steps.append(change_in_words("summary", recipe.summary, nouns))
    steps.append(f"{nouns.methods} are compared on {metrics_in_words(context)}")
    for choice, rule, matters in (
        ("metric_weights", "combine", len(context.metrics) > 1),
        ("scenario_weights", "pool", context.n_scenarios > 1 or context.pool_matters),
    ):
        if matters:
            weights = weights_in_words(choice, getattr(recipe, choice))
            how = change_in_words(rule, getattr(recipe, rule), nouns)
            steps.append(f"{how}{the_shift(context) if rule == 'pool' else ''}, with {weights}")
    return tuple(map(phrases.sentence, steps))
