"""Work that is cut down says so, and can be done in full."""

import numpy as np

import ranklens as rl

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
