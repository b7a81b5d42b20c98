"""How far must an anchor move to change the winner?"""

import numpy as np
import pytest

import ranklens as rl

from helpers import (
    bench,
    column,
    error_and_runtime,
    exactly,
    rows_by,
)


@pytest.mark.parametrize("unit", [1, 1000])
def test_anchored_metrics_in_any_unit(unit):
    audit = rl.audit(error_and_runtime(unit))
    assert column(audit, "score") == exactly([0.10, 0.15])
    assert rows_by(audit.weights.metric.tipping, "label")["error"]["weight"] == exactly(1 / 3)
    anchors = {(m, side): value for m, side, value, *_ in audit.scaling.anchors.iter_rows()}
    assert anchors["runtime", "high"] == exactly(50 * unit)
    assert anchors["error", "high"] == exactly(0.3)
    assert audit.scaling.exact


@pytest.mark.parametrize(
    "recipe", [{}, {"combine": "topsis"}, {"pool": "median"}, {"metric_weights": "critic"}]
)
@pytest.mark.parametrize("clip", [False, True])
def test_anchor_flips_are_real_and_tight(recipe, clip):
    checked = 0
    for seed in range(4):
        values, better = np.random.default_rng(seed).uniform(1, 9, (4, 3, 2)), ["lower", "higher"]

        def winners(anchors, values=values, better=better):
            data = bench(
                values, better, anchors={"m1": (0, 10), "m2": (0, 10)} | anchors, clip=clip
            )
            return rl.rank(data, **recipe).winners

        found = rl.scaling(bench(values, better, anchors=(0, 10), clip=clip), **recipe)
        for metric, side, value, rival, now in found.anchors.drop_nulls().iter_rows():
            at, nearly = (
                (x, 10) if side == "low" else (0, x) for x in (value, value + (now - value) / 1000)
            )
            assert rival in winners({metric: at})
            assert winners({metric: nearly}) == winners({})
            checked += 1
    assert checked >= 3
