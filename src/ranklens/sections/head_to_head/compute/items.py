"""For paired items that score 0 or 1: those that only one of the two methods has right."""

from dataclasses import dataclass

import numpy as np

from ranklens.benchmark.pairing import partners
from ranklens.core.arrays import Bools
from ranklens.engine import Baseline, Claim
from ranklens.records.columns import labels_at
from ranklens.sections.head_to_head.result import ITEMS, HeadToHead


@dataclass(frozen=True)
class SplitItems:
    """Arrays are (scenario, replicate). Without replicates, each scenario is an item."""

    shared: Bools
    only_subject: Bools
    only_rival: Bools


def split_items(baseline: Baseline, claim: Claim) -> SplitItems | None:
    """A failed run is neither right nor wrong, so an item that one method lacks is left out."""
    inputs, measured = baseline.pipeline.inputs, baseline.pipeline.measured
    one_metric = measured.comparable_runs.tolist() == [True]
    is_paired = measured.paired or baseline.n_replicates == 1
    if not (one_metric and is_paired and inputs.is_rate[0]):
        return None
    pair = [claim.subject, claim.closest_rival]
    runs = measured.values[:, 0, pair]
    compared = baseline.counted & partners(measured.recorded[:, 0, pair])[:, 0, 1]
    shared = ~np.isnan(runs).any(1) & compared[:, None]
    if not shared.any():
        return None
    own, other = (runs == (1 if inputs.all_higher else 0)).swapaxes(0, 1)
    return SplitItems(shared, shared & own & ~other, shared & other & ~own)


def with_items(found: HeadToHead, baseline: Baseline, split: SplitItems | None) -> HeadToHead:
    if split is None:
        return found
    bench = baseline.bench
    scenarios, positions = np.nonzero(split.only_subject | split.only_rival)
    items = ITEMS.of(
        scenario=labels_at(bench.scenarios, scenarios),
        item=list(map(bench.run_label, scenarios.tolist(), positions.tolist())),
        only=labels_at([found.subject, found.rival], 1 * split.only_rival[scenarios, positions]),
    )
    counts = {
        "shared_items": int(split.shared.sum()),
        "only_subject": int(split.only_subject.sum()),
        "only_rival": int(split.only_rival.sum()),
    }
    return found.model_copy(update={"items": items, **counts})
