"""Work that is cut down says so, and can be done in full."""

from dataclasses import replace

import numpy as np
import pytest

import ranklens as rl
from ranklens.core.chunks import Cost
from ranklens.core.stages.pooling import POOLS

from helpers import CLEAR, bench, codes

SMALL = {"resamples": 60, "alternatives": {"combine": [], "metric_weights": [], "scale": ["rank"]}}


def test_removals_that_are_cut_down_say_so(monkeypatch):
    monkeypatch.setattr("ranklens.tables.removals._ALLOWANCE", 1)
    data = bench(np.arange(1, 7)[:, None] * np.ones(5))
    cut, full = (rl.influence(data, pool="copeland", top=10, full=x) for x in (False, True))
    assert (cut.cut_down, len(cut.without), "cut_down" in codes(cut)) == (
        ("scenario", "method"),
        4,
        True,
    )
    assert (full.cut_down, len(full.without)) == ((), 10)


def test_what_is_cut_down_is_said_and_can_be_lifted(messy, monkeypatch):
    monkeypatch.setattr("ranklens.sections.variance.compute.overall._ALLOWANCE", 1)
    cut, full = (rl.variance(messy, full=full, **SMALL) for full in (False, True))
    assert (cut.overall.levels["data"], full.overall.levels["data"]) == (30, 60)
    assert ("cut_down" in codes(cut), "cut_down" in codes(full)) == (True, False)


def test_a_finding_names_the_setting_as_its_reader_would_type_it(monkeypatch, cli, tmp_path):
    monkeypatch.setattr("ranklens.sections.variance.compute.overall._ALLOWANCE", 1)
    (tmp_path / "clear.csv").write_text(CLEAR)
    in_python = rl.audit("clear.csv", better="lower", top=2)
    assert "full=True uses all 1,000." in " ".join(f.message for f in in_python.findings)
    assert "--" not in str(in_python) + str(in_python.findings)
    typed = cli("audit", "clear.csv", "--better", "lower", "--details")
    assert "--full uses all 1,000." in typed.words


@pytest.fixture
def every_pool_is_slow(monkeypatch):
    for pool in ("elo", "copeland"):
        slow = replace(POOLS[pool], cost=lambda *_: Cost(10**10, 100, steep=True))
        monkeypatch.setitem(POOLS, pool, slow)


def with_gaps(seed, shape=(8, 12, 1, 3)):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=shape) + np.linspace(0, 2, shape[0])[:, None, None, None]
    values[3, 0] = values[4, 1] = np.nan
    return bench(values, traits={"kind": ["a", "b"] * (shape[1] // 2)})


@pytest.mark.slow
@pytest.mark.parametrize("pool", ["elo", "copeland"])
def test_a_slow_pool_is_cut_down_everywhere_and_says_so(every_pool_is_slow, pool, tmp_path):
    audit = rl.audit(with_gaps(0), pool=pool)
    said = " ".join(each.message for each in audit.findings if each.code == "cut_down")
    for cut in (
        "tried up to 12 points",
        "sampled 20 times",
        "over scenarios use 20 resamples",
        "over replicates use 40 resamples",
        "variance uses 0 resamples",
        "0 of the 1 traits",
        "scenarios were removed",
    ):
        assert cut in said
    assert audit.save(tmp_path / "a.html", tmp_path / "a.md")


def test_a_coarse_search_still_tries_the_tilt_that_decides_the_check(every_pool_is_slow):
    lead = [1] * 13 + [-1] * 12
    data = bench(np.stack([np.zeros(25), lead, np.full(25, 5)]))
    # B draws level at a tilt of 13/12, which the coarse search alone would overshoot.
    audit = rl.audit(data, pool="copeland", min_tilt=13 / 12 + 1e-6, only="verdict")
    assert audit.verdict.checks.filter(id="weights")["status"].item() == "fails"
