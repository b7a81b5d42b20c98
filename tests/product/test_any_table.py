"""Whole audits of small, awkward tables: each ends, and agrees with itself."""

import json
import re

import numpy as np
import pytest

import ranklens as rl
from ranklens.core.stages.choices import CHOICES
from ranklens.report.charts.fonts import as_svg
from ranklens.report.charts.rendering import charts_of

from helpers import (
    NAN,
    bench,
    column,
    rows_by,
)

REFUSALS = (
    "The recipe cannot run|every weight is zero|has no value in any scenario"
    "|results decide this|different scales"
)


def awkward(seed):
    rng = np.random.default_rng(seed)
    shape = (
        rng.choice([2, 3, 5]),
        rng.choice([1, 2, 4]),
        rng.choice([1, 1, 2, 3]),
        rng.choice([1, 1, 3]),
    )
    values = [rng.integers(1, 3, shape) / 10, rng.uniform(1, 2, shape), np.ones(shape)][
        rng.choice(3, p=[0.5, 0.4, 0.1])
    ]
    values[rng.random(shape) < rng.choice([0, 0.1, 0.4])] = NAN
    values[rng.random(shape) < rng.choice([0, 0, 0.05])] = 1e15
    settings = {
        choice: str(rng.choice(list(options)))
        for choice, options in CHOICES.items()
        if rng.random() < 0.4
    }
    settings["resample"] = str(rng.choice(["scenarios", "replicates"]))
    settings["alternatives"] = {
        "combine": ["vikor"],
        "metric_weights": ["critic"],
        "scale": ["rank"],
    }
    reading = {
        "better": [["lower", "higher", 0.15][rng.integers(3)] for _ in range(shape[2])],
        "paired": bool(rng.random() < 0.7),
        "penalty": 1.5,
        "references": ["A"],
        "traits": {"t": rng.integers(2, size=shape[1])},
    }
    if rng.random() < 0.3:
        reading |= {"anchors": (0, 2), "clip": bool(rng.random() < 0.5)}
    if rng.random() < 0.2:
        reading["errors"] = rng.uniform(0, 0.1, shape)
    for keywords in (
        {"groups": "t"},
        {"clusters": "t"},
        {"shift": 1},
        {"fallback": "B"},
        {"claim": "B", "within": 1},
        {"equivalence": 0.05},
    ):
        settings |= keywords if rng.random() < 0.25 else {}
    data = bench(values, **reading)
    for choice, labels in (("scenario_weights", data.scenarios), ("metric_weights", data.metrics)):
        if rng.random() < 0.3:
            settings[choice] = {label: int(rng.integers(3)) for label in labels}
    return data, settings


@pytest.mark.slow
@pytest.mark.parametrize("block", range(3))
def test_an_audit_ends_and_agrees_with_itself(block, tmp_path):
    audited = 0
    for seed in range(20 * block, 20 * (block + 1)):
        try:
            data, settings = awkward(seed)
            rl.rank(data, **settings)
        except rl.InputError as error:
            assert re.search(REFUSALS, str(error)), seed
            continue
        audit = rl.audit(data, resamples=20, **settings)
        audited += 1
        audit.save(*(tmp_path / f"a.{kind}" for kind in ("json", "md", "tex")), tables=tmp_path)
        assert rl.Audit.load(tmp_path / "a.json") == audit, seed
        prose = json.dumps([audit.to_dict()[part] for part in ("verdict", "findings")]) + str(audit)
        prose += (tmp_path / "a.md").read_text()
        assert not re.search(r"\b(nan|inf|None)\b", prose), seed
        subjects = [audit.claim.method] if audit.claim.stated else audit.winners[:2]
        assert set(subjects) <= set(re.findall(r"\w+", audit.verdict.text)), seed
        assert len(audit.verdict.headline.split()) <= 60, seed
        for flips in audit.weights.by_axis().values():
            ranges = rows_by(flips.attainable, "method")
            assert all(ranges[winner]["can_win"] for winner in audit.winners), seed
            assert sum(flips.sampled[0].win_share.values()) == pytest.approx(1), seed
        charts = charts_of(audit)
        if seed % 10 == 0:
            assert all("NaN" not in as_svg(chart) for chart in charts.values()), seed
    assert audited >= 8


@pytest.mark.parametrize(
    "values",
    [
        [[1, 9], [5, 6]],
        [[1, 1, 1000], [2, 2, 10], [100, 100, 0]],
        [[1, NAN, NAN], [2, 3, 4]],
        [[1, 4], [2, 3], [3, 8], [11, 8]],
    ],
)
@pytest.mark.parametrize("scale", ["declared", "min_max", "zscore"])
def test_negating_values_and_reversing_the_direction_changes_nothing(values, scale):
    lower = rl.audit(bench(values), scale=scale)
    higher = rl.audit(bench(-np.array(values), "higher"), scale=scale)
    assert column(lower, "rank") == column(higher, "rank")
    assert lower.verdict.checks.equals(higher.verdict.checks)
    assert lower.weights.statements == higher.weights.statements
    assert lower.where_it_loses == higher.where_it_loses
    assert lower.statements[0].split(",")[0] == higher.statements[0].split(",")[0]
