"""The charts, and the files that they are saved as."""

import json
from xml.etree import ElementTree

import numpy as np

import ranklens as rl
from ranklens.report.charts import charts_of, method_colours

from helpers import AWKWARD_LABELS, bench


def test_figures_come_in_three_formats_with_labels_as_typed(audit, tmp_path):
    audit.save(figures=tmp_path)
    charts = charts_of(audit)
    assert len(charts) == 12
    for name in charts:
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    for name in ("ranking", "scenarios", "metrics", "critical_difference", "score_vs_rank"):
        text = "".join(ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext())
        assert all(label in text for label in AWKWARD_LABELS), name


def test_a_method_keeps_its_colour(audit):
    colours = method_colours(audit)
    assert len(set(colours.values())) == len(colours)
    for name in ("ranking", "scenario_tipping", "specification_curve", "critical_difference"):
        assert colours[audit.winners[0]] in json.dumps(charts_of(audit)[name].spec)


def test_the_diagram_has_a_bar_for_each_group():
    def bars(values):
        layers = charts_of(rl.audit(bench(values), only="significance"))[
            "critical_difference"
        ].spec["layer"]
        return next(each for each in layers if each["mark"].get("strokeWidth") == 4)["data"][
            "values"
        ]

    assert bars(np.repeat([[1], [2], [3]], 10, axis=1)) == []
    (bar,) = bars([[1, 2] * 5, [2, 1] * 5, [3] * 10])
    assert bar["x2"] - bar["x"] < 10
