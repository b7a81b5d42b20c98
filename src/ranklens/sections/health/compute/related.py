"""Clusters that may apply to a split: scenarios that the table itself shows to be related."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.groups import renumbered
from ranklens.engine import Baseline
from ranklens.engine.traits import describing_traits
from ranklens.inference.copies import copied_scenarios
from ranklens.sections.health.compute.families import prefix_of
from ranklens.sections.health.result import Split

# With fewer values than this, a trait lists kinds or settings, not a sample of sources.
_FEWEST_VALUES = 6
# Taking related scenarios as independent is the worse mistake, so weak evidence of it is enough.
_ALIKE = 0.25


@dataclass(frozen=True)
class Related:
    by: Literal["results", "name", "trait"]
    trait: str | None
    # The cluster of each scenario that counts.
    cluster: Ints

    def is_named_by(self, split: Split, inside: Bools) -> bool:
        """Whether the split sets just one of these clusters against the rest."""
        return split.relation == "=" and bool(np.ptp(self.cluster[inside]) == 0)


def related_scenarios(
    baseline: Baseline, split: Split, inside: Bools, gaps: Floats
) -> Iterator[Related]:
    """The clusters that could explain the split, whose two methods have these `gaps`."""
    if baseline.plan.data.clusters:
        return
    seen = set()
    for each in _candidates(baseline, split):
        is_a_kind = each.is_named_by(split, inside) and each.cluster.max() + 1 < _FEWEST_VALUES
        if is_a_kind or each.cluster.tobytes() in seen:
            continue
        seen.add(each.cluster.tobytes())
        if _follows(inside, each.cluster) and _are_alike(gaps, inside, each.cluster):
            yield each


def _candidates(baseline: Baseline, split: Split) -> Iterator[Related]:
    bench, counted = baseline.bench, np.flatnonzero(baseline.counted).tolist()
    if (copies := copied_scenarios(baseline)) is not None:
        yield Related("results", None, _clusters(copies[counted].tolist()))
    traits = describing_traits(bench)
    # Last comes the split's own trait, since another column names the clusters better.
    for name in sorted(traits, key=lambda name: (name == split.trait, name)):
        cluster = _clusters([traits[name][index] for index in counted])
        is_setting = name in bench.source.keys["scenario"] or cluster.max() + 1 < _FEWEST_VALUES
        if name != split.trait or not is_setting:
            yield Related("trait", name, cluster)
    # The parts of a composite name are among the traits.
    if len(bench.source.keys["scenario"]) <= 1:
        yield Related("name", None, _clusters([prefix_of(bench.scenarios[x]) for x in counted]))


def _clusters(labels: Sequence[object]) -> Ints:
    """Numbered as they first appear. A scenario without a label is alone."""
    first: dict[object, int] = {}
    firsts = [at if x is None else first.setdefault(x, at) for at, x in enumerate(labels)]
    return renumbered(np.array(firsts))


def _follows(inside: Bools, cluster: Ints) -> bool:
    """Whether over a third of one side is in clusters of several that lie wholly on that side."""
    sizes, n_inside = np.bincount(cluster), np.bincount(cluster, inside)
    is_whole = (sizes > 1) & ((n_inside == 0) | (n_inside == sizes))
    return any(is_whole[cluster[side]].mean() > 1 / 3 for side in (inside, ~inside))


def _are_alike(gaps: Floats, inside: Bools, cluster: Ints) -> bool:
    """The F test that, on one side of the split, gaps differ more between clusters than within."""
    from scipy.special import fdtrc

    def about_their_means(group: Ints) -> float:
        means = np.bincount(group, gaps) / np.bincount(group)
        return float(((gaps - means[group]) ** 2).sum())

    cell = renumbered(2 * cluster + inside)
    df_between, df_within = cell.max() - 1, len(gaps) - cell.max() - 1
    if min(df_between, df_within) < 1:
        return False
    gaps = divide(gaps, np.abs(gaps).max(), 0.0)
    within = about_their_means(cell)
    between = about_their_means(1 * inside) - within
    ratio = divide(between / df_between, within / df_within, np.inf)
    return bool(fdtrc(df_between, df_within, ratio) <= _ALIKE)
