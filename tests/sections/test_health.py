"""The benchmark's health, against hand calculations and SciPy."""

import re
import shlex
from itertools import combinations, permutations

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.core.stats.correlation import p_of_opposition, taus_among

from helpers import NAN, bench, codes, exactly, rows_by, sample

SOLVED = [[1, 0.7], [0.999, 0.6], [0.998, 0.8], [0.62, 0.5]]


def accuracies(values, **settings):
    return bench(values, None, metrics=["accuracy"], **settings)


def key_sentences(result):
    return [each.id for each in result.sentences if each.priority < 9]


def test_a_scenario_with_the_widest_spread_can_be_saturated():
    assert rl.health(accuracies(SOLVED)).saturated == ("1",)
    assert rl.health(accuracies(100 * np.array(SOLVED))).saturated == ("1",)
    assert rl.health(accuracies(np.array(SOLVED)[:, :1])).saturated == ("1",)


def test_saturation_ends_at_two_percent_of_the_range():
    values = [[1, 1], [1, 1], [0.98, 0.979], [0.5, 0.5]]
    assert rl.health(accuracies(values)).saturated == ("1",)


def test_anchors_single_items_and_filled_failures_saturate_nothing():
    assert rl.health(bench(SOLVED, "higher", anchors=(0, 1))) is None
    assert rl.health(accuracies([[1, 1], [1, 0], [1, 1], [0, 0]])) is None
    failed = [[1, 0.7], [0.999, 0.6], [NAN, 0.8], [NAN, 0.5]]
    assert rl.health(accuracies(failed, missing="worst")).saturated == ()


def test_agreement_is_with_the_score_from_the_other_scenarios():
    values, weights = sample((6, 5)).round(1), np.arange(1, 6)
    stated = dict(zip("12345", weights.tolist(), strict=True))
    found = rows_by(rl.health(bench(values), scenario_weights=stated).agreement, "scenario")
    for at in range(5):
        others = (np.delete(values, at, axis=1) @ np.delete(weights, at)).round(9)
        assert found[str(at + 1)]["rho"] == approx(stats.spearmanr(values[:, at], others)[0])


@pytest.mark.parametrize(("n_methods", "against"), [(5, []), (6, ["3"]), (12, ["3"])])
def test_a_reversed_scenario_is_against_the_rest_if_chance_cannot_explain_it(n_methods, against):
    # Holm's first step is 0.025 / 8, which lies between 1 / 5! and 1 / 6!.
    values = sample((n_methods, 8), step=10)
    values[:, 2] *= -1
    found = rl.health(bench(values, scale="none"))
    assert found.agreement.row(0)[:2] == ("3", -1)
    assert found.agreement.filter("against")["scenario"].to_list() == against
    assert bool(found.said("against_the_rest")) == bool(against)


def test_the_chance_of_opposition_allows_for_ties():
    x, y = stats.rankdata([1, 1, 2, 3, 3, 4]), stats.rankdata([6, 4, 5, 2, 2, 1])
    rhos = np.array([np.corrcoef(x, each)[0, 1] for each in permutations(y)])
    assert p_of_opposition(x, y) == approx(np.mean(rhos <= rhos[0] + 1e-9))
    # One method of nine is right where the one that is worst elsewhere is: one chance in nine.
    one = stats.rankdata([0] * 8 + [1])
    assert p_of_opposition(one, 10 - one) == approx(1 / 9)


def test_metrics_with_the_same_ranks_say_the_same():
    values = sample((6, 4, 3))
    values[..., 1] = -np.exp(values[..., 0])
    found = rl.health(bench(values, ["lower", "higher", "lower"], scale="min_max"))
    places = stats.rankdata(values, axis=0)
    unrelated = np.corrcoef(places[..., 0].ravel(), places[..., 2].ravel())[0, 1]
    assert found.metrics.rows()[:2] == [("m1", "m2", 1), ("m1", "m3", approx(unrelated))]
    assert found.said("same_metrics")[0].startswith("Metrics m1 and m2 say the same")


# A leads by 2 in each of the first four scenarios, and B by 3 in each of the last two.
BY_FAMILY = [[0, 0, 0, 0, 3, 3], [2, 2, 2, 2, 0, 0]]
NAMES = ["qa-a", "qa-b", "qa_c", "qa", "iris", "wine"]


def test_a_family_that_changes_the_winner_is_a_key_statement():
    found = rl.health(bench(BY_FAMILY, scenarios=NAMES))
    assert found.families.rows() == [("qa", NAMES[:4], approx(2 / 3))]
    assert found.family_winners == ("B",)
    assert key_sentences(found) == ["families", "families"]


@pytest.mark.parametrize("stated", [(), ("--scenario-weights", "equal")])
def test_the_flag_that_is_shown_gives_the_winner_that_is_named(cli, stated):
    pl.DataFrame({"dataset": NAMES, "A": BY_FAMILY[0], "B": BY_FAMILY[1]}).write_csv("t.csv")
    table = ("t.csv", "--better", "lower", *stated)
    screen = cli("audit", *table).words
    assert "If it counts as one dataset, B is first, instead of A." in screen
    flags = re.search(r"To rank that way, add (.*?)\. ", screen)[1].replace(" and ", " ")
    assert cli("rank", *table[:3], *shlex.split(flags), "--json").json["winners"] == ["B"]


@pytest.mark.parametrize(
    ("names", "settings"),
    [
        ([f"d_{index}" for index in range(9)] + ["iris"], {}),
        ([f"d_{index}" for index in range(8)] + ["iris", "wine"], {}),
        ([f"d_{letter}" for letter in "abcdefghi"] + ["iris"], {}),
        ([f"What is {letter}?" for letter in "abcdefgh"] + ["Why?", "Who?"], {}),
        ([f"d_{letter}" for letter in "abcdefgh"] + ["iris", "wine"], {"groups": {"x": "d_[ab]"}}),
    ],
)
def test_these_names_form_no_family(names, settings):
    found = rl.health(bench(sample((5, 10)), scenarios=names), **settings)
    assert found.families.is_empty()
    assert found.family_winners is None


def test_the_demo_is_healthy_in_one_sentence():
    found = rl.health(rl.demo_plan())
    assert found.families.is_empty()
    assert [each.id for each in found.sentences] == ["healthy"]
    assert key_sentences(found) == []


def plain_reliability(values, k, units):
    of_all, of_leaders = [], []
    for first in combinations(units, k):
        for second in combinations([each for each in units if each not in first], k):
            a, b = (values[:, np.concatenate(each)].mean(1) for each in (first, second))
            best = np.argsort(a)[:5]
            of_all.append(stats.kendalltau(a, b)[0])
            of_leaders.append(stats.kendalltau(a[best], b[best])[0])
    return k, approx(np.mean(of_all)), approx(np.mean(of_leaders))


def test_reliability_of_few_scenarios_covers_every_pair_of_sets():
    values, units = sample((8, 5)), [(at,) for at in range(5)]
    expected = [plain_reliability(values, k, units) for k in (1, 2)]
    assert rl.health(bench(values, scale="none")).reliability.rows() == expected


def test_tau_covers_only_the_chosen_methods_however_many_they_are():
    rng = np.random.default_rng(0)
    first, second = rng.integers(1, 7, (2, 20, 12)).astype(float)
    among = rng.random((20, 12)) < 0.6
    rows = zip(first, second, among, strict=True)
    expected = [stats.kendalltau(a[chosen], b[chosen])[0] for a, b, chosen in rows]
    assert taus_among(first, second, among) == approx(expected, nan_ok=True)


def test_reliability_keeps_clusters_whole():
    values, units = sample((8, 8)), [(0, 1), (2, 3), (4, 5), (6, 7)]
    table = bench(values, scale="none", traits={"source": [*"aabbccdd"]}, clusters="source")
    assert rl.health(table).reliability.row(-1) == plain_reliability(values, 2, units)


def crossing(n=16, noise=0.1):
    """A is better by 1 in the first half, B by 2 in the second, and C never."""
    first_half = np.arange(n) < n // 2
    means = np.array([np.where(first_half, 0, 2), np.where(first_half, 1, 0), np.full(n, 3)])
    return 5 + means + noise * sample((3, n), step=0)


def test_a_threshold_gives_each_side_its_method():
    values = crossing()
    traits = {"size": 10 * np.arange(1, 17), "colour": ["red", "blue"] * 8}
    found = rl.health(bench(values, traits=traits))
    split = found.split
    assert (split.trait, split.condition, split.inside, split.outside) == (
        "size",
        "<= 80",
        "A",
        "B",
    )
    assert split.gain == exactly((values[1] - values[0])[:8].sum() / 16)
    assert key_sentences(found) == ["split"]
    assert found.said("split")[0] == (
        "A is best on the 8 scenarios where size is at most 80, and B on the other 8."
    )


def test_the_gain_of_a_geometric_mean_is_in_its_own_units():
    values = crossing()
    table = bench(values, traits={"kind": [*"x" * 8, *"y" * 8]})
    split = rl.health(table, pool="geometric_mean").split
    chosen = np.concatenate([values[0, :8], values[1, 8:]])
    assert (split.condition, split.inside) == ("= x", "A")
    assert split.gain == exactly(stats.gmean(values[1]) - stats.gmean(chosen))


def test_a_splits_p_value_is_the_share_of_shuffles_that_do_as_well():
    # Of the 70 ways to choose four of eight, two part the halves.
    table = bench(crossing(8), traits={"kind": [*"xxxxyyyy"]})
    assert rl.health(table, resamples=20_000).split.p_value == approx(2 / 70, abs=0.004)


@pytest.mark.parametrize(("lead", "unsure"), [(0.95, ("A",)), (1.5, ())])
def test_a_lead_that_picking_the_best_could_explain_is_in_doubt(lead, unsure):
    # A's gaps are its lead ± 1, so t = lead × √7. It takes 2.36 for 0.025, and 2.84 for half of it.
    values = crossing(noise=0)
    values[0, :8] = values[1, :8] - lead + np.tile([1, -1], 4)
    found = rl.health(bench(values, traits={"kind": [*"x" * 8, *"y" * 8]}), clusters="none")
    assert found.split.unsure == unsure
    assert ("A's lead there may be chance" in " ".join(found.statements)) == bool(unsure)


def test_copies_within_clusters_are_no_evidence_for_a_split():
    # Two of the 20 ways to choose three of six clusters part the halves.
    traits = {"kind": np.repeat([*"xy"], 12), "source": np.repeat([*"abcdef"], 4)}
    table = bench(np.repeat(crossing(6), 4, axis=1), traits=traits)
    assert rl.health(table, clusters="none").split is not None
    clustered = rl.health(table, clusters="source")
    assert clustered.split is None
    assert "no split by kind gives" in clustered.said("healthy")[0]


SIDES, SOURCES = np.repeat([*"xy"], 12), np.repeat([*"abcdef"], 4)


@pytest.mark.parametrize(
    ("own_noise", "settings", "shared"),
    [
        (0, {"traits": {"kind": SIDES}}, "identical results"),
        (0.01, {"traits": {"kind": SIDES, "source": SOURCES}}, "the same source"),
        (0.01, {"traits": {"size": np.repeat(np.arange(6), 4)}}, "the same size"),
        (
            0.01,
            {"traits": {"kind": SIDES}, "scenarios": [f"{x}_{n}" for n, x in enumerate(SOURCES)]},
            "like names",
        ),
    ],
)
def test_a_split_that_unstated_clusters_explain_is_only_conditional(own_noise, settings, shared):
    # As above, whole clusters part the halves in two of 20 shuffles.
    values = np.repeat(crossing(6), 4, axis=1) + own_noise * sample((3, 24), step=0)
    table = rl.Benchmark.from_array(values, better="lower", **settings)
    found = rl.health(table)
    assert (found.split, key_sentences(found)) == (None, [])
    assert f"unless scenarios with {shared} are separate" in found.said("conditional_split")[0]
    assert rl.health(table, clusters="none").split == found.conditional_split.split


def test_a_split_stands_if_enough_unstated_clusters_show_it():
    values = np.repeat(crossing(16), 2, axis=1) + 0.01 * sample((3, 32), step=0)
    traits = {"kind": np.repeat([*"xy"], 16), "source": np.repeat([*"abcdefghijklmnop"], 2)}
    assert rl.health(bench(values, traits=traits)).split.trait == "kind"


@pytest.mark.parametrize(
    ("leads", "stands"), [([1, 1.5, 2, 2.5, 3, 3.5], True), ([3, 3.1, 3.2, 3.3, -1, -1.1], False)]
)
def test_the_rest_counts_by_clusters_when_a_split_names_one(leads, stands):
    # Over the six other sources, B's leads give t = 5.89 and 1.97. It takes 2.57.
    gaps = np.repeat([-6, *leads], 4) + np.tile([0.01, -0.01, 0.02, -0.02], 7)
    table = bench([gaps, np.zeros(28)], traits={"source": np.repeat([*"abcdefg"], 4)})
    assert rl.health(table, clusters="none").split.condition == "= a"
    assert (rl.health(table).split is not None) == stands


def test_a_few_kinds_are_no_sample_of_clusters():
    values = crossing(12)
    values[1, 9:] -= 1
    traits = {"kind": [*"xxxxxxyyyzzz"]}
    assert rl.health(bench(values, traits=traits)).split.condition == "= x"


def test_a_trait_that_varies_within_clusters_can_split():
    traits = {"kind": [*"x" * 8, *"y" * 8], "source": [*"abcdefgh"] * 2}
    assert rl.health(bench(crossing(), traits=traits), clusters="source").split.trait == "kind"


@pytest.mark.parametrize("name", ["task_id", "dataset", "Scenario"])
def test_an_identifier_has_no_threshold(name):
    assert rl.health(bench(crossing(), traits={name: range(16)})) is None


def test_a_number_of_instances_is_no_identifier():
    assert rl.health(bench(crossing(), traits={"instances": range(16)})).split.condition == "<= 7"


def test_the_numbered_datasets_of_a_simulation_offer_no_split(data):
    assert rl.health(data / "rsimsum/MIsim.csv", scenario="dataset", metrics={"b": 0.5}) is None


def test_a_method_with_gaps_is_not_best_where_it_happens_to_have_results():
    values = crossing()
    values[2] = [0, *[NAN] * 14, 20]
    table = bench(values, traits={"size": range(16)}, missing="skip", min_results=0, pool="mean")
    found = rl.health(table)
    assert found.said("split")[0].startswith("Of the 2 methods with a result in every scenario, A")


def test_a_median_gives_way_to_the_mean_rank_and_says_so():
    found = rl.health(bench(crossing(), traits={"size": range(16)}), pool="median")
    assert (found.pool, found.split.gain) == ("mean_rank", exactly(0.5))
    assert found.said("split")[0].startswith("By mean rank, ")
    assert "health_by_mean_rank" in codes(found)


def test_amlb_has_saturated_tasks_and_a_split_by_rank_alone(data):
    folder = data / "amlb"
    traits = {"traits": folder / "metadata.csv", "traits_on": {"id": "task"}}
    table = rl.read(folder / "all_results.csv", replicate="fold", metrics="acc", **traits)
    by_accuracy, split = rl.health(table), rl.health(table, pool="mean_rank").split
    saturated = ["apsfailure", "car", "kddcup09_appetency", "kr-vs-kp", "segment", "shuttle"]
    assert (sorted(by_accuracy.saturated), by_accuracy.split) == (saturated, None)
    assert (split.trait, split.condition, split.n_inside) == ("nfeatures", "<= 37", 18)
    assert (split.inside, split.outside, split.gain) == ("tpot", "h2oautoml", approx(0.8))
    assert split.p_value == approx(0.003, abs=0.005)


@pytest.mark.slow
def test_pythias_one_screen_names_its_family(cli, data):
    screen = cli("audit", data / "pythia", "--metric", "acc").words
    assert "57 of the 65 tasks are one family (hendrycksTest)" in screen
    assert "EleutherAI/pythia-v1.1-12b is first, instead of" in screen
    assert '--groups "hendrycksTest=hendrycksTest-*"' in screen


@pytest.mark.slow
def test_timm_is_sound_and_its_top_is_not(data):
    files, method = data / "timm/results-{scenario}.csv", ["model", "img_size"]
    halves = rl.health(files, method=method, metrics="top1").reliability.row(-1)
    assert halves == (3, approx(0.88, abs=0.01), approx(0.41, abs=0.03))
    both = rl.health(files, method=method, metrics=["top1", "top5"], scale="min_max")
    assert both.metrics.rows() == [("top1", "top5", approx(0.994, abs=5e-4))]
