"""Which method when: the split by one trait that gains most from a method for each side."""

from dataclasses import dataclass, replace
from itertools import compress, product
from math import ceil

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.chunks import chunked_map
from ranklens.core.groups import renumbered, totals
from ranklens.core.losses import Losses, difference, winners
from ranklens.core.stages.combining import mean_loss
from ranklens.core.stages.pooling import from_logs
from ranklens.engine import Baseline
from ranklens.records.caveats import CutDown, if_cut_down
from ranklens.sections.health.compute.cuts import Cuts, cuts_of
from ranklens.sections.health.compute.related import related_scenarios
from ranklens.sections.health.compute.terms import Terms
from ranklens.sections.health.result import ConditionalSplit, Split

_ALLOWANCE = 1.5e6
_FEWEST_CONTENDERS = 6
# However large the table, this many shuffles may beat a split that is reported.
_FEWEST_IN_THE_TAIL = 5
# Gains that differ by less than this share are equal.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class _Candidate:
    cuts: Cuts
    cut: int
    # Each side's best methods, inside first.
    best: tuple[Ints, Ints]
    # On each side, of its best method against the other side's. Of several best, the largest.
    p_values: Floats

    @property
    def p_value(self) -> float:
        return float(self.p_values.max())


class SplitSearch:
    """Among the methods that have every scenario: others could be best where they happen to be."""

    def __init__(self, baseline: Baseline, terms: Terms) -> None:
        self.baseline, self.terms, self.alpha = baseline, terms, 1 - baseline.plan.checks.level
        complete = np.asarray(~np.isnan(terms.losses.value).any(0))
        self.methods = baseline.order[complete[baseline.order]]
        self.losses = terms.losses[:, self.methods]

    def best(self, traits: list[Cuts]) -> tuple[Split | None, tuple[CutDown, ...]]:
        """The split with the largest gain, if it passes both tests."""
        if not traits:
            return None, ()
        scores = mean_loss(self.losses, self.terms.weights)
        overall = int(scores.value.argmin())
        # (scenario, method): what each adds to a method's lead over the overall best.
        leads = self.terms.weights[:, None] * difference(self.losses[:, [overall]], self.losses)
        gains = [_gains(cuts, leads, cuts.level) for cuts in traits]
        gain = max(each.max() for each in gains)
        if gain <= 0:
            return None, ()
        tied = (
            self._candidate(cuts, int(cut))
            for cuts, each in zip(traits, gains, strict=True)
            for cut in np.flatnonzero(each >= gain * (1 - _ROUNDING))
        )
        # Of a cut and its mirror image, name the side that the overall best does not win.
        chosen = min(tied, key=lambda x: (x.p_value > self.alpha / 2, overall in x.best[0]))
        if chosen.p_value > self.alpha / 2:
            return None, ()
        p_value, caveats = self._shuffle_test(traits, leads, chosen)
        if p_value > self.alpha + _ROUNDING:
            return None, caveats
        return self._split(chosen, self._in_own_units(scores[overall], gain), p_value), caveats

    def explained_by_clusters(self, split: Split, traits: list[Cuts]) -> ConditionalSplit | None:
        """If the split is lost once scenarios that look related count as one piece of evidence."""
        cuts = next(each for each in traits if each.trait == split.trait)
        inside = cuts.inside(cuts.usable.tolist().index(cuts.levels.index(split.value)))
        first, second = map(self.baseline.names(self.methods).index, (split.inside, split.outside))
        gaps = difference(self.losses[:, first], self.losses[:, second])
        for related in related_scenarios(self.baseline, split, inside, gaps):
            clustered = SplitSearch(self.baseline, replace(self.terms, unit=related.cluster))
            if related.is_named_by(split, inside):
                # Who is best in one named cluster is no claim about any other, but the rest is.
                stands = clustered._t_test(~inside, second, first) <= self.alpha / 2
            else:
                stands = clustered._finds(split)
            if not stands:
                return ConditionalSplit(split=split, related_by=related.by, trait=related.trait)
        return None

    def _finds(self, split: Split) -> bool:
        found, _ = self.best(cuts_of(self.baseline, self.terms))
        return found is not None and (found.trait, found.value) == (split.trait, split.value)

    def _candidate(self, cuts: Cuts, cut: int) -> _Candidate:
        inside = cuts.inside(cut)
        first, second = (
            np.flatnonzero(winners(mean_loss(self.losses, self.terms.weights * side)))
            for side in (inside, ~inside)
        )
        if np.intersect1d(first, second).size:
            return _Candidate(cuts, cut, (first, second), np.ones(2))
        p_values = [
            (self._t_test(inside, a, b), self._t_test(~inside, b, a))
            for a, b in product(first.tolist(), second.tolist())
        ]
        return _Candidate(cuts, cut, (first, second), np.max(p_values, axis=0))

    def _t_test(self, side: Bools, ahead: int, behind: int) -> float:
        """One-sided and paired, over units. Uneven weights make them count as fewer (Kish)."""
        from scipy.special import stdtr

        unit, weights = renumbered(self.terms.unit[side]), self.terms.weights[side]
        gaps = difference(self.losses[side, behind], self.losses[side, ahead])
        gaps, weights = divide(gaps, np.abs(gaps).max(), 0.0), weights / weights.sum()
        mean, n = weights @ gaps, 1 / (totals(weights, unit) ** 2).sum()
        if n < 2:
            return 1.0
        error = np.sqrt(n / (n - 1) * (totals(weights * (gaps - mean), unit) ** 2).sum())
        return float(stdtr(n - 1, -divide(mean, error, np.inf if mean > 0 else 0.0)))

    def _shuffle_test(
        self, traits: list[Cuts], leads: Floats, chosen: _Candidate
    ) -> tuple[float, tuple[CutDown, ...]]:
        """How often the best of all splits gains as much when the traits mean nothing."""
        budget, unit, n_methods = self.baseline.budget, self.terms.unit, len(self.methods)
        fewest = ceil(_FEWEST_IN_THE_TAIL / self.alpha - _ROUNDING) - 1
        wanted, cost = max(budget.resamples, fewest), len(unit) * len(traits)
        n_contenders = budget.affords(n_methods, cost * wanted, _ALLOWANCE, _FEWEST_CONTENDERS)
        n_shuffles = budget.affords(wanted, cost * n_contenders, _ALLOWANCE, fewest)
        # These are chosen without a look at the traits, so the test stays valid.
        most_to_gain = np.where(leads.any(0), np.maximum(leads, 0).sum(0), np.inf)
        leads = leads[:, np.argsort(-most_to_gain, kind="stable")[:n_contenders]]
        of_units = totals(leads, unit, axis=0)

        def best_gains(chunk: slice, rng: np.random.Generator) -> Floats:
            """A trait of whole clusters moves between them, and any other moves within them."""
            n_draws = chunk.stop - chunk.start
            between = _shuffled(of_units, np.zeros(len(of_units), dtype=int), rng, n_draws)
            if any(cuts.unit_level is None for cuts in traits):
                within = _shuffled(leads, unit, rng, n_draws)
            gains = (
                _gains(cuts, within, cuts.level)
                if cuts.unit_level is None
                else _gains(cuts, between, cuts.unit_level)
                for cuts in traits
            )
            return np.asarray(np.max([each.max(0) for each in gains], axis=0))

        parts = chunked_map("Shuffling traits", best_gains, n_shuffles, leads.size, budget.seed)
        observed = _gains(chosen.cuts, leads, chosen.cuts.level)[chosen.cut]
        as_large = sum(int((part >= observed * (1 - _ROUNDING)).sum()) for part in parts)
        caveats = if_cut_down("shuffles", n_shuffles, wanted)
        caveats += if_cut_down("contenders", n_contenders, n_methods)
        return (1 + as_large) / (1 + n_shuffles), caveats

    def _in_own_units(self, score: Losses, gain: float) -> float:
        pipeline = self.terms.pipeline
        if not pipeline.pool.in_logs:
            return gain
        logs = Losses.of(score.value - np.array([0, gain]))
        before, after = from_logs(logs, pipeline.conventions).value
        return float(before - after)

    def _split(self, chosen: _Candidate, gain: float, p_value: float) -> Split:
        cuts, inside = chosen.cuts, chosen.cuts.inside(chosen.cut)
        value = cuts.levels[cuts.usable[chosen.cut]]
        first, second = (self.baseline.names(self.methods[best]) for best in chosen.best)
        # Each was picked as the best of all the other's rivals, which Bonferroni's rule allows for.
        is_unsure = chosen.p_values * (len(self.methods) - 1) > self.alpha / 2
        return Split(
            trait=cuts.trait,
            relation="<=" if cuts.numeric else "=",
            value=value,
            condition=f"<= {value}" if cuts.numeric else f"= {value}",
            inside=first[0],
            outside=second[0],
            tied=len(first) + len(second) > 2,
            unsure=tuple(compress((first[0], second[0]), is_unsure)),
            n_inside=int(inside.sum()),
            n_outside=int((~inside).sum()),
            gain=gain,
            p_value=p_value,
        )


def _gains(cuts: Cuts, leads: Floats, level: Ints) -> Floats:
    """(cut, ...), from leads (row, method, ...) whose rows have these levels."""
    inside = cuts.sums_inside(leads, level)
    return np.asarray(inside.max(1) + (leads.sum(0) - inside).max(1))


def _shuffled(leads: Floats, block: Ints, rng: np.random.Generator, n_draws: int) -> Floats:
    """(row, method, draw), with the rows shuffled within their blocks."""
    rows = np.empty((len(block), n_draws), dtype=int)
    rows[np.argsort(block)] = np.argsort(block + rng.random((n_draws, len(block))), axis=1).T
    return np.ascontiguousarray(leads[rows].swapaxes(1, 2))
