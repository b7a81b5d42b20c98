"""How the scenarios were sampled: in which units, and within which strata."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.groups import Groups, renumbered, totals
from ranklens.core.stats.resampling import bootstrap_counts
from ranklens.engine.experiment import Experiment

_MOST_LONE_UNITS = 2


@dataclass(frozen=True)
class ScenarioSample:
    """A unit is a scenario or a cluster. Groups are a fixed design, so each is a stratum.

    Groups of one unit show no noise of their own, so together they form one stratum.
    """

    scenarios: Ints
    weights: Floats
    # Each scenario's unit, and each unit's stratum.
    unit: Ints
    stratum: Ints
    # The units that are a whole group.
    alone: Bools

    @classmethod
    def of(cls, experiment: Experiment, clusters: Ints | None = None) -> "ScenarioSample":
        """`clusters` numbers each scenario's cluster, in place of the plan's."""
        return cls.over(
            experiment, np.flatnonzero(experiment.counted), experiment.weights, clusters
        )

    @classmethod
    def over(
        cls, experiment: Experiment, scenarios: Ints, weights: Floats, clusters: Ints | None = None
    ) -> "ScenarioSample":
        stated, partitions = (
            experiment.pipeline.inputs.clusters,
            experiment.pipeline.scenario_groups.partitions,
        )
        if clusters is None:
            clusters = stated.part if stated else np.arange(len(weights))
        unit = renumbered(clusters[scenarios])
        group = np.zeros(unit.max() + 1, dtype=int)
        if partitions:
            group[unit] = partitions[-1][scenarios]
            # A cluster that spans groups cannot be drawn within one, so then all form one stratum.
            group *= (group[unit] == partitions[-1][scenarios]).all()
        alone = np.bincount(group)[group] == 1
        stratum = renumbered(np.where(alone, -1, group))
        return cls(scenarios, weights[scenarios], unit, stratum, alone)

    def without_lone_units(self) -> "ScenarioSample | None":
        """None unless one or two groups are single units, too few to show their own noise."""
        if not 0 < self.alone.sum() <= _MOST_LONE_UNITS or self.alone.all():
            return None
        kept, others = ~self.alone[self.unit], ~self.alone
        return ScenarioSample(
            self.scenarios[kept],
            self.weights[kept] / self.weights[kept].sum(),
            renumbered(self.unit[kept]),
            renumbered(self.stratum[others]),
            self.alone[others],
        )

    @property
    def n_units(self) -> int:
        return len(self.stratum)

    @cached_property
    def unit_weights(self) -> Floats:
        return totals(self.weights, self.unit)

    @cached_property
    def strata(self) -> list[Ints]:
        """The units of each stratum that has several."""
        order = np.argsort(self.stratum, kind="stable")
        members = np.split(order, np.flatnonzero(np.diff(self.stratum[order])) + 1)
        return [units for units in members if len(units) > 1]

    @property
    def lone_weight(self) -> float:
        """The weight of a unit that is alone in its stratum. There is at most one."""
        return float(self.unit_weights[np.bincount(self.stratum)[self.stratum] == 1].sum())

    def effective_size(self, units: Ints | slice = slice(None)) -> float:
        """Uneven weights make the units count as fewer (Kish)."""
        weights = self.unit_weights[units]
        return float(round(weights.sum() ** 2 / (weights**2).sum(), 9))

    def counts(self, rng: np.random.Generator, n_resamples: int) -> Floats:
        """(resample, scenario): how often each is drawn."""
        counts = np.ones((n_resamples, self.n_units))
        for units in self.strata:
            counts[:, units] = bootstrap_counts(rng, np.ones(len(units), dtype=bool), n_resamples)
        return counts[:, self.unit]

    def resampled_weights(self, rng: np.random.Generator, n_resamples: int) -> Floats:
        """(resample, scenario), in which each stratum keeps its weight."""
        strata = Groups((self.stratum[self.unit],) if self.stratum.any() else ())
        return strata.share_out(self.weights, self.counts(rng, n_resamples))
