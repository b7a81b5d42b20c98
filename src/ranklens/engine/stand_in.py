"""A study with the same design and other values, so that its tests of noise can be reused."""

from dataclasses import replace

import numpy as np

from ranklens.benchmark import Metric
from ranklens.core.arrays import Floats, Ints
from ranklens.engine.baseline import Baseline
from ranklens.plan import Recipe


def stand_in(baseline: Baseline, losses: Floats, methods: Ints, pool: str = "mean") -> Baseline:
    """Its runs are these losses (scenario, method, replicate), laid out like those of `methods`."""
    bench, weights = baseline.bench, baseline.pipeline.recipe.scenario_weights
    runs = np.where(baseline.in_play[:, None, None], losses, np.nan).transpose(1, 0, 2)[:, :, None]
    recipe = Recipe(missing="skip", scale="none", pool=pool, scenario_weights=weights)
    alternatives = bench.plan.alternatives.model_copy(update={"metric_weights": None})
    changes = {"recipe": recipe, "metrics": {}, "metric_weights": {}, "alternatives": alternatives}
    return Baseline(
        replace(
            bench,
            methods=baseline.names(methods),
            specs=(Metric(bench.metrics[0], "lower"),),
            runs=runs,
            recorded=~np.isnan(runs),
            reference_rows=(),
            errors=None,
            items=None,
            error_df=None,
            small_sample_errors=None,
            penalties=None,
            plan=bench.plan.model_copy(update=changes),
        )
    )
