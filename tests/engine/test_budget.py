"""Work that is cut down says so, and can be done in full."""

import numpy as np
import pytest

import ranklens as rl
from ranklens.core import chunks

from helpers import NAN, bench, codes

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


@pytest.fixture
def data(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_ELEMENTS", 4000)
    values = np.random.default_rng(0).uniform(1, 2, (5, 6, 2, 4))
    values[1, 2, 0, 1] = NAN
    return bench(values)


def test_what_is_cut_down_is_said_and_can_be_lifted(data, monkeypatch):
    monkeypatch.setattr("ranklens.analyses.overall_variance._RESAMPLE_BUDGET", 1)
    cut, full = (rl.variance(data, full=full, **SMALL) for full in (False, True))
    assert (cut.overall.levels["data"], full.overall.levels["data"]) == (30, 60)
    assert ("cut_down" in codes(cut), "cut_down" in codes(full)) == (True, False)
