"""Distances from a target, without the part that noise adds to them.

Noise moves a mean away from its target on either side, so a noisy method looks further off than it
is. A lead must also show when that is taken out.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ranklens.core.arrays import Floats, highest
from ranklens.core.options import CannotRun
from ranklens.engine.pipeline import Pipeline
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence


def with_noise_taken_out(cells: CellNoise, dependence: Dependence) -> Pipeline | None:
    """The declared recipe on corrected distances. None without a target, or if it refuses them."""
    experiment = cells.experiment
    declared = experiment.pipeline
    has_target = ~np.isnan(declared.inputs.directions.target)
    if not has_target.any() or not cells.measurable:
        return None
    summaries = declared.summaries
    se = cells.in_all(dependence)[..., : experiment.n_methods]

    def rerun(distances: Floats) -> Pipeline:
        loss = np.where(has_target, distances, summaries.loss)
        pipeline = declared.given(summaries=replace(summaries, loss=loss))
        pipeline.complete_scores()
        return pipeline

    with suppress(CannotRun):
        return rerun(_signed_root(summaries.loss, se))
    # Logs and ratios need positive distances, so give every method the noisiest one's noise.
    with suppress(CannotRun):
        return rerun(np.hypot(summaries.loss, _signed_root(highest(se), se)))
    return None


def _signed_root(a: Floats, b: Floats) -> Floats:
    """The root of a² - b², negative if that is."""
    return np.asarray(np.sign(a - b) * np.sqrt(np.abs(a - b)) * np.sqrt(np.abs(a + b)))
