"""What editors and type checkers see, and that results cannot be changed."""

import inspect
import pickle
from typing import get_args

import numpy as np
import pydantic
import pytest

import ranklens as rl
from ranklens.api import keywords
from ranklens.checks.table import CHECKS
from ranklens.core.stages.choices import CHOICES
from ranklens.plan.settings import KEYWORDS
from ranklens.sections import ORDINARY, SECTIONS, section
from ranklens.votes.study import VoteStudy

from helpers import NAN, bench, sample
from vote_tables import random_votes


def test_every_setting_is_a_named_keyword():
    assert set(inspect.signature(rl.audit).parameters) == {"source", *KEYWORDS}


@pytest.mark.parametrize(
    ("literal", "options"),
    [
        *(
            (c.title(), CHOICES[c])
            for c in ("missing", "summary", "scale", "combine", "pool", "ties")
        ),
        ("CheckId", CHECKS),
    ],
)
def test_the_typed_options_are_the_real_ones(literal, options):
    assert set(get_args(getattr(keywords, literal))) == set(options)


def test_a_result_cannot_be_changed():
    audit = rl.audit(bench([[1, 9], [5, 6]]))
    before = audit.to_dict()
    with pytest.raises(pydantic.ValidationError, match="frozen"):
        audit.winners = ("B",)
    with pytest.raises(TypeError, match="cannot be changed"):
        audit.weights.scenario.witness["1"] = 0
    with pytest.raises(TypeError, match="cannot be changed"):
        audit.recipe.update(pool="median")
    audit.ranking[0, "score"] = 0.0
    audit.tables()["cells"].drop_in_place("value")
    assert audit.to_dict() == before
    assert pickle.loads(pickle.dumps(audit)) == audit


def test_every_section_is_an_exported_documented_class():
    audit = rl.audit(bench([[1, 9], [5, 6]], anchors=(0, 10)))
    for part in filter(None, (getattr(audit, name) for name in SECTIONS)):
        exported = getattr(rl.results, type(part).__name__)
        assert "Attributes" in exported.__doc__
        assert part.caveats == ()


@pytest.mark.parametrize("name", ORDINARY)
def test_every_section_has_a_function_and_can_be_asked_for_alone(name):
    values = sample((5, 4, 1, 3)) + 9
    values[2, 0, 0, 0] = NAN
    data = bench(values, anchors=(0, 20), missing="worst", resamples=20)
    if section(name).study is VoteStudy:
        data = rl.read(random_votes(np.random.default_rng(0), 3, 60))
    function = getattr(rl, name)
    found = getattr(rl.audit(data, only=name), name)
    assert found is not None
    assert function(data) == found
    assert "Parameters" in function.__doc__
    assert pickle.loads(pickle.dumps(function)) is function
