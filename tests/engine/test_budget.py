"""Work that is cut down says so, and can be done in full."""

import numpy as np

import ranklens as rl

from helpers import bench, codes

SMALL = {"resamples": 60, "alternatives": {"combine": [], "metric_weights": [], "scale": ["rank"]}}


def test_removals_that_are_cut_down_say_so(monkeypatch):
    monkeypatch.setattr("ranklens.analyses.removals._BUDGET", 1)
    data = bench(np.arange(1, 7)[:, None] * np.ones(5))
    cut, full = (rl.influence(data, pool="copeland", top=2, full=x) for x in (False, True))
    assert (cut.cut_down, len(cut.without), "cut_down" in codes(cut)) == (
        ("scenario", "method"),
        4,
        True,
    )
    assert (full.cut_down, len(full.without)) == ((), 10)


def test_what_is_cut_down_is_said_and_can_be_lifted(messy, monkeypatch):
    monkeypatch.setattr("ranklens.analyses.overall_variance._RESAMPLE_BUDGET", 1)
    cut, full = (rl.variance(messy, full=full, **SMALL) for full in (False, True))
    assert (cut.overall.levels["data"], full.overall.levels["data"]) == (30, 60)
    assert ("cut_down" in codes(cut), "cut_down" in codes(full)) == (True, False)
