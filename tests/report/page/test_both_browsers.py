"""The explorer misleads nobody and loses no click, in Chromium and in Firefox."""

import shutil

import numpy as np
import pytest

import ranklens as rl
from ranklens.report.page import document

from helpers import NAN, bench
from tabs import ChromiumTab, firefox_tab

pytestmark = pytest.mark.slow

THREE = [[1, 9, 2], [5, 6, 4], [7, 1, 8]]
THAI = ["แบบจำลอง", "วิธีที่สอง"]
SCORES = "#live-ranking data"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, require, tmp_path_factory):
    if request.param == "chromium":
        yield ChromiumTab(request.getfixturevalue("desktop"))
        return
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "Firefox is not on PATH; on Debian, `make tools` installs it")
    with firefox_tab(program, tmp_path_factory.mktemp("profile")) as one:
        yield one


def audits(folder):
    def audit(data, only="weights", **settings):
        return rl.audit(data, only=only, resamples=20, **settings)

    cells = ((m, s + 1, x) for m, row in zip("ABC", THREE, strict=True) for s, x in enumerate(row))
    table = folder / "three.csv"
    table.write_text("method,scenario,rmse\n" + "".join(f"{m},s{s},{x}\n" for m, s, x in cells))
    yield "three", audit(table)
    pools = {"scale": [], "pool": ["median", "worst_case"]}
    claim = {"claim": "B", "beats": "C", "alternatives": pools}
    yield (
        "claim",
        audit(bench([[0, 0, 9], [5, 6, 4], [4.5, 3, 8]]), ["weights", "choices"], **claim),
    )
    yield "median", audit(bench([[1, 2, 9], [5, 4, 6]]), pool="median")
    failing = bench([[1, 2, 3], [2, 3, NAN]], methods=THAI)
    yield "failed", audit(failing, missing="worst", groups={"x": ["1", "2"], "y": ["3"]})
    names = [f"resnet{10 * n}.a1" for n in range(1, 41)]
    yield "long", audit(bench(np.arange(40)[:, None] + np.zeros(20), methods=names), top=2)
    yield "target", audit(bench([[0.5, 0.5], [0.9, 1.0], [0.94, 0.94]], 0.95))
    yield "zero", audit(bench([[0.1, 0.2, -0.3, 5], [1, 2, 3, 4]]))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(document, "charts_of", lambda *_: {})
        return {name: x.save(folder / f"{name}.html")[0].as_uri() for name, x in audits(folder)}


def weight(scenario):
    return f'[aria-label="Scenarios: {scenario}, in percent"]'


def key(name):
    return f'[data-key="{name}"]'


def test_typed_weights_form_a_set_and_the_next_click_counts(tab, pages):
    tab.open(pages["three"])
    commands = set()
    for typed in ({1: 20, 2: 30, 3: 50}, {3: 10, 1: 70, 2: 20}):
        for scenario, percent in typed.items():
            tab.type(weight(f"s{scenario}"), str(percent))
        tab.click(key("copy"))
        assert tab.each(".level [type=number]", "part.valueAsNumber") == [
            typed[scenario] for scenario in (1, 2, 3)
        ]
        assert [tab.value("String(getSelection())")] == tab.texts("#command")
        commands.update(tab.texts("#command"))
    assert len(commands) == 2
    tab.open(tab.value("location.href"))
    assert tab.texts(SCORES) == ["2.700", "5.100", "5.900"]


def test_applying_a_swap_keeps_the_proportions_of_typed_weights(tab, pages):
    tab.open(pages["three"] + "#explore&method=A&method=B&weight=0.25@scenario:s1")
    # A leads by 4, -3 and 2, so by 2.8 outside s2, and 2.8 (1 - w) = 3 w.
    assert tab.rows("#swaps")[0][:3] == ["scenario s2", "37.5%", "48.28%"]
    tab.click(key("swap scenario:s2"))
    assert [row[0] for row in tab.rows("#live-ranking")] == ["1", "2.5", "2.5"]


def test_a_shared_address_says_how_it_departs_from_the_declared_ranking(tab, pages):
    tab.open(pages["three"] + "#explore&without=scenario:s3&weight=0.75@scenario:s2")
    assert tab.texts("#departures li") == [
        "Weight of scenario s3: left out (declared: 33.33%)",
        "Weight of scenario s2: 75% (declared: 33.33%)",
    ]
    assert tab.each("#undeclared, #departures", "part.checkVisibility()") == [True, True]
    tab.click("#reset")
    assert tab.each("#undeclared, #departures", "part.checkVisibility()") == [False, False]
    assert tab.has_focus("#status")


def test_a_stated_claim_is_judged_in_place_of_the_winner(tab, pages):
    tab.open(pages["claim"])
    # The worst case makes B first. The median keeps A first, but puts C at 4.5 and B at 5.
    assert [option for option in tab.texts("#recipe option") if "(" in option] == [
        "Rule for scenarios: median (breaks the claim)"
    ]
    assert tab.texts("#live-claim") == ["The claim that B beats C holds in this ranking."]
    tab.type(weight(2), "50")
    assert tab.texts("#live.changed p") == [
        "First: A. Rank of B: 3",
        "The claim that B beats C does not hold in this ranking.",
    ]


def test_a_witness_has_scores_where_the_page_cannot_sum(tab, pages):
    tab.open(pages["median"])
    tab.click("#witnesses button")
    # Half the weight on scenario 3 puts A's median at 5.5, and B's at 5.5 or less.
    scores = dict(zip(tab.texts("#live-ranking .method"), tab.texts(SCORES), strict=True))
    assert float(scores["A"]) >= max(5.5, float(scores["B"]))


def test_a_failed_cell_is_marked_and_counts_as_a_loss(tab, pages):
    tab.open(pages["failed"] + "#explore&column=scenario:3")
    assert [row[-1] for row in tab.rows("#live-ranking")] == ["3.000", "3.000†"]
    tab.type("#search", THAI[1][:4])
    assert tab.texts("#live-ranking .method") == THAI[1:]
    tab.open(pages["failed"] + f"#explore&column=metric:m1&method={THAI[0]}&method={THAI[1]}")
    assert [row[-1] for row in tab.rows("#live-ranking")] == ["2.250", "2.750†"]
    assert tab.texts("#tally") == [f"{THAI[0]} is ahead in 3, level in 0 and behind in 0."]
    assert tab.rows("#gaps")[-1] == ["3", "50%", "0.00†", "", "3.000", "3.000†failed"]
    assert tab.rows("#group-gaps")[0] == ["x", "1.00", "", "1.500", "2.500"]


def test_a_search_or_a_rank_leads_to_the_neighbours(tab, pages):
    tab.open(pages["long"])
    tab.type("#search", "ResNet-250")
    tab.click("#live-ranking .link")
    assert [row[0] for row in tab.rows("#live-ranking")] == list(map(str, range(18, 33)))
    assert tab.has_focus(key("method 24"))
    tab.type("#to-rank input", "12")
    tab.enter("#to-rank input")
    assert [row[0] for row in tab.rows("#live-ranking")] == list(map(str, range(5, 20)))


def test_a_new_pair_starts_afresh_and_the_focus_follows(tab, pages):
    tab.open(pages["long"] + "#explore&method=gone")
    for part in ("method 0", "method 1", "gaps Next"):
        tab.click(key(part))
    assert (tab.texts("#gaps .pager span"), tab.has_focus(key("gaps Previous"))) == (
        ["16–20 of 20"],
        True,
    )
    tab.click(key("method 2"))
    assert tab.texts("#chosen h3, #gaps .pager span") == [
        "resnet10.a1 against resnet30.a1",
        "1–15 of 20",
    ]
    tab.click(key("close"))
    assert tab.has_focus(key("method 0"))
    tab.click('nav [href="#done"]')
    assert tab.has_focus("#done")


def test_a_metric_with_a_target_sorts_the_nearest_first(tab, pages):
    tab.open(pages["target"] + "#explore&column=metric:m1&sort=metric:m1")
    assert tab.texts("#live-ranking .method") == ["C", "B", "A"]


def test_a_rounding_error_is_shown_as_zero(tab, pages):
    tab.open(pages["zero"] + "#explore&without=scenario:4")
    assert tab.texts(SCORES) == ["0.000", "2.000"]
