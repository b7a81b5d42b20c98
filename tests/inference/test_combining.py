"""How tests combine into an estimate, and estimates into the support for a claim."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from ranklens.core.stats.pair_tests import KNOWN_VARIANCE, Floor, ReversalTest, TTest
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine import Baseline, Claim
from ranklens.inference.claims import ClaimTests
from ranklens.inference.estimate import Estimate, FurtherTest
from ranklens.inference.pairs import PairTests

from helpers import NAN, bench

FIRST = np.array([0])


def normal(z):
    return 2 * stats.norm.sf(z)


def errors(*se):
    return StandardErrors(np.array([se], dtype=float), np.full((1, len(se)), KNOWN_VARIANCE))


def estimate(gaps, se, **more):
    gaps, known = np.array([gaps], dtype=float), errors(*se)
    return Estimate((TTest(gaps, known.se, known.df),), gaps, known, known[0], 9, **more)


def claim_tests(scores, **claim):
    baseline = Baseline(bench(np.reshape(scores, (-1, 1)), **claim))
    return ClaimTests(baseline, Claim.of(baseline), lambda _: None)


@pytest.mark.parametrize(
    ("tells", "value", "expected"),
    [
        ("both", 1, normal(2)),
        ("direction", 1, normal(3)),
        ("margin", 1, normal(2)),
        ("margin", 0, 0),
    ],
)
def test_a_further_test_answers_only_what_it_can_tell(tells, value, expected):
    assert FurtherTest(estimate([3], [1]), tells=tells).against(value).p[0] == approx(expected)


def test_a_further_test_gives_at_most_one_and_only_to_its_pairs():
    own = estimate([3, 3, 1], [1, 1, 1])
    reversed_second = FurtherTest(own, np.array([[False, True, False]]), shift=-9)
    both = own.requiring(reversed_second, FurtherTest(own, factor=5))
    assert both.against(0).p[0] == approx([5 * normal(3), 1, 1])


def test_common_noise_comes_from_the_errors_under_the_null():
    shared, independent = (estimate([1], [1], of_gaps_under_null=errors(se)) for se in (5, 3))
    # 3² between scenarios, and 5² - 3² in common.
    assert estimate([1], [3]).with_common_noise(shared, independent).of_gaps.se == approx(5)


@pytest.mark.parametrize("apart", [2, 12, 40])
def test_no_more_noise_is_taken_as_counted_than_the_scenarios_show(apart):
    both = estimate([1], [2]).with_common_noise(estimate([1], [13]), estimate([1], [apart]))
    # 2² between scenarios, and 13² - 2² in common.
    assert (both.of_gaps.se, both.of_scores.se) == (approx(13), approx(13))


def test_a_gap_that_skew_puts_on_the_other_side_is_not_separated():
    one = np.ones((1, 1))
    assert TTest(0.1 * one, one, 9, skew=-one).against(0).p == 1


@pytest.mark.parametrize(
    ("n_reversed", "least_p", "expected"),
    [(0, 0, normal(5)), (4, 0, 0.1), (4, 0.25, 0.25), (90, 0, 1)],
)
def test_reversals_give_the_p_value_unless_there_are_none(n_reversed, least_p, expected):
    resampled = np.column_stack([np.zeros(98), np.where(np.arange(98) < n_reversed, -1, 1)])
    t_test = TTest(np.array([[0.0, 5]]), np.ones((1, 2)), KNOWN_VARIANCE, least_p=least_p)
    found = ReversalTest(resampled, np.ones(2), FIRST, t_test).against(0)
    assert found.p[0, 1] == approx(expected)


def test_the_interval_of_an_open_pair_reaches_zero_and_an_untested_pair_has_none():
    own = estimate([3, -3, 3, -3, 3], [1] * 5)
    own = own.requiring(FurtherTest(Floor(own.gaps, np.array([[0.5, 0.5, 0, 0, 0]]))))
    tests = PairTests(FIRST, own, too_few_shared=np.arange(5) == 4)
    low, high = tests.intervals(0, 0.95)
    near, far = 3 - 1.959964, 3 + 1.959964
    assert low == approx([0, -far, near, -far, NAN], nan_ok=True)
    assert high == approx([far, 0, far, -near, NAN], nan_ok=True)


@pytest.mark.parametrize(
    ("claim", "expected"), [({}, 2), ({"beats": "E"}, 4), ({"within": 2}, 3), ({"claim": "A"}, 2)]
)
def test_how_many_methods_the_subject_was_picked_from(claim, expected):
    assert claim_tests(range(5), **claim).n_candidates == expected


def test_an_open_lead_quotes_its_best_placed_rival():
    support = claim_tests(range(3)).support(PairTests(FIRST, estimate([0, 1, 2], [1, 1, 9])))
    assert (support.close.tolist(), support.p_value) == ([1, 2], approx(normal(1)))


def test_a_subject_that_is_last_quotes_the_rival_that_is_furthest_ahead():
    tests = PairTests(np.array([2]), estimate([-2, -1, 0], [1, 1, 1]))
    assert claim_tests(range(3), claim="C", within=1).support(tests).close.tolist() == [0]


def test_without_any_tested_rival_there_is_no_p_value():
    support = claim_tests(range(2)).support(PairTests(FIRST, estimate([0, 1], [1, NAN])))
    assert (support.outcome, support.p_value) == ("untested", None)


@pytest.mark.parametrize(
    ("claim", "unless"), [({"beats": "B"}, ("shared",)), ({"within": 2}, ("shared", "folds"))]
)
def test_the_condition_is_the_designs_that_leave_the_claim_open(claim, unless):
    plain, shared, folds = (estimate([0, 1, 2], [1, *se]) for se in ([0.1] * 2, [9, 0.1], [0.1, 9]))
    tests = PairTests(FIRST, plain, {"shared": shared, "folds": folds})
    assert claim_tests(range(3), claim="A", **claim).support(tests).unless == unless


def test_an_untested_rival_does_not_hide_a_condition():
    plain, shared = (estimate([0, 1, 2], [1, se, NAN]) for se in (0.1, 9))
    support = claim_tests(range(3)).support(PairTests(FIRST, plain, {"shared": shared}))
    assert (support.outcome, support.untested.tolist()) == ("conditional", [2])


@pytest.mark.parametrize("value", [0, 0.5])
def test_a_pair_of_rows_has_its_p_value_in_both(value):
    scores, rows = np.array([0.0, 1, 3, 7]), np.array([2, 0, 3])
    gaps = scores - scores[rows, None]
    found = TTest(gaps, np.ones(gaps.shape), 5, rows=rows).against(value)
    assert found.p == approx(2 * stats.t.sf(np.abs(gaps - value), 5))
