"""A recipe and its options in plain words."""

from collections.abc import Iterable

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.core.stages.choices import CHOICES, WEIGHT_CHOICES


def weights_in_words(choice: str, option: str) -> str:
    known = CHOICES[choice].get(option)
    return known.words if known else f"the weights “{option}”"


def change_in_words(choice: str, option: str) -> str:
    """Completes `The winner changes if ...`."""
    if choice in WEIGHT_CHOICES:
        return f"the {choice.removesuffix('_weights')}s get {weights_in_words(choice, option)}"
    words = CHOICES[choice][option].words
    return {
        "summary": f"each cell is {words}",
        "scale": f"every metric is {words}",
        "combine": f"the metrics are combined by {words}",
        "pool": f"the scenarios are pooled by {words}",
    }.get(choice, words)


def flip_in_words(choice: str, option: str, winners: Iterable[str]) -> str:
    """`B is first if the scenarios are pooled by the median`."""
    return f"{phrases.first_place(winners)} if {change_in_words(choice, option)}"


def metrics_in_words(context: Context) -> str:
    """The metrics grouped by their scaling: `error and runtime (scaled between fixed anchors)`."""
    by_scale: dict[str, list[str]] = {}
    scaled = zip(context.metrics, context.scales, strict=True)
    # A distance goes last, where no other name can seem to be a part of it.
    for metric, scale in sorted(scaled, key=lambda each: each[0].target is not None):
        name = "the table's values" if metric.name == "value" else metric.name
        if metric.target is not None:
            name = f"the distance of {name} from {metric.target:g}"
        by_scale.setdefault(scale, []).append(name)
    return ", and ".join(
        f"{phrases.listing(names)} ({CHOICES['scale'][scale].words})"
        for scale, names in by_scale.items()
    )


def recipe_in_words(context: Context) -> tuple[str, ...]:
    """One sentence for each stage that does something on this data."""
    recipe = context.recipe
    steps = []
    if context.n_failed_runs:
        steps.append(change_in_words("missing", recipe.missing))
    if context.n_replicates > 1 and any(metric.statistic is None for metric in context.metrics):
        steps.append(change_in_words("summary", recipe.summary))
    steps.append(f"methods are compared on {metrics_in_words(context)}")
    for choice, rule, n in (
        ("metric_weights", "combine", len(context.metrics)),
        ("scenario_weights", "pool", context.n_scenarios),
    ):
        if n > 1:
            weights = weights_in_words(choice, getattr(recipe, choice))
            steps.append(f"{change_in_words(rule, getattr(recipe, rule))}, with {weights}")
    return tuple(map(phrases.sentence, steps))
