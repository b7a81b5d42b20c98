"""Groups of scenarios and of metrics, and clusters."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import NAN, bench, column, outcomes, rows_by, statuses

TASKS = [[80, 80, 80, 40], [70, 70, 70, 60]]
CATEGORY = {"category": ["know", "know", "know", "code"]}


def test_a_score_is_the_mean_of_its_groups_means():
    audit = rl.audit(bench(TASKS, "higher", traits=CATEGORY), groups="category")
    assert column(audit, "score") == approx([60, 65])
    assert ("scenario_weights", "equal", ["A"]) in audit.choices.flips.rows()
    without = rows_by(audit.influence.without.filter(axis="scenario"), "label")
    assert [without[task]["winners"] for task in "1234"] == [["B"], ["B"], ["B"], ["A"]]
    flat = rl.choices(
        bench(TASKS, "higher", traits=CATEGORY), groups="category", scenario_weights="equal"
    )
    assert ("scenario_weights", "grouped", ["B"]) in flat.flips.rows()


def test_groups_by_globs_leave_other_scenarios_on_their_own(cli, tmp_path):
    (tmp_path / "r.csv").write_text(
        "task,A,B\nmmlu-a,80,70\nmmlu-b,80,70\nmmlu-c,80,70\ncode,40,60\n"
    )
    run = cli("rank", "r.csv", "--metric", "accuracy", "--groups", "mmlu=mmlu-*", "--json")
    assert [row["score"] for row in run.json["ranking"]] == approx([65, 60])
    assert run.json["groups"][0]["labels"] == ["mmlu", "code"]
    assert (
        "matches no scenario"
        in cli("rank", "r.csv", "--metric", "accuracy", "--groups", "m=x*").err
    )


def test_nested_groups_have_weights_at_each_level(tmp_path):
    rows = ["a,x,t1,1", "a,x,t2,3", "a,y,t3,10", "b,z,t4,100"]
    lines = [f"{method},{row}" for method in "AB" for row in rows]
    (tmp_path / "r.csv").write_text("method,outer,inner,task,rmse\n" + "\n".join(lines))
    data = '[data]\nfiles = ["r.csv"]\nscenario = "task"\ngroups = ["outer", "inner"]\n'
    (tmp_path / "plan.toml").write_text(data)
    assert column(rl.rank(tmp_path / "plan.toml"), "score")[0] == approx(((2 + 10) / 2 + 100) / 2)
    weighted = "[scenario_weights.stated]\ngroups = { a = 3, b = 1, x = 1, y = 3, z = 1 }\n"
    (tmp_path / "plan.toml").write_text(data + weighted)
    assert column(rl.rank(tmp_path / "plan.toml"), "score")[0] == approx(0.75 * 8 + 0.25 * 100)


@pytest.mark.parametrize(("missing", "scores"), [("skip", [60, 63]), ("drop", [60, 63])])
def test_a_gap_leaves_its_weight_in_its_group(missing, scores):
    values = [[80, 80, 80, 40], [NAN, 64, 68, 60]]
    result = rl.rank(bench(values, "higher", traits=CATEGORY), groups="category", missing=missing)
    assert column(result, "score") == approx(scores)


def test_a_metrics_blank_passes_its_weight_to_its_own_group(tmp_path):
    (tmp_path / "r.csv").write_text("method,p,q,r,s\nA,.9,.8,.2,\nB,.5,.6,.6,.9\n")
    metrics = "".join(
        f'[metrics.{name}]\nbetter = "higher"\nanchors = [0, 1]\ngroup = "{group}"\n'
        for name, group in zip("pqrs", ["bio", "bio", "batch", "batch"], strict=True)
    )
    plan = '[data]\nfiles = ["r.csv"]\n[recipe]\nmissing = "skip"\n[metric_weights.stated]\n'
    (tmp_path / "plan.toml").write_text(plan + "groups = { bio = 0.6, batch = 0.4 }\n" + metrics)
    audit = rl.audit(tmp_path / "plan.toml")
    assert (audit.better, column(audit, "score")) == ("higher", approx([0.59, 0.63]))
    # A leads by 0.3 in one group and trails by 0.55 in the other.
    assert audit.weights.metric_group.witness["bio"] == approx(0.55 / 0.85, abs=1e-6)


def test_trait_weights_show_each_levels_share(tmp_path):
    (tmp_path / "r.csv").write_text(
        "task,category,A,B\na,know,80,70\nb,know,80,70\nc,know,80,70\nd,code,40,60\n"
    )
    plan = '[data]\nfiles = ["r.csv"]\nscenario = "task"\n[metrics.accuracy]\n'
    plan += "[scenario_weights.equally]\n"
    (tmp_path / "plan.toml").write_text(plan + "traits = { category = { know = 1, code = 1 } }\n")
    (finding,) = (f for f in rl.rank(tmp_path / "plan.toml").findings if f.code == "trait_shares")
    assert finding.severity == "warning"
    assert "75% for category = know and 25% for category = code" in finding.message


def grouped_problem(seed):
    rng = np.random.default_rng(seed)
    group = np.append([0, 1, 2], rng.integers(3, size=rng.integers(2, 6)))
    return rng.uniform(1, 9, (3, len(group))), group


def mean_of_means(values, group, kept, pool=np.mean):
    """Each method's score, with plain loops."""
    groups = [[s for s in kept if group[s] == g] for g in set(group[list(kept)])]
    return np.array([np.mean([pool(row[members]) for members in groups]) for row in values])


@pytest.mark.slow
def test_grouped_flips_and_removals_equal_brute_force():
    flipped = 0
    for seed in range(25):
        values, group = grouped_problem(seed)
        data, everything = bench(values, traits={"g": group}), range(len(group))
        audit = rl.audit(data, groups="g", only=["weights", "influence"], resamples=20)
        winner = mean_of_means(values, group, everything).argmin()

        def first_without(removed, values=values, group=group):
            kept = [s for s in range(len(group)) if s not in removed]
            return "ABC"[mean_of_means(values, group, kept).argmin()]

        for axis, label, winners, _ in audit.influence.without.rows():
            if axis in ("scenario", "group"):
                removed = (
                    [int(label) - 1] if axis == "scenario" else np.flatnonzero(group == int(label))
                )
                assert winners == [first_without(removed)], seed
        sizes = (
            size
            for size in range(1, len(group))
            if any(first_without(each) != "ABC"[winner] for each in combinations(everything, size))
        )
        fewest = audit.influence.fewest_scenarios
        assert (fewest and len(fewest)) == next(sizes, None), seed
        # The groups' own flips are those of a table of their means.
        means = np.array([values[:, group == g].mean(1) for g in range(3)]).T
        expected, found = rl.weights(bench(means), resamples=20).scenario, audit.weights.group
        assert (found.shift, found.tilt) == approx((expected.shift, expected.tilt)), seed
        flipped += found.shift is not None
    assert flipped > 10


def test_removing_a_group_is_a_check():
    values = [[1, 1, 5, 5, 5, 5], [5, 5, 4, 4, 4, 4]]
    data = bench(values, traits={"g": list("aabbcc")})
    assert "group_removal" not in statuses(rl.audit(data))
    audit = rl.audit(data, groups="g")
    assert (statuses(audit)["scenario_removal"], outcomes(audit)["group_removal"]) == (
        "holds",
        "reversed",
    )
    assert not rl.audit(data, require="group_removal").verdict.passed


def p_value(data, **settings):
    return rl.uncertainty(data, over="scenarios", **settings).winner_tests["p_value"][0]


def test_noise_stays_within_groups():
    first, second = np.array([3.0, 4, 5]), np.array([-1.0, -2, -3])
    data = bench([np.zeros(6), [*first, *second]], traits={"g": list("aaabbb")})
    assert p_value(data, groups="g") == approx(
        stats.ttest_ind(first, -second, equal_var=False).pvalue
    )


def test_groups_of_one_are_one_stratum_and_a_lone_one_takes_the_pooled_variance():
    gaps = np.array([3.0, 4, 8, 1, 2])
    alone = bench([np.zeros(5), gaps], traits={"g": list("abcde")})
    assert p_value(alone, groups="g") == approx(5 * stats.ttest_1samp(gaps, 0).pvalue)
    lone = rl.uncertainty(
        bench([np.zeros(5), gaps], traits={"g": list("aaaab")}), over="scenarios", groups="g"
    )
    assert lone.winner_tests["se"][0] == approx(np.sqrt(gaps[:4].var(ddof=1) * (1 / 4 + 1)) / 2)


def test_clusters_are_sampled_and_removed_together():
    gaps = np.array([3.0, 3.2, -1, -1.2, 1, 1.2])
    data = bench([np.full(6, 5), 5 + gaps], traits={"source": list("aabbcc")})
    tests = rl.uncertainty(data, over="scenarios", clusters="source").winner_tests
    assert tests["se"][0] == approx(stats.sem([3.1, -1.1, 1.1]))
    found = rl.influence(data, clusters="source")
    assert found.without.filter("flips").select("axis", "label").rows() == [("cluster", "a")]
    assert found.fewest_scenarios == ("1", "2")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"groups": "categry"}, "Did you mean 'category'"),
        ({"groups": {"a": "[12]", "b": "[23]"}}, "scenario '2' is in both"),
        ({"clusters": "nothing"}, "no column with one value per scenario"),
    ],
)
def test_bad_groups_are_refused(settings, message):
    with pytest.raises(rl.InputError, match=message):
        rl.rank(bench(TASKS, "higher", traits=CATEGORY), **settings)


def test_a_file_of_metric_weights_leaves_the_scenarios_grouped(tmp_path):
    (path := tmp_path / "weights.csv").write_text("m1,1\nm2,1\n")
    values = np.repeat([[[80], [80], [80], [40]], [[70], [70], [70], [60]]], 2, axis=2)
    data = bench(values, "higher", traits={"kind": [*"xxxy"]}, anchors=(0, 100), groups="kind")
    assert column(rl.rank(data, metric_weights=path), "score") == approx([0.6, 0.65])


def test_a_witness_keeps_the_weight_of_a_gap_in_its_group():
    values = [[1, NAN, 1, 6, 6], [3, 9, 3, 4, 3]]
    data = bench(values, traits={"kind": [*"xxxyy"]}, groups="kind", missing="skip")
    level = column(rl.rank(data, scenario_weights=rl.weights(data).scenario.witness), "score")
    assert level[0] == approx(level[1])


def test_with_clusters_the_sentences_count_clusters():
    data = bench([[10, 19, 10, 10], [20, 10, 11, 11]], traits={"patient": [*"ppqr"]})
    audit = rl.audit(data, clusters="patient", alternatives={"scale": [], "pool": []})
    # Without scenario 1 alone, B would win.
    assert "survives the removal of one cluster" in audit.verdict.headline
    assert "With 3 clusters" in " ".join(audit.settle.statements)


def test_losses_in_other_groups_are_not_counted_as_wins():
    def p(*wins):
        values = np.repeat([wins, [1 - won for won in wins]], 3, axis=1)
        data = bench(values, "higher", traits={"kind": np.repeat([*"xyz"], 3)}, groups="kind")
        return rl.uncertainty(data, over="scenarios").winner_tests["p_value"].item()

    assert p(1, 1, 1) == approx(2 / 2**9)
    # The lead would be gone if a quarter of the six wins were losses.
    assert p(1, 1, 0) == approx(2 * 0.75**6)
