"""Where the subject of the claim loses."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.losses import ranks
from ranklens.engine import Baseline, Claim
from ranklens.results.base import Names

_EXAMPLES = 3


@dataclass(frozen=True)
class Defeats:
    # In how many scenarios a rival is better, and in how many the subject has no result.
    beaten: int = 0
    skipped: int = 0
    # The scenarios in which it ranks lowest, each with the method that is best there.
    lowest: tuple[tuple[str, str], ...] = ()
    # If only one scenario counts, the metrics on which a rival is better.
    metrics: Names = ()


def defeats(baseline: Baseline, claim: Claim) -> Defeats:
    counted, subject, order = np.flatnonzero(baseline.counted), claim.subject, baseline.order
    if len(counted) < 2:
        behind = ranks(baseline.pipeline.cells[counted[0]], "min")[:, subject] > 1
        return Defeats(metrics=tuple(baseline.bench.metrics[k] for k in np.flatnonzero(behind)))
    combined = baseline.pipeline.combined[counted]
    places = ranks(combined, "min")
    beaten = np.flatnonzero(places[:, subject] > 1)
    deficit = combined.value[beaten, subject] - np.nanmin(combined.value[beaten], axis=1)
    worst_first = beaten[np.lexsort((-deficit, -places[beaten, subject]))]
    lowest = []
    for row in worst_first[:_EXAMPLES]:
        best = order[np.nanargmin(places[row, order])]
        lowest.append((baseline.bench.scenarios[counted[row]], baseline.name(best)))
    return Defeats(len(beaten), int(np.isnan(places[:, subject]).sum()), tuple(lowest))
