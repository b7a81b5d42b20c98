"""Where the subject of the claim loses."""

import numpy as np

from ranklens.context import Defeats
from ranklens.core.losses import ranks
from ranklens.engine import Baseline, Claim

_EXAMPLES = 3


def defeats(baseline: Baseline, claim: Claim) -> Defeats:
    counted = np.flatnonzero(baseline.counted)
    # The subject comes first here, and the rivals follow, best first.
    methods = np.append(claim.subject, claim.rivals)
    if len(counted) < 2:
        places = ranks(baseline.pipeline.cells[counted[0]][:, methods], "min")
        behind = np.flatnonzero(places[:, 0] > claim.within)
        return Defeats(metrics=tuple(baseline.bench.metrics[k] for k in behind))
    combined = baseline.pipeline.combined[counted][:, methods]
    places = ranks(combined, "min")
    beaten = np.flatnonzero(places[:, 0] > claim.within)
    deficit = combined.value[beaten, 0] - np.nanmin(combined.value[beaten], axis=1)
    worst_first = beaten[np.lexsort((-deficit, -places[beaten, 0]))]
    lowest = []
    for row in worst_first[:_EXAMPLES]:
        best = methods[np.nanargmin(places[row])]
        lowest.append((baseline.bench.scenarios[counted[row]], baseline.name(best)))
    return Defeats(len(beaten), int(np.isnan(places[:, 0]).sum()), tuple(lowest))
