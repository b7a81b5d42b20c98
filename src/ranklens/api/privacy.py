"""Keep the author's folders out of results, which get attached to papers, also anonymous ones."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ranklens.benchmark import Benchmark


def without_folders(bench: Benchmark) -> Benchmark:
    """Name each input that has an absolute path by as little of it as tells the inputs apart."""
    source, plan = bench.source, bench.plan
    paths = {name: Path(name).parts for name, _ in source.inputs if Path(name).is_absolute()}
    if not paths:
        return bench
    every = {Path(name).parts for name, _ in source.inputs}
    endings = Counter(parts[start:] for parts in every for start in range(len(parts)))
    short = {}
    for name, parts in paths.items():
        start = max(at for at in range(len(parts)) if endings[parts[at:]] == 1)
        short[name] = Path(*parts[start:]).as_posix()

    def shortened(text: str) -> str:
        for name in sorted(short, key=len, reverse=True):
            text = text.replace(name, short[name])
        return text

    for choice in ("metric_weights", "scenario_weights"):
        listed = getattr(plan.alternatives, choice)
        renamed = {choice: listed and tuple(map(shortened, listed))}
        changes = {
            choice: {shortened(name): each for name, each in getattr(plan, choice).items()},
            "recipe": plan.recipe.but(**{choice: shortened(getattr(plan.recipe, choice))}),
            "alternatives": plan.alternatives.model_copy(update=renamed),
        }
        plan = plan.model_copy(update=changes)
    source = replace(
        source,
        description=tuple(map(shortened, source.description)),
        inputs=tuple((short.get(name, name), sha256) for name, sha256 in source.inputs),
        findings=tuple(replace(each, message=shortened(each.message)) for each in source.findings),
    )
    plan = plan.with_origin(departures=tuple(map(shortened, plan.origin.departures)))
    return replace(bench, plan=plan, source=source)
